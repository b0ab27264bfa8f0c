"""A binned index that locates millions of unsorted positions among sorted ones, in constant time each."""

import numpy as np

from chromlineage.core.arrays import IntArray
from chromlineage.core.loci import POSITION_BITS

_MIN_BINS_PER_POSITION = 2  # so that most bins hold at most one position
_LINEAR_PROBE_COUNT = 2  # from the initial estimate, before falling back to binary search
_POSITION_MASK = (1 << POSITION_BITS) - 1


class PositionIndex:
    """Ascending linear positions (`Intervals.to_linear_positions`), with the offset of each genomic bin among them."""

    def __init__(self, positions: IntArray, chromosome_count: int) -> None:
        self._positions = np.append(positions, np.iinfo(np.int64).max)
        lengths, clipped_positions = np.zeros(chromosome_count + 1, np.int64), positions.clip(min=0)
        np.maximum.at(lengths, clipped_positions >> POSITION_BITS, clipped_positions & _POSITION_MASK)
        self._shift = max(int(lengths.sum() // (_MIN_BINS_PER_POSITION * len(positions) + 1)).bit_length() - 1, 0)
        self._first_bins = np.r_[0, np.cumsum((lengths >> self._shift) + 1)]
        bin_counts = np.bincount(self._assign_bins(positions), minlength=self._first_bins[-1])
        self._bin_offsets = (np.cumsum(bin_counts) - bin_counts).astype(np.int32)

    def count_below(self, keys: IntArray, min_counts: IntArray | None = None) -> IntArray:
        """Return `np.searchsorted(positions, keys)`. `min_counts` is a lower bound that replaces the bin lookup."""
        counts = (self._bin_offsets.take(self._assign_bins(keys)) if min_counts is None else min_counts).astype(
            np.int64
        )
        for _ in range(_LINEAR_PROBE_COUNT):
            counts += self._positions.take(counts) < keys
        unresolved = np.flatnonzero(self._positions.take(counts) < keys)
        counts[unresolved] = np.searchsorted(self._positions, keys[unresolved])
        return counts

    def _assign_bins(self, keys: IntArray) -> IntArray:
        keys = np.maximum(keys, 0)
        chromosome = keys >> POSITION_BITS
        bins: IntArray = self._first_bins.take(chromosome) + ((keys & _POSITION_MASK) >> self._shift)
        return np.asarray(np.minimum(bins, (self._first_bins[1:] - 1).take(chromosome)))
