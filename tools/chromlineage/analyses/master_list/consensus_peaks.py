"""The methods that derive non-overlapping consensus peaks from the peaks of all samples."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from chromlineage.core.arrays import FloatArray, IntArray
from chromlineage.core.loci import Intervals, Peaks
from chromlineage.core.overlaps import from_linear_positions, merge_intervals
from chromlineage.core.threads import parallel_map

_PEAKS_PER_PARTITION = 1 << 20
_MAX_PARTITIONS = 24


def build_consensus_peaks(samples: Sequence[Peaks], chromosomes: tuple[str, ...], method: str, width: int) -> Intervals:
    """Apply `method`, with summit windows of `width` bp. A large study is processed in partitions of chromosomes."""
    if method == "iterative":  # percentile ranks, so that deeply sequenced samples do not dominate
        samples = [replace(peaks, score=pd.Series(peaks.score).rank(pct=True).to_numpy()) for peaks in samples]
    partition_count = min(sum(map(len, samples)) // _PEAKS_PER_PARTITION + 1, _MAX_PARTITIONS)
    partition_codes = [
        (peaks.map_chromosome_codes(chromosomes) % partition_count).astype(np.uint8)[peaks.chrom] for peaks in samples
    ]

    def process_partition(partition: int) -> tuple[IntArray, IntArray]:
        partition_peaks = [
            peaks.take(np.flatnonzero(codes == partition))
            for peaks, codes in zip(samples, partition_codes, strict=True)
        ]
        if method == "union":
            return _merge_peaks(partition_peaks, chromosomes)
        summits, scores = _deduplicate_summits(partition_peaks, chromosomes)
        selected = summits[
            (_select_summits_by_sweep if method == "summit" else _select_summits_by_score)(summits, scores, width)
        ]
        return selected, selected

    starts, ends = (
        np.sort(np.concatenate(bounds))
        for bounds in zip(*parallel_map(process_partition, range(partition_count)), strict=True)
    )
    loci = from_linear_positions(chromosomes, starts, ends)
    start = loci.start - width // 2
    return loci if method == "union" else replace(loci, start=start, end=start + width)


def _merge_peaks(samples: Sequence[Peaks], chromosomes: tuple[str, ...]) -> tuple[IntArray, IntArray]:
    """Merge overlapping and book-ended peaks, as in Snapshot."""
    starts = np.concatenate([peaks.to_linear_positions(peaks.start, chromosomes) for peaks in samples])
    ends = np.concatenate([peaks.to_linear_positions(peaks.end, chromosomes) for peaks in samples])
    return merge_intervals(starts, ends)


def _select_summits_by_sweep(summits: IntArray, scores: FloatArray, width: int) -> IntArray:
    """Return the indices of the summits that the left-to-right sweep of George et al. selects.

    Of the first remaining window and all that overlap it, select the highest-scoring, and continue past its end.
    The sweep restarts after each gap, so all runs between gaps are processed in one vectorized loop.
    """
    follows_gap = np.r_[True, np.diff(summits) >= width, True]
    first_indices, selected = np.flatnonzero(follows_gap[: len(summits)]), [np.empty(0, np.int64)]
    while len(first_indices):
        overlap_counts = np.searchsorted(summits, summits[first_indices] + width) - first_indices
        offsets = np.cumsum(overlap_counts) - overlap_counts
        windows = np.arange(overlap_counts.sum()) + (first_indices - offsets).repeat(overlap_counts)
        window_scores = scores[windows]
        max_indices = np.flatnonzero(
            window_scores == np.maximum.reduceat(window_scores, offsets).repeat(overlap_counts)
        )
        selected.append(windows[max_indices[np.searchsorted(max_indices, offsets)]])
        first_indices = np.searchsorted(summits, summits[selected[-1]] + width)
        first_indices = first_indices[~follows_gap[first_indices]]
    return np.concatenate(selected)


def _select_summits_by_score(summits: IntArray, scores: FloatArray, width: int) -> list[int]:
    """Apply ArchR's iterative overlap removal: select the highest-scoring window, drop its overlaps, and repeat."""
    is_available = np.ones(len(summits), dtype=bool)
    selected = []
    for batch in np.array_split(np.argsort(-scores, kind="stable"), len(summits) // 4096 + 1):
        candidates = batch[is_available[batch]]
        overlap_starts = np.searchsorted(summits, summits[candidates] - width, side="right")
        overlap_ends = np.searchsorted(summits, summits[candidates] + width)
        for window, start, end in zip(candidates.tolist(), overlap_starts.tolist(), overlap_ends.tolist(), strict=True):
            if is_available[window]:
                selected.append(window)
                is_available[start:end] = False
    return selected


def clip_to_chromosomes(loci: Intervals, lengths: IntArray) -> tuple[Intervals, int]:
    """Return `loci` clipped to the bounds of their chromosomes, and the number of loci that changed."""
    start, end = np.maximum(loci.start, 0), np.minimum(loci.end, lengths[loci.chrom])
    return replace(loci, start=start, end=end), int(((start != loci.start) | (end != loci.end)).sum())


def _deduplicate_summits(samples: Sequence[Peaks], chromosomes: tuple[str, ...]) -> tuple[IntArray, FloatArray]:
    """Return the sorted unique summits on the concatenated genome axis, and each one's maximum score."""
    summits = np.concatenate([peaks.to_linear_positions(peaks.compute_centers(), chromosomes) for peaks in samples])
    order = np.argsort(summits)
    summits = summits[order]
    first_indices = np.flatnonzero(np.diff(summits, prepend=-1))
    return summits[first_indices], np.maximum.reduceat(
        np.concatenate([peaks.score for peaks in samples])[order], first_indices
    )
