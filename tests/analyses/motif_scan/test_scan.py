import itertools

import numpy as np
import pytest

from chromlineage import read_loci, read_motifs
from chromlineage.analyses.motif_scan import scan as scan_module
from chromlineage.analyses.motif_scan.lookup_tables import plan_scan
from chromlineage.analyses.motif_scan.scan import scan_sequences
from chromlineage.analyses.motif_scan.scores import (
    SCORE_SCALE,
    compute_log_odds,
    compute_loss_budget,
    compute_losses,
    get_background_probabilities,
)
from chromlineage.core.motifs import Motif
from chromlineage.core.threads import set_thread_count
from chromlineage.io.sequence.fasta import read_sequences
from support import require_shared_data


def make_random_motif(rng, width, concentration=0.3):
    return Motif(f"w{width}", "", rng.dirichlet([concentration] * 4, width))


def make_consensus_motif(consensus):
    return Motif(consensus, consensus, np.eye(4)[["ACGT".index(base) for base in consensus]])


def match_by_brute_force(sequence, motif, p, gc):
    loss = compute_losses(compute_log_odds(motif, get_background_probabilities(gc)))
    codes = np.array(["ACGT".find(base) for base in sequence.decode().upper()], dtype=int)
    if len(codes) < len(loss):
        return False
    windows = np.lib.stride_tricks.sliding_window_view(codes, len(loss))
    windows = windows[(windows >= 0).all(axis=1)]
    totals = [loss[np.arange(len(loss)), strand].sum(axis=1) for strand in (windows, 3 - windows[:, ::-1])]
    return bool((np.array(totals) <= compute_loss_budget(loss, get_background_probabilities(gc), p)).any())


@pytest.mark.parametrize(("seed", "p", "gc"), [(0, 5e-6, 0.5), (1, 1e-3, 0.35), (2, 1e-4, 0.9)])
def test_the_scan_equals_brute_force(monkeypatch, seed, p, gc):
    monkeypatch.setattr(scan_module, "_BASES_PER_BLOCK", 4000)
    monkeypatch.setattr(scan_module, "_CANDIDATES_PER_BATCH", 1500)
    rng = np.random.default_rng(seed)
    motifs = [make_random_motif(rng, width) for width in (1, 2, 5, 9, 10, 11, 12, 16, 17, 23, 24, 25, 31, 40, 64, 100)]
    motifs += [make_random_motif(rng, 14, 5), make_consensus_motif("CACGTG"), Motif("flat", "", np.full((12, 4), 0.25))]
    sequences = [b"", b"A", b"N" * 50]
    for motif in motifs * 3:
        site = "".join(rng.choice(list("ACGT"), p=row) for row in motif.probabilities)
        site = site if rng.random() < 0.5 else site[::-1].translate(str.maketrans("ACGT", "TGCA"))
        flanks = ["".join(rng.choice(list("ACGTacgtN"), rng.choice([0, 3, 60]))) for _ in range(2)]
        sequences.append(site.join(flanks).encode())
    expected = np.array([[match_by_brute_force(sequence, motif, p, gc) for motif in motifs] for sequence in sequences])
    with set_thread_count(2):
        assert np.array_equal(scan_sequences(sequences, motifs, p, gc)[0].toarray(), expected)
    assert expected.any(axis=0).sum() >= 12
    assert plan_scan(motifs, p, gc).dense_scans


@pytest.mark.parametrize("width", [8, 60])
def test_plans_with_only_seeds_or_only_dense_scans(width):
    consensus = "".join(np.random.default_rng(0).choice(list("ACGT"), width))
    assert scan_sequences([consensus.encode(), b"A" * 99], [make_consensus_motif(consensus)], 5e-6, 0.5)[
        0
    ].toarray().tolist() == [
        [True],
        [False],
    ]


