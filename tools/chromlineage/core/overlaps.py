"""Overlap and merging of half-open intervals."""

import numpy as np

from chromlineage.core.arrays import BoolArray, IntArray
from chromlineage.core.caching import cached_on_instance
from chromlineage.core.loci import POSITION_BITS, Intervals
from chromlineage.core.position_index import PositionIndex


def flag_overlapping(queries: Intervals, others: Intervals) -> BoolArray:
    """Return whether each of `queries` overlaps any of `others` by at least 1 bp. Adjacent intervals do not overlap."""
    starts, ends = (
        others.to_linear_positions(coordinates, queries.chromosomes) for coordinates in (others.start, others.end)
    )
    # In genome order: the minimum start of the `others` that end after each query's start.
    min_starts = np.full(len(queries) + 1, np.iinfo(np.int64).max)
    np.minimum.at(min_starts, len(queries) - _index_starts(queries).count_below(ends), starts)
    has_overlap = np.minimum.accumulate(min_starts[:-1])[::-1] < _get_ordered_ends(queries)
    return has_overlap.take(queries.get_genome_ranks())


def find_overlapping_pairs(loci: Intervals, others: Intervals) -> tuple[IntArray, IntArray]:
    """Return the rows in `loci` and in `others` of each pair that overlaps by at least 1 bp."""
    starts, ends = (
        others.to_linear_positions(coordinates, loci.chromosomes) for coordinates in (others.start, others.end)
    )
    first_candidates = _index_running_max_ends(loci).count_below(starts + 1)
    candidate_counts = _index_starts(loci).count_below(ends, min_counts=first_candidates) - first_candidates
    other_rows = np.repeat(np.arange(len(others)), candidate_counts)
    locus_ranks = np.arange(len(other_rows)) + (first_candidates + candidate_counts - np.cumsum(candidate_counts)).take(
        other_rows
    )
    has_overlap = _get_ordered_ends(loci).take(locus_ranks) > starts.take(
        other_rows
    )  # user-supplied loci may be nested
    return loci.get_genome_order().take(locus_ranks[has_overlap]), other_rows[has_overlap]


@cached_on_instance
def _index_starts(loci: Intervals) -> PositionIndex:
    return PositionIndex(loci.to_linear_positions(loci.start)[loci.get_genome_order()], len(loci.chromosomes))


@cached_on_instance
def _get_ordered_ends(loci: Intervals) -> IntArray:
    return loci.to_linear_positions(loci.end)[loci.get_genome_order()]


@cached_on_instance
def _index_running_max_ends(loci: Intervals) -> PositionIndex:
    """Index the running maximum of the ends, in genome order."""
    return PositionIndex(np.maximum.accumulate(_get_ordered_ends(loci)), len(loci.chromosomes))


def merge_intervals(starts: IntArray, ends: IntArray) -> tuple[IntArray, IntArray]:
    """Merge overlapping or adjacent intervals in linear coordinates, as `bedtools merge` does."""
    starts, ends = np.sort(starts), np.sort(ends)
    gap_after = np.flatnonzero(ends[:-1] < starts[1:])
    return np.r_[starts[:1], starts[gap_after + 1]], np.r_[ends[gap_after], ends[-1:]]


def from_linear_positions(chromosomes: tuple[str, ...], starts: IntArray, ends: IntArray) -> Intervals:
    """Invert `Intervals.to_linear_positions`."""
    chrom = starts >> POSITION_BITS
    chromosome_offsets = chrom << POSITION_BITS
    return Intervals(chromosomes, chrom.astype(np.int32), starts - chromosome_offsets, ends - chromosome_offsets)
