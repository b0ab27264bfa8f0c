"""Streaming of single-cell fragments, each labelled with the pseudobulk sample of its cell."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from chromlineage.core.arrays import IntArray
from chromlineage.core.loci import Intervals
from chromlineage.core.single_cells import NO_SAMPLE, AxisAnnotation
from chromlineage.core.threads import iter_parallel_map, report_progress
from chromlineage.core.tracks import TrackChunk
from chromlineage.io.cells.barcodes import BarcodeIndex, CellFileTracker, match_barcodes
from chromlineage.io.tracks.text import iter_barcoded_fragments


def iter_sample_fragments(
    paths: Sequence[Path], loci: Intervals, cells: AxisAnnotation, sample_indices: IntArray, tracker: CellFileTracker
) -> Iterator[TrackChunk]:
    """Yield chunks of fragments whose values are sample indices. Register each file's cells in `tracker`."""
    head_barcodes = {str(path): next(iter_barcoded_fragments(path, loci))[2].combine_chunks() for path in paths}
    sample_indices = np.r_[sample_indices, NO_SAMPLE]
    for file, barcode_index in report_progress(
        match_barcodes(cells, head_barcodes).items(), "Reading fragments", len(paths)
    ):

        def assign_samples(
            block: tuple[IntArray, IntArray, pa.ChunkedArray], barcode_index: BarcodeIndex = barcode_index
        ) -> tuple[IntArray, TrackChunk]:
            start, end, barcodes = block
            rows = barcode_index.find_rows(barcodes)
            samples = sample_indices[rows]
            has_sample = samples != NO_SAMPLE
            return rows, TrackChunk.from_unsorted(start[has_sample], end[has_sample], samples[has_sample])

        hit_counts = np.zeros(len(cells) + 1, np.int64)  # the last element counts the unlisted barcodes
        for rows, chunk in iter_parallel_map(assign_samples, iter_barcoded_fragments(Path(file), loci)):
            np.add.at(hit_counts, rows, 1)
            yield chunk
        tracker.register_file(file, barcode_index, hit_counts[:-1], int(hit_counts.sum()), head_barcodes[file])
