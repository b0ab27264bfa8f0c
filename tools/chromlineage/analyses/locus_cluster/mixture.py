"""A Bernoulli mixture model of the calls, with a random effect per locus.

A cluster has a log-odds of being open in each cell type. Each locus adds its strength, a standard normal random effect,
to all of them. Weak and strong loci of one programme thus belong to the same cluster, as they do in the graph.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import logit

from chromlineage.analyses.locus_cluster.weighted_patterns import WeightedPatterns
from chromlineage.core.arrays import Array, BoolArray, FloatArray, IntArray
from chromlineage.core.threads import parallel_map

_ROWS_PER_BLOCK = 8192
_MIN_LOG_PROBABILITY = -30  # log-probabilities are clamped here, because denormal numbers are slow
_EPSILON = 1e-9  # keeps the logarithms of an empty cluster finite
_PSEUDOCOUNT = 0.5  # added to the open and the closed count of each cluster and cell type: Jeffreys's prior
_COLD_START_ITERATIONS = 6
_MAX_ABS_STRENGTH = 2.5  # in standard deviations; the grid covers 99% of the distribution of strengths
_MIN_GRID_STEPS = 4  # on each side of zero


@dataclass(frozen=True, eq=False)
class SufficientStatistics:
    """Each cluster's locus counts by row sum, and its counts of open loci by cell type."""

    row_sum_counts: FloatArray
    open_counts: FloatArray

    @classmethod
    def from_responsibilities(cls, rows: WeightedPatterns, responsibilities: Array) -> Self:
        """Compute the statistics from `responsibilities`, shape (cluster_count, pattern_count)."""
        locus_counts = responsibilities * rows.weights.astype(np.float32)
        row_sums, bounds = rows.row_sum_runs
        row_sum_counts = np.zeros((len(locus_counts), rows.cell_type_count + 1))
        row_sum_counts[:, row_sums] = np.add.reduceat(locus_counts, bounds[:-1], axis=1)
        return cls(row_sum_counts, (locus_counts @ rows.float_patterns).astype(np.float64))

    def pool_clusters(self, membership: Array) -> Self:
        """Return the statistics of merged clusters. `membership` has shape (merged_count, cluster_count)."""
        return type(self)(membership @ self.row_sum_counts, membership @ self.open_counts)


