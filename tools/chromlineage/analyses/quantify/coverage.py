"""Signal and states per locus from a stream of track chunks. Loci may overlap, and chunks may be in any order."""

from collections.abc import Iterable, Iterator

import numpy as np

from chromlineage.core.arrays import Array, FloatArray, IntArray
from chromlineage.core.errors import InputError
from chromlineage.core.loci import Intervals
from chromlineage.core.matrix import NO_STATE
from chromlineage.core.names import sort_naturally
from chromlineage.core.threads import iter_parallel_map
from chromlineage.core.tracks import TrackChunk, flag_quiescent_states

_PAIRS_PER_BATCH = 1 << 20
_OVERLAP_MESSAGE = "its intervals overlap; a bedGraph must have at most one value per base"


class SortedLoci:
    """Loci in genome order, with positions on the genome-wide axis. One instance serves all samples."""

    def __init__(self, loci: Intervals) -> None:
        self.input_rows = loci.get_genome_order()
        self.start, self.end = (
            loci.to_linear_positions(loci.start)[self.input_rows],
            loci.to_linear_positions(loci.end)[self.input_rows],
        )
        self._cumulative_max_end = np.maximum.accumulate(self.end)

    def find_candidate_range(self, chunk: TrackChunk) -> slice:
        """Return a slice of the sorted loci that includes every locus that `chunk` overlaps."""
        if not len(chunk.start):
            return slice(0, 0)
        first_index = np.searchsorted(self._cumulative_max_end, chunk.start[0], side="right")
        return slice(first_index, max(first_index, np.searchsorted(self.start, chunk.end.max())))

    def restore_input_order(self, values: Array) -> Array:
        reordered_values = np.empty_like(values)
        reordered_values[self.input_rows] = values
        return reordered_values


def compute_mean_coverage(loci: SortedLoci, chunks: Iterable[TrackChunk], source: object = None) -> FloatArray:
    """Compute the exact mean signal over each locus, counting uncovered bases as zero."""
    signal_sums, covered_lengths = np.zeros((2, len(loci.input_rows)))
    for chunk in chunks:
        for locus, interval, start, end in _iter_overlaps(loci, chunk):
            overlap_lengths = (end - start).astype(np.float64)
            np.add.at(signal_sums, locus, overlap_lengths * chunk.values[interval])
            np.add.at(covered_lengths, locus, overlap_lengths)
            if ((locus[1:] == locus[:-1]) & (start[1:] < end[:-1])).any():
                raise InputError(_OVERLAP_MESSAGE, source)
    width = loci.end - loci.start
    if (covered_lengths > width).any():
        raise InputError(_OVERLAP_MESSAGE, source)
    return loci.restore_input_order(signal_sums / np.maximum(width, 1))


def count_fragments(loci: SortedLoci, chunks: Iterable[TrackChunk]) -> IntArray:
    """Count the fragments that overlap each locus by at least one base."""
    return count_fragments_by_sample(loci, chunks, 1)[:, 0].astype(np.int64)


def count_fragments_by_sample(loci: SortedLoci, chunks: Iterable[TrackChunk], sample_count: int) -> Array:
    """Count overlapping fragments, shape (locus_count, sample_count). A fragment's value is its sample index.

    A locus's count is the number of fragments that start before its end, minus those that end at or before its start.
    Both cumulative sums may overflow uint32, since their difference is still exact.
    """
    end_order = np.argsort(loci.end, kind="stable")
    sorted_ends = loci.end[end_order]

    def compute_flat_indices(chunk: TrackChunk) -> tuple[IntArray, IntArray]:
        sample = chunk.values if sample_count > 1 else 0
        first_started_locus, first_ended_locus = (
            np.searchsorted(sorted_ends, chunk.start, "right"),
            np.searchsorted(loci.start, chunk.end),
        )
        return first_started_locus * sample_count + sample, first_ended_locus * sample_count + sample

    started_counts, ended_counts = (np.zeros((len(sorted_ends) + 1, sample_count), np.uint32) for _ in range(2))
    for started_indices, ended_indices in iter_parallel_map(compute_flat_indices, chunks):
        np.add.at(started_counts.reshape(-1), started_indices, np.uint32(1))
        np.add.at(ended_counts.reshape(-1), ended_indices, np.uint32(1))
    for counts in started_counts, ended_counts:
        np.cumsum(counts, axis=0, dtype=np.uint32, out=counts)
    started_counts = started_counts[np.argsort(end_order)]
    started_counts -= ended_counts[:-1]
    del ended_counts
    return loci.restore_input_order(started_counts)


