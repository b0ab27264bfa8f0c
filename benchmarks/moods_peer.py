"""The motif scan with MOODS: the baseline for speed and the oracle for hits."""

from collections.abc import Sequence
from typing import Any

import MOODS.scan
import MOODS.tools
import numpy as np
from scipy.sparse import csr_array, hstack

from chromlineage.analyses.motif_scan.scores import SCORE_SCALE, compute_log_odds, get_background_probabilities
from chromlineage.analyses.motif_scan.spec import MotifScanParameters
from chromlineage.core.motifs import Motif
from harness import DATA_DIRECTORY

ENCODE_DIRECTORY = DATA_DIRECTORY / "encode_dhs"
JASPAR = DATA_DIRECTORY / "motifs" / "JASPAR2024_CORE_vertebrates.jaspar"
WINDOW_SIZE = 7  # wider windows cost more to set up than they save
# Puts each threshold between two of chromlineage's discrete scores, and is faster than the default precision.
PRECISION = 2 * SCORE_SCALE


def build_moods_matrices(motifs: Sequence[Motif], gc: float = 0.5) -> list[Any]:
    return [(compute_log_odds(motif, get_background_probabilities(gc)).T / SCORE_SCALE).tolist() for motif in motifs]


def run_moods_scan(sequence: str, matrices: list[Any], gc: float = 0.5, window_size: int = WINDOW_SIZE) -> Any:
    """Compute the score thresholds, then scan both strands in one pass."""
    base_frequencies = get_background_probabilities(gc).tolist()
    thresholds = [
        MOODS.tools.threshold_from_p_with_precision(matrix, base_frequencies, MotifScanParameters.motif_p, PRECISION)
        for matrix in matrices
    ]
    scanner = MOODS.scan.Scanner(window_size)
    scanner.set_motifs([*matrices, *map(MOODS.tools.reverse_complement, matrices)], base_frequencies, thresholds * 2)
    return scanner.scan(sequence)


def find_moods_matches(
    sequences: Sequence[bytes], matrices: list[Any], gc: float, window_size: int = WINDOW_SIZE
) -> Any:
    """Return a sparse boolean matrix, loci × motifs."""
    matches_by_motif = run_moods_scan(b"N".join(sequences).decode(), matrices, gc, window_size)
    end_offsets = np.cumsum([len(sequence) + 1 for sequence in sequences])
    locus_indices = np.searchsorted(
        end_offsets, [match.pos for matches in matches_by_motif for match in matches], side="right"
    )
    motif_indices = np.repeat(
        np.arange(len(matches_by_motif)) % len(matrices), [len(matches) for matches in matches_by_motif]
    )
    return csr_array(
        (np.ones(len(locus_indices), dtype=bool), (locus_indices, motif_indices)), shape=(len(sequences), len(matrices))
    )


def find_all_moods_matches(sequences: Sequence[bytes], matrices: list[Any], gc: float) -> Any:
    """Scan motifs narrower than `WINDOW_SIZE` with a narrower window, or MOODS misses them at a sequence's end."""
    widths = np.array([len(matrix[0]) for matrix in matrices])
    width_classes = [np.flatnonzero(widths < WINDOW_SIZE), np.flatnonzero(widths >= WINDOW_SIZE)]
    blocks = [
        find_moods_matches(
            sequences,
            [matrices[index] for index in motif_indices],
            gc,
            min(WINDOW_SIZE, int(widths[motif_indices].min())),
        )
        for motif_indices in width_classes
        if len(motif_indices)
    ]
    return hstack(blocks, format="csr")[:, np.argsort(np.concatenate(width_classes))]