@pytest.mark.parametrize("gc", [0.5, 0.3])
def test_loss_budget_is_the_largest_within_p(gc):
    loss = compute_losses(
        compute_log_odds(make_random_motif(np.random.default_rng(3), 7), get_background_probabilities(gc))
    )
    kmers = np.array(list(itertools.product(range(4), repeat=7)))
    totals, probabilities = loss[np.arange(7), kmers].sum(axis=1), get_background_probabilities(gc)[kmers].prod(axis=1)
    loss_budget = compute_loss_budget(loss, get_background_probabilities(gc), 1e-3)
    assert probabilities[totals <= loss_budget].sum() <= 1e-3 < probabilities[totals <= loss_budget + 1].sum()


def test_scores_are_the_log_odds_of_moods_to_a_hundredth():
    motif, base_probabilities = make_random_motif(np.random.default_rng(5), 12), get_background_probabilities(0.41)
    moods_scores = pytest.importorskip("MOODS.tools").log_odds(
        motif.probabilities.T.tolist(), base_probabilities.tolist(), 0.01
    )
    assert np.allclose(compute_log_odds(motif, base_probabilities).T / SCORE_SCALE, moods_scores, rtol=0, atol=0.005)


def test_short_motifs_lower_case_n_and_edges():
    sequences = [b"GATAAG", b"ttcttatcgg", b"GATAAC", b"GNTAAG", b"CCGAT", b"AAGCC", b"NNNN"]
    matches, gc, bases = scan_sequences(sequences, [make_consensus_motif("GATAAG")], 5e-6, 0.5)
    assert matches.toarray().ravel().tolist() == [True, True, False, False, False, False, False]
    assert bases.tolist() == [6, 10, 6, 5, 5, 5, 0]
    assert np.array_equal(gc, [0.3333, 0.4, 0.3333, 0.4, 0.6, 0.6, np.nan], equal_nan=True)


def test_adding_a_locus_changes_no_other_match():
    rng = np.random.default_rng(4)
    motifs = [make_random_motif(rng, width) for width in range(8, 20)]
    sequences = [rng.bytes(300).translate(b"ACGT" * 64) for _ in range(100)]
    before, after = (
        scan_sequences(batch, motifs, 1e-4, 0.5)[0].toarray() for batch in (sequences, [b"GC" * 50_000, *sequences])
    )
    assert before.sum() > 20
    assert np.array_equal(before, after[1:])


def test_hits_agree_with_moods_on_real_sequence():
    moods_scan, moods_tools = pytest.importorskip("MOODS.scan"), pytest.importorskip("MOODS.tools")
    motifs, base_probabilities = (
        read_motifs(require_shared_data("motifs/JASPAR2024_CORE_vertebrates.jaspar")),
        [0.25] * 4,
    )
    loci = read_loci(require_shared_data("encode_dhs/calls.tsv.gz"))
    sequences = read_sequences(loci, None, require_shared_data("encode_dhs/regions.fa.gz")).nucleotides[::40]
    matrices = [
        (compute_log_odds(motif, get_background_probabilities(0.5)).T / SCORE_SCALE).tolist() for motif in motifs
    ]
    thresholds = [
        moods_tools.threshold_from_p_with_precision(matrix, base_probabilities, 5e-6, 2 * SCORE_SCALE)
        for matrix in matrices
    ]
    # MOODS misses a motif narrower than its window at the very end of a sequence.
    scanner = moods_scan.Scanner(5)
    scanner.set_motifs([*matrices, *map(moods_tools.reverse_complement, matrices)], base_probabilities, thresholds * 2)
    moods_matches = scanner.scan(b"N".join(sequences).decode())
    moods_hits = {
        (match.pos // 201, index % len(motifs)) for index, matches in enumerate(moods_matches) for match in matches
    }
    actual_hits = set(zip(*scan_sequences(sequences, motifs, 5e-6, 0.5)[0].nonzero(), strict=True))
    assert len(actual_hits & moods_hits) >= 0.999 * len(actual_hits | moods_hits) > 40_000