@dataclass(frozen=True, eq=False)
class BernoulliMixture:
    """log P(row and cluster g) = row · log_odds[g] + row_sum_terms[g, sum of the row]."""

    log_odds: FloatArray
    row_sum_terms: FloatArray

    def __len__(self) -> int:
        return len(self.log_odds)

    @classmethod
    def from_statistics(cls, statistics: SufficientStatistics, initial_log_odds: FloatArray | None = None) -> Self:
        """Fit the parameters (the M-step). `initial_log_odds` is a warm start, from which one iteration suffices."""
        row_sum_counts = statistics.row_sum_counts
        sizes = row_sum_counts.sum(axis=1, keepdims=True) + _EPSILON
        open_counts = np.minimum(statistics.open_counts, sizes)
        observed_log_odds = logit((open_counts + _PSEUDOCOUNT) / (sizes + 2 * _PSEUDOCOUNT))
        log_odds = observed_log_odds if initial_log_odds is None else initial_log_odds
        for _ in range(_COLD_START_ITERATIONS if initial_log_odds is None else 1):
            _, expected_open_fractions = _marginalize_strength(log_odds, row_sum_counts / sizes)
            log_odds = log_odds + observed_log_odds - logit(expected_open_fractions.clip(_EPSILON, 1 - _EPSILON))
        row_sum_terms = _marginalize_strength(log_odds, row_sum_counts / sizes)[0] + np.log(sizes / sizes.sum())
        return cls(log_odds, row_sum_terms)

    @classmethod
    def from_labels(cls, rows: WeightedPatterns, labels: IntArray) -> Self:
        """Fit one cluster per distinct label, in ascending order. Rows with a negative label are excluded."""
        return cls.from_statistics(
            SufficientStatistics.from_responsibilities(rows, labels == np.unique(labels[labels >= 0])[:, None])
        )

    def select_clusters(self, clusters: Array) -> Self:
        return type(self)(self.log_odds[clusters], self.row_sum_terms[clusters])

    def compute_log_joint(self, float_patterns: FloatArray, row_sums: IntArray) -> FloatArray:
        """Return log P(row and cluster), shape (cluster_count, pattern_count)."""
        log_joint: FloatArray = self.log_odds.astype(np.float32) @ float_patterns.T
        log_joint += self.row_sum_terms.astype(np.float32).take(row_sums, axis=1)
        return log_joint

    def compute_posteriors(self, rows: WeightedPatterns) -> tuple[FloatArray, FloatArray]:
        """Return P(cluster | row), shape (cluster_count, pattern_count), and log P(row)."""
        return apply_softmax(self.compute_log_joint(rows.float_patterns, rows.row_sums))

    def run_e_step(self, rows: WeightedPatterns) -> tuple[SufficientStatistics, float]:
        """Return the expected sufficient statistics under the posteriors, and the log-likelihood of all loci."""

        def process_block(block: WeightedPatterns) -> tuple[FloatArray, ...]:
            responsibilities, log_likelihoods = self.compute_posteriors(block)
            statistics = SufficientStatistics.from_responsibilities(block, responsibilities)
            return statistics.row_sum_counts, statistics.open_counts, log_likelihoods.astype(np.float64) @ block.weights

        row_sum_counts, open_counts, log_likelihood = rows.sum_over_blocks(process_block)
        return SufficientStatistics(row_sum_counts, open_counts), float(log_likelihood)

    def run_em(self, rows: WeightedPatterns, iteration_count: int) -> Self:
        """Return the mixture after `iteration_count` iterations of expectation-maximization."""
        mixture = self
        for _ in range(iteration_count):
            mixture = self.from_statistics(mixture.run_e_step(rows)[0], mixture.log_odds)
        return mixture

    def assign_patterns(self, patterns: BoolArray) -> tuple[IntArray, FloatArray]:
        """Return the most probable cluster of each pattern, and its posterior probability."""

        def assign_block(start: int) -> tuple[IntArray, FloatArray]:
            block = patterns[start : start + _ROWS_PER_BLOCK]
            responsibilities, _ = apply_softmax(self.compute_log_joint(block.astype(np.float32), block.sum(axis=1)))
            return responsibilities.argmax(axis=0), responsibilities.max(axis=0)

        labels, posteriors = zip(*parallel_map(assign_block, range(0, len(patterns), _ROWS_PER_BLOCK)), strict=True)
        return np.concatenate(labels), np.concatenate(posteriors)


def apply_softmax(log_weights: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Convert `log_weights` to probabilities along axis 0, in place. Return them and the log-sum-exp."""
    maxima = log_weights.max(axis=0)
    log_weights -= maxima
    np.exp(np.maximum(log_weights, _MIN_LOG_PROBABILITY, out=log_weights), out=log_weights)
    total = log_weights.sum(axis=0)
    log_weights /= total
    return log_weights, maxima + np.log(total)


def _marginalize_strength(log_odds: FloatArray, row_sum_fractions: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Integrate out the strength on a grid, which is finer with more cell types because its posterior is narrower.

    Return the term of the log-likelihood that depends on the row sum, and each cluster's expected open fraction in each
    cell type when its row sums are distributed as `row_sum_fractions`.
    """
    cell_type_count = log_odds.shape[1]
    grid_steps = max(_MIN_GRID_STEPS, math.isqrt(cell_type_count) // 2)
    strengths = np.linspace(-_MAX_ABS_STRENGTH, _MAX_ABS_STRENGTH, 1 + 2 * grid_steps)[:, None, None]
    _, log_prior_normalizer = apply_softmax(-(strengths**2) / 2)
    odds = np.exp(log_odds) * np.exp(strengths)
    log_all_closed = -(strengths**2) / 2 - log_prior_normalizer - np.log1p(odds).sum(axis=2, keepdims=True)
    strength_posteriors, row_sum_terms = apply_softmax(log_all_closed + strengths * np.arange(cell_type_count + 1))
    strength_weights = (strength_posteriors * row_sum_fractions).sum(axis=2, keepdims=True)
    return row_sum_terms, (strength_weights * odds / (1 + odds)).sum(axis=0)
