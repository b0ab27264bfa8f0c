"""The per-sample files of a simulated atlas: peaks, signal tracks and chromatin state tracks."""

import gzip
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from chromlineage.core.arrays import BoolArray, FloatArray
from chromlineage.core.lineage import Lineage
from chromlineage.core.loci import Loci
from chromlineage.io.writing.writers import Content, render_rows
from chromlineage.simulation.atlas import LOCUS_SPACING, Atlas

STATE_COLOURS = {"Quiescent": "235,235,235", "Promoter": "213,94,0", "Enhancer": "230,159,0", "Primed": "86,180,233"}


def render_headerless_table(frame: pd.DataFrame) -> bytes:
    return b"".join(render_rows(frame))


def compress_gzip(content: bytes) -> bytes:
    return gzip.compress(content, compresslevel=4, mtime=0)  # not ISA-L, whose output is not deterministic


def compute_chromosome_sizes(loci: Loci) -> dict[str, int]:
    return dict.fromkeys(loci.chromosomes, (int(loci.end.max()) // LOCUS_SPACING + 2) * LOCUS_SPACING)


def generate_narrowpeak(loci: Loci, is_called: BoolArray, signal: FloatArray, rng: np.random.Generator) -> bytes:
    """Return a narrowPeak file with a peak near the midpoint of each called locus, in random order."""
    rows = rng.permutation(np.flatnonzero(is_called))
    summit = (loci.start + loci.end)[rows] // 2 + rng.normal(0, 35, len(rows)).astype(int)
    left_widths, right_widths = rng.integers(80, 400, (2, len(rows)))
    peaks = (
        loci.take(rows)
        .to_frame()
        .assign(start=summit - left_widths, end=summit + right_widths, id=".", score=1000, strand=".")
    )
    height = signal[rows]
    return render_headerless_table(
        peaks.assign(signal=height, p=(6 * height).round(2), q=(5 * height).round(2), summit=left_widths)
    )


def generate_bedgraph(loci: Loci, signal: FloatArray) -> bytes:
    """Return a bedGraph with a five-bin peak profile at each locus, whose mean is the locus's `signal`."""
    peak_profile = np.array([0.4, 1.1, 2.0, 1.1, 0.4])
    bin_edges = loci.start[:, None] + (loci.end - loci.start)[:, None] * np.arange(len(peak_profile) + 1) // len(
        peak_profile
    )
    columns = {
        "chrom": pd.Categorical.from_codes(loci.chrom.repeat(len(peak_profile)), pd.Index(loci.chromosomes)),
        "start": bin_edges[:, :-1].ravel(),
        "end": bin_edges[:, 1:].ravel(),
        "value": np.outer(signal, peak_profile).round(1).ravel(),
    }
    return render_headerless_table(pd.DataFrame(columns))


def generate_state_track(loci: Loci, is_open: BoolArray, signal: FloatArray, is_promoter: BoolArray) -> bytes:
    """Return a BED file of chromatin states that are derived from the true accessibility."""
    state = np.select([is_open & is_promoter, is_open, signal > 2.5], ["Promoter", "Enhancer", "Primed"], "Quiescent")
    return render_headerless_table(loci.to_frame().assign(start=loci.start - 300, end=loci.end + 300, id=state))


def generate_atlas_files(atlas: Atlas, seed: int = 0) -> dict[str, Content]:
    """Return a sample sheet with one peak file per cell type, the tree, the matrices and the ground truth."""
    cell_types = atlas.calls.cell_types

    def make_peak_writer(column: int) -> Callable[[Path], None]:
        def write_peaks(path: Path) -> None:
            rng = np.random.default_rng([seed, column])
            is_called, signal = atlas.calls.values[:, column], atlas.signal.values[:, column]
            path.write_bytes(generate_narrowpeak(atlas.calls.loci, is_called, signal, rng))

        return write_peaks

    paths = [f"peaks/{column}.narrowPeak" for column in range(len(cell_types))]
    return {
        "samples.tsv": pd.DataFrame({"cell_type": cell_types, "peaks": paths}),
        **{path: make_peak_writer(column) for column, path in enumerate(paths)},
        "tree.csv": render_tree_csv(atlas.lineage),
        "calls.tsv": atlas.calls,
        "signal.tsv": atlas.signal,
        "true_calls.tsv": atlas.true_calls,
        "programmes.tsv": atlas.programmes,
    }


def render_tree_csv(lineage: Lineage) -> str:
    return lineage.to_frame().to_csv(index=False, lineterminator="\n")