def assign_dominant_states(loci: SortedLoci, chunks: Iterable[TrackChunk]) -> tuple[IntArray, tuple[str, ...]]:
    """Return each locus's state code, and the labels. The state with the largest overlap wins, quiescent ones last.

    Ties are broken by distance to the locus midpoint, then by label.
    """
    code_by_label: dict[str, int] = {}
    partial_results: list[IntArray] = [np.empty((4, 0), dtype=np.int64)]
    for chunk in chunks:
        codes = np.array(
            [code_by_label.setdefault(label, len(code_by_label)) for label in chunk.labels], dtype=np.int64
        )
        for locus, interval, start, end in _iter_overlaps(loci, chunk):
            midpoint = (loci.start[locus] + loci.end[locus]) // 2
            distance = np.maximum(start - midpoint, midpoint + 1 - end).clip(min=0)
            partial_results.append(
                _aggregate_by_locus_and_state(np.array([locus, codes[chunk.values[interval]], end - start, distance]))
            )
    locus, state, covered_length, distance = _aggregate_by_locus_and_state(np.concatenate(partial_results, axis=1))
    labels = sort_naturally(code_by_label)
    state = np.array([labels.index(label) for label in code_by_label], dtype=np.int64)[state]
    order = np.lexsort((state, distance, -covered_length, flag_quiescent_states(labels)[state], locus))
    best_indices = order[np.diff(locus[order], prepend=-1) > 0]
    states = np.full(len(loci.input_rows), NO_STATE, dtype=np.int16)
    states[locus[best_indices]] = state[best_indices]
    return loci.restore_input_order(states), labels


def _iter_overlaps(loci: SortedLoci, chunk: TrackChunk) -> Iterator[tuple[IntArray, IntArray, IntArray, IntArray]]:
    """Yield batches of overlapping pairs as (locus index, interval index, intersection start, intersection end)."""
    candidates = loci.find_candidate_range(chunk)
    first_intervals = np.searchsorted(np.maximum.accumulate(chunk.end), loci.start[candidates], side="right")
    pair_counts = np.maximum(np.searchsorted(chunk.start, loci.end[candidates]) - first_intervals, 0)
    split_indices = np.flatnonzero(np.diff(np.cumsum(pair_counts) // _PAIRS_PER_BATCH)) + 1
    for rows in np.split(np.arange(len(pair_counts)), split_indices):
        batch_counts = pair_counts[rows]
        locus = np.repeat(rows + candidates.start, batch_counts)
        interval = np.arange(len(locus)) + np.repeat(
            first_intervals[rows] - np.cumsum(batch_counts) + batch_counts, batch_counts
        )
        start = np.maximum(chunk.start[interval], loci.start[locus])
        end = np.minimum(chunk.end[interval], loci.end[locus])
        overlap_selector = slice(None) if (end > start).all() else end > start
        yield locus[overlap_selector], interval[overlap_selector], start[overlap_selector], end[overlap_selector]


def _aggregate_by_locus_and_state(overlaps: IntArray) -> IntArray:
    """Merge the columns (locus, state, covered length, distance) by locus and state: total length, minimum distance."""
    locus, state, covered_length, distance = overlaps[:, np.lexsort(overlaps[1::-1])]
    group_starts = np.flatnonzero(np.diff(locus, prepend=-1) | np.diff(state, prepend=-1))
    return np.array(
        [
            locus[group_starts],
            state[group_starts],
            np.add.reduceat(covered_length, group_starts),
            np.minimum.reduceat(distance, group_starts),
        ]
    )
