"""Lineage inference from the calls as a maximum spanning tree, with bootstrap support for each edge."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from chromlineage.analyses.infer_tree.mixture import TreeMixture, compute_association, count_cooccurrences, fit_mixture
from chromlineage.analyses.infer_tree.spanning_tree import find_maximum_spanning_tree
from chromlineage.core.arrays import BoolArray, FloatArray, IntArray
from chromlineage.core.threads import parallel_map
from chromlineage.stats.similarity import compute_correlations, compute_partial_correlations

_COMMON_FRACTION, _COMMON_CELL_TYPE_COUNT = 0.7, 8
_CLASS_COUNTS = (24, 36)
_MAX_TRAINING_LOCI, _MAX_HELD_OUT_LOCI, _MIN_MIXTURE_LOCI = 15_000, 3_000, 2_000
_BASELINE_CLASS_COUNT = 8  # enough for differences in rate and strength between loci, too few for their programmes
# The relative gain in held-out log-likelihood of `_CLASS_COUNTS` over the baseline. In the simulations of
# benchmarks/infer_tree_quality.py it is 0.01 to 0.03 without programmes, and about 0.06 with them.
_LIKELIHOOD_GAIN_RANGE = (0.025, 0.055)
_FULL_WEIGHT_CELL_TYPE_COUNT, _MAX_PROGRAMME_WEIGHT = 30, 0.85
_BLOCK_COUNT = 20
_RESAMPLE_COUNT = 100
_JITTER_SD = 0.05


@dataclass(frozen=True, eq=False)
class InferredTree:
    """The parent of each cell type, and the same in each bootstrap resample (resample_count, cell_type_count)."""

    parents: IntArray
    resampled_parents: IntArray
    programme_weight: float


@dataclass(frozen=True, eq=False)
class EdgeScores:
    """The association score of each pair of cell types, and the jackknife influence of each genomic block on it.

    The unit is the mean, over cell types, of the difference between the maximum and the median score.
    """

    values: FloatArray
    influences: FloatArray


def infer_parents(calls: BoolArray, root: int, rng: np.random.Generator) -> InferredTree:
    """Return the maximum spanning tree of a weighted mean of partial correlations and within-programme associations.

    `calls` is in genome order.
    """
    # Nearly ubiquitous loci reflect sequencing depth, which would make the shallow samples correlate.
    is_common = calls.sum(axis=1) > max(_COMMON_FRACTION * calls.shape[1], _COMMON_CELL_TYPE_COUNT)
    scores = _score_with_jackknife(calls, is_common.view(np.int8), 1, _compute_partial_correlations)
    programme_weight, mixtures = _estimate_programme_weight(calls, rng)
    if programme_weight:
        scores = _interpolate_scores(scores, _score_within_programmes(calls, mixtures, rng), programme_weight)
    resampled_parents = parallel_map(
        lambda child_rng: find_maximum_spanning_tree(_resample_scores(scores, child_rng), root),
        rng.spawn(_RESAMPLE_COUNT),
    )
    return InferredTree(find_maximum_spanning_tree(scores.values, root), np.array(resampled_parents), programme_weight)


def _compute_partial_correlations(counts: FloatArray) -> FloatArray:
    (table,) = counts.astype(float)
    return compute_partial_correlations(compute_correlations(table[:-1, :-1], int(table[-1, -1])))


def _estimate_programme_weight(calls: BoolArray, rng: np.random.Generator) -> tuple[float, list[TreeMixture]]:
    """Return the weight of the within-programme scores, and the fitted mixtures.

    The weight grows with the mixtures' gain in held-out log-likelihood over a baseline with few classes.
    """
    open_rows = rng.permutation(np.flatnonzero(calls.any(axis=1)))
    if len(open_rows) < _MIN_MIXTURE_LOCI or calls.shape[1] < 5:
        return 0.0, []
    held_out_count = min(_MAX_HELD_OUT_LOCI, len(open_rows) // 5)
    held_out_calls = calls[open_rows[:held_out_count]]
    training_calls = calls[open_rows[held_out_count : held_out_count + _MAX_TRAINING_LOCI]]
    class_counts_to_fit = (_BASELINE_CLASS_COUNT, *_CLASS_COUNTS)
    fit_arguments = zip(class_counts_to_fit, rng.spawn(len(class_counts_to_fit)), strict=True)
    baseline, *mixtures = [fit_mixture(training_calls, *arguments) for arguments in fit_arguments]
    max_log_likelihood = max(mixture.compute_mean_log_likelihood(held_out_calls) for mixture in mixtures)
    gain = 1 - max_log_likelihood / min(baseline.compute_mean_log_likelihood(held_out_calls), -1e-3)
    weight = np.interp(gain, _LIKELIHOOD_GAIN_RANGE, (0, _MAX_PROGRAMME_WEIGHT))
    return float(weight) * min(calls.shape[1] / _FULL_WEIGHT_CELL_TYPE_COUNT, 1), mixtures


def _score_within_programmes(calls: BoolArray, mixtures: list[TreeMixture], rng: np.random.Generator) -> EdgeScores:
    """Average the scores under two mixtures. Half their difference is the last influence, for model uncertainty."""

    def score_mixture(mixture: TreeMixture, child_rng: np.random.Generator) -> EdgeScores:
        return _score_with_jackknife(
            calls, mixture.sample_classes(calls, child_rng), len(mixture.intercepts), compute_association
        )

    first_scores, second_scores = parallel_map(
        lambda arguments: score_mixture(*arguments), zip(mixtures, rng.spawn(2), strict=True)
    )
    mean_scores = _interpolate_scores(first_scores, second_scores, 0.5)
    mean_scores.influences[-1] = (first_scores.values - second_scores.values) / 2
    return mean_scores


def _score_with_jackknife(
    calls: BoolArray, labels: IntArray, class_count: int, compute_scores: Callable[[FloatArray], FloatArray]
) -> EdgeScores:
    """Compute the scores and each block's leave-one-out influence. The last influence is left at 0 for the caller."""
    blocks = list(zip(np.array_split(calls, _BLOCK_COUNT), np.array_split(labels, _BLOCK_COUNT), strict=True))
    counts = count_cooccurrences(*blocks[0], class_count)
    for block in blocks[1:]:
        counts += count_cooccurrences(*block, class_count)
    scores = compute_scores(counts)
    influences = np.zeros((_BLOCK_COUNT + 1, *scores.shape), dtype=np.float32)
    for index, block in enumerate(blocks):
        influences[index] = scores - compute_scores(counts - count_cooccurrences(*block, class_count))
    influences[:-1] -= influences[:-1].mean(axis=0)
    off_diagonal = scores[~np.eye(len(scores), dtype=bool)].reshape(len(scores), -1)
    scale = max(float(np.mean(off_diagonal.max(axis=1) - np.median(off_diagonal, axis=1))), 0.01)
    return EdgeScores(scores / scale, influences / scale)


def _interpolate_scores(first: EdgeScores, second: EdgeScores, weight: float) -> EdgeScores:
    values = (1 - weight) * first.values + weight * second.values
    return EdgeScores(values, (1 - weight) * first.influences + weight * second.influences)


def _resample_scores(scores: EdgeScores, rng: np.random.Generator) -> FloatArray:
    """Draw a Gaussian multiplier bootstrap resample of the scores.

    With many loci even a negligible difference between scores survives resampling, so jitter is added.
    """
    jitter = np.triu(rng.standard_normal(scores.values.shape, dtype=np.float32))
    weights = rng.standard_normal(len(scores.influences), dtype=np.float32)
    return scores.values + np.tensordot(weights, scores.influences, 1) + _JITTER_SD * (jitter + jitter.T)
