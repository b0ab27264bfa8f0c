"""The graph with an edge between two loci whose overlap in open cell types is significant (hypergeometric test)."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.special import gammaln

from chromlineage.analyses.locus_cluster.weighted_patterns import WeightedPatterns
from chromlineage.core.arrays import Array, BoolArray, FloatArray, IntArray
from chromlineage.core.threads import parallel_map

_MAX_P_VALUE = 0.5  # above it, loci overlap no more than unrelated ones do
_MIN_P_VALUE = 1e-18  # smaller p-values are clamped to this one: no usable FDR distinguishes them
_P_VALUE_TOLERANCE = 1e-9  # equal p-values differ by rounding when they come from different row sums
_ROWS_PER_BLOCK = 256
_ROWS_PER_COUNT_BLOCK = 32


@dataclass(frozen=True, eq=False)
class _OverlapTable:
    """The possible overlaps of one row sum with each equal or larger one, for p-values up to `_MAX_P_VALUE`."""

    table: (
        FloatArray  # a column per overlap: p-value, expected pairs, observed pairs; the last pools the clamped p-values
    )
    column_counts: IntArray  # for each other row sum, its number of columns in `table`
    omitted_counts: IntArray  # and its number of smaller overlaps, which can never be significant

    def find_min_overlaps(self, cutoff: float) -> IntArray:
        is_insignificant = self.table[0, :-1] > cutoff * (1 + _P_VALUE_TOLERANCE)
        row_sum_indices = np.arange(len(self.column_counts)).repeat(self.column_counts)
        return self.omitted_counts + np.bincount(row_sum_indices[is_insignificant], minlength=len(self.column_counts))


@dataclass(frozen=True, eq=False)
class PairTests:
    """The hypergeometric tests between all pairs of the loci in `rows`."""

    rows: WeightedPatterns

    def find_p_cutoff(self, fdr: float) -> float:
        """Return the largest p-value at which expected null pairs / observed pairs is at most `fdr`, or 0 if none."""
        p_values, false_discovery_rates = self._false_discovery_rates
        return float(p_values[false_discovery_rates <= fdr].max(initial=0.0))

    def build_adjacency(self, cutoff: float) -> BoolArray:
        """Return the adjacency matrix of the patterns at the p-value `cutoff`.

        The diagonal refers to two different loci of the same pattern.
        """
        row_sums, bounds = self.rows.row_sum_runs
        min_overlaps = np.zeros((len(row_sums), len(row_sums)), dtype=self._overlaps.dtype)
        for run, overlap_table in enumerate(self._overlap_tables):
            min_overlaps[run, run:] = min_overlaps[run:, run] = (
                overlap_table.find_min_overlaps(cutoff) if cutoff else self.rows.cell_type_count + 1
            )
        adjacency = np.empty(self._overlaps.shape, dtype=bool)
        for run, (start, stop) in enumerate(pairwise(bounds)):
            np.greater_equal(
                self._overlaps[start:stop], min_overlaps[run].repeat(np.diff(bounds)), out=adjacency[start:stop]
            )
        np.fill_diagonal(adjacency, adjacency.diagonal() & (self.rows.weights > 1))
        return adjacency

    @cached_property
    def _overlaps(self) -> Array:
        rows = self.rows.float_patterns
        overlaps = np.empty((len(rows), len(rows)), dtype=np.min_scalar_type(rows.shape[1] + 1))

        def fill_block(start: int) -> None:
            overlaps[start : start + _ROWS_PER_BLOCK] = rows[start : start + _ROWS_PER_BLOCK] @ rows.T

        parallel_map(fill_block, range(0, len(rows), _ROWS_PER_BLOCK))
        return overlaps

    @cached_property
    def _overlap_tables(self) -> list[_OverlapTable]:
        row_sums, overlap_tables = self.rows.row_sum_runs[0], []
        for run, row_sum in enumerate(row_sums):
            masses, tails = compute_overlap_distribution(self.rows.cell_type_count, row_sum, row_sums[run:])
            observed = self._count_observed_pairs(run)
            expected = masses * observed.sum(axis=1, keepdims=True)
            is_below_min, is_above_max = tails <= _MIN_P_VALUE, tails > _MAX_P_VALUE * (1 + _P_VALUE_TOLERANCE)
            is_listed = ~is_below_min & ~is_above_max
            table = np.array([tails[is_listed], expected[is_listed], observed[is_listed]])
            pooled = np.array([_MIN_P_VALUE, expected[is_below_min].sum(), observed[is_below_min].sum()])
            overlap_tables.append(_OverlapTable(np.c_[table, pooled], is_listed.sum(axis=1), is_above_max.sum(axis=1)))
        return overlap_tables

    def _count_observed_pairs(self, run: int) -> FloatArray:
        """Count the pairs between loci of `run` and of the same or a later run, by (other run, overlap)."""
        row_sums, bounds = self.rows.row_sum_runs
        run_start, overlap_count = bounds[run], row_sums[run] + 1
        offsets = np.arange(len(row_sums) - run).repeat(np.diff(bounds[run:])) * overlap_count
        weights = self.rows.weights.astype(np.float64)
        pair_counts = np.zeros((len(row_sums) - run) * overlap_count)
        for start in range(run_start, bounds[run + 1], _ROWS_PER_COUNT_BLOCK):
            rows = slice(start, min(start + _ROWS_PER_COUNT_BLOCK, bounds[run + 1]))
            flat_indices = self._overlaps[rows, run_start:] + offsets
            pair_counts += np.bincount(
                flat_indices.ravel(), np.outer(weights[rows], weights[run_start:]).ravel(), len(pair_counts)
            )
        # Within the run, each self-pair was counted once and every other pair twice.
        pair_counts[overlap_count - 1] -= weights[run_start : bounds[run + 1]].sum()
        pair_counts[:overlap_count] /= 2
        return pair_counts.reshape(-1, overlap_count)

    @cached_property
    def _false_discovery_rates(self) -> tuple[FloatArray, FloatArray]:
        """Each observed p-value, and the FDR of using it as the cutoff."""
        table = np.concatenate([overlap_table.table for overlap_table in self._overlap_tables], axis=1)
        p_values, expected, observed = table[:, np.argsort(table[0], kind="stable")]
        is_last_tie = np.r_[p_values[1:] > p_values[:-1] * (1 + _P_VALUE_TOLERANCE), True]
        expected, observed = expected.cumsum()[is_last_tie], observed.cumsum()[is_last_tie]
        is_observed = np.diff(observed, prepend=0) > 0
        return p_values[is_last_tie][is_observed], expected[is_observed] / observed[is_observed]


def compute_overlap_distribution(
    cell_type_count: int, row_sum: int, other_row_sums: IntArray
) -> tuple[FloatArray, FloatArray]:
    """Return P(overlap = s) and P(overlap ≥ s) for s = 0 … `row_sum`, with a row for each of `other_row_sums`.

    Each of `other_row_sums` must be at least `row_sum`.
    """
    log_factorial = gammaln(np.arange(cell_type_count + 1) + 1)

    def compute_log_binomial(n: IntArray, k: IntArray) -> FloatArray:
        remainder = n - k
        return np.where(remainder < 0, -np.inf, log_factorial[n] - log_factorial[k] - log_factorial[abs(remainder)])

    overlaps, other_row_sums = np.arange(row_sum + 1), other_row_sums[:, None]
    log_combinations = compute_log_binomial(other_row_sums, overlaps) + compute_log_binomial(
        cell_type_count - other_row_sums, row_sum - overlaps
    )
    masses = np.exp(log_combinations - compute_log_binomial(np.array(cell_type_count), np.array(row_sum)))
    return masses, masses[:, ::-1].cumsum(axis=1)[:, ::-1]
