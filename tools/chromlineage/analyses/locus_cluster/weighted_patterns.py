"""Loci as distinct call patterns with counts, so that identical loci are processed once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from chromlineage.core.arrays import BoolArray, FloatArray, IntArray

_ROWS_PER_BLOCK = 4096  # their scores under 48 clusters fit the processor's cache


@dataclass(frozen=True, eq=False)
class WeightedPatterns:
    """`weights[i]` loci have the pattern `patterns[i]`, whose index in the study is `ids[i]`. Sorted by row sum."""

    ids: IntArray
    patterns: BoolArray
    weights: IntArray

    @classmethod
    def from_loci(cls, patterns: BoolArray, loci: IntArray) -> Self:
        """Count `loci`, each of which is a row index into `patterns`."""
        counts = np.bincount(loci)
        ids = np.flatnonzero(counts)
        ids = ids[np.argsort(patterns[ids].sum(axis=1), kind="stable")]
        return cls(ids, patterns[ids], counts[ids])

    def __len__(self) -> int:
        return len(self.ids)

    def select_rows(self, selection: BoolArray | slice) -> Self:
        return type(self)(self.ids[selection], self.patterns[selection], self.weights[selection])

    def sum_over_blocks(
        self, compute_statistics: Callable[[WeightedPatterns], Sequence[FloatArray]]
    ) -> list[FloatArray]:
        """Sum each result of `compute_statistics` over blocks of rows, which is faster than one call on all rows."""
        return [
            np.sum(block_values, axis=0, dtype=np.float64)
            for block_values in zip(*map(compute_statistics, self._blocks), strict=True)
        ]

    @cached_property
    def _blocks(self) -> list[Self]:
        return [
            self.select_rows(slice(start, start + _ROWS_PER_BLOCK)) for start in range(0, len(self), _ROWS_PER_BLOCK)
        ]

    @property
    def cell_type_count(self) -> int:
        return int(self.patterns.shape[1])

    @cached_property
    def locus_count(self) -> int:
        return int(self.weights.sum())

    @cached_property
    def float_patterns(self) -> FloatArray:
        return self.patterns.astype(np.float32)

    @cached_property
    def row_sums(self) -> IntArray:
        return self.patterns.sum(axis=1)

    @cached_property
    def row_sum_runs(self) -> tuple[IntArray, IntArray]:
        """The distinct row sums, and the bounds of the rows that have each."""
        distinct_sums, starts = np.unique(self.row_sums, return_index=True)
        return distinct_sums, np.r_[starts, len(self)]
