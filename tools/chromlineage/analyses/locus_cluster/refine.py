"""Refinement: split the graph's clusters finely, then merge those that no gap separates.

Modularity favours large communities, so Louvain lumps related programmes together and, with few cell types,
shatters others into single patterns. Splitting and merging mends both.
"""

import math

import numpy as np

from chromlineage.analyses.locus_cluster.mixture import BernoulliMixture, SufficientStatistics
from chromlineage.analyses.locus_cluster.weighted_patterns import WeightedPatterns
from chromlineage.core.arrays import BoolArray, FloatArray, IntArray

FINE_CLUSTERS = 48  # over twice the 20 clusters of the paper's atlas
MOST_FINE_CLUSTERS = 192
MOST_SURVIVING_SHARE = 0.7  # if more of the fine clusters outlast the merging, they were not fine enough
# In standard deviations. The halves of one normal cloud lie 2.7 apart, and those of a flat one 3.5.
SEPARATION = 3.25
# Real loci form a continuum, where no pair is well separated and merging would never stop.
LOST_SHARE = 0.08
CALL_VARIANCE = 0.1  # of a call that is wrong about one time in nine
_FEWEST_TO_SPLIT = 20
_ROUNDS = 6  # of expectation-maximisation after each halving
_POWER_STEPS = 12  # towards the first principal component; the refit mends what they leave
_TINY_VARIANCE, _TINY_SPREAD, _TINY_NORM = 1e-9, 1e-6, 1e-12  # keep divisors above zero


def split_and_merge(rows: WeightedPatterns, mixture: BernoulliMixture, resolution: float) -> BernoulliMixture:
    """Split and merge, and start again with twice as many clusters while most of them stay and are apart."""
    count = min(math.ceil(FINE_CLUSTERS * max(1, resolution)), MOST_FINE_CLUSTERS)
    sizes = mixture.run_e_step(rows)[0].row_sum_counts.sum(axis=1)
    mixture = mixture.select_clusters(np.argsort(-sizes, kind="stable")[:MOST_FINE_CLUSTERS])
    while True:
        mixture = merge(rows, split(rows, mixture, count), resolution)
        most_stayed = len(mixture) > MOST_SURVIVING_SHARE * count
        if count == MOST_FINE_CLUSTERS or not (most_stayed and are_apart(rows, mixture, resolution)):
            return mixture
        count = min(2 * count, MOST_FINE_CLUSTERS)


def split(rows: WeightedPatterns, mixture: BernoulliMixture, count: int) -> BernoulliMixture:
    """Halve the clusters with the most variance and refit, until there are about `count`."""
    for _ in range(math.ceil(math.log2(count))):
        labels = mixture.compute_log_joint(rows.float_patterns, rows.row_sums).argmax(axis=0)
        loci = _membership(rows, labels, len(mixture))
        sizes, opened = loci.sum(axis=1), loci @ rows.float_patterns
        errors = (opened - opened**2 / sizes[:, None].clip(1)).sum(axis=1) * (sizes >= _FEWEST_TO_SPLIT)
        wanted = count - np.count_nonzero(sizes)
        # Clusters of average variance wait, so that a large one can be halved again before they are.
        widest = [cluster for cluster in np.argsort(-errors, kind="stable") if errors[cluster] > errors.sum() / count]
        if wanted <= 0 or not widest:
            break
        for cluster in widest[:wanted]:
            members = labels == cluster
            labels[members] += len(mixture) * _one_half(rows.select_rows(members))
        mixture = BernoulliMixture.from_labels(rows, labels).run_em(rows, _ROUNDS)
    return mixture.run_em(rows, _ROUNDS)


def merge(
    rows: WeightedPatterns, mixture: BernoulliMixture, resolution: float, lost_share: float = LOST_SHARE
) -> BernoulliMixture:
    """Merge the least separated pair again and again.

    A merge is made if the likelihood does not miss the cluster, or if the pair lies within `SEPARATION`
    and all merges together lose at most `lost_share` of what the clusters gain over a single one.
    """
    totals, fit = _fit(rows, mixture)
    gain = fit - _fit(rows, BernoulliMixture.from_labels(rows, np.zeros(len(rows), dtype=int)))[1]
    least_fit = fit - gain * lost_share / resolution**2
    # The Bayesian information criterion, less the one per parameter that `_fit` has charged.
    price_of_cluster = _parameters_per_cluster(rows) * (math.log(rows.locus_count) / 2 - 1)
    while len(mixture) > 1:
        gaps = separations(rows, mixture)
        pair = np.array(divmod(gaps.argmin(), len(gaps)))
        merged = _merged(rows, mixture, totals, pair)
        merged_totals, merged_fit = _fit(rows, merged)
        is_close = gaps.min() < _least_separation(resolution) and merged_fit >= least_fit
        is_missed = merged_fit < fit - price_of_cluster
        if is_missed and not is_close:
            break
        mixture, totals, fit = merged, merged_totals, merged_fit
    return mixture


def are_apart(rows: WeightedPatterns, mixture: BernoulliMixture, resolution: float) -> bool:
    """Whether a gap lies between every two clusters, so that they are no pieces of a continuum."""
    return bool(separations(rows, mixture).min() >= _least_separation(resolution))


def separations(rows: WeightedPatterns, mixture: BernoulliMixture) -> FloatArray:
    """How many standard deviations lie between the loci of two clusters, along their log-likelihood ratio.

    The noise of one call is added to the variance, so that a difference in one cell type is no gap.
    """

    def moments(block: WeightedPatterns) -> tuple[FloatArray, ...]:
        ratios = mixture.compute_log_joint(block.float_patterns, block.row_sums)
        loci = _membership(block, ratios.argmax(axis=0), len(mixture))
        ratios -= ratios.max(axis=0)
        return loci.sum(axis=1, keepdims=True), loci @ ratios.T, loci @ np.square(ratios, out=ratios).T

    sizes, sums, squares = rows.sum_over_blocks(moments)
    means = -sums / sizes.clip(1)
    variances = (squares / sizes.clip(1) - means**2).clip(0)
    one_call = np.array([np.abs(mixture.log_odds - own).max(axis=1) for own in mixture.log_odds])
    pooled_variances = (variances + variances.T) / 2 + CALL_VARIANCE * one_call**2
    gaps: FloatArray = (means + means.T) / np.sqrt(pooled_variances + _TINY_VARIANCE)
    np.fill_diagonal(gaps, np.inf)
    return gaps


def _fit(rows: WeightedPatterns, mixture: BernoulliMixture) -> tuple[SufficientStatistics, float]:
    """The totals, and the log-likelihood less one per parameter, which is about what chance alone gains."""
    totals, likelihood = mixture.run_e_step(rows)
    return totals, likelihood - len(mixture) * _parameters_per_cluster(rows)


def _least_separation(resolution: float) -> float:
    return float(SEPARATION / resolution**0.25)


def _parameters_per_cluster(rows: WeightedPatterns) -> int:
    """A log-odds for each cell type, and a size."""
    return rows.cell_type_count + 1


def _merged(
    rows: WeightedPatterns, mixture: BernoulliMixture, totals: SufficientStatistics, pair: IntArray
) -> BernoulliMixture:
    alone = np.eye(len(mixture))
    together, others = alone[pair].sum(axis=0, keepdims=True), np.delete(np.arange(len(mixture)), pair)
    start = np.r_[mixture.log_odds[others], BernoulliMixture.from_statistics(totals.pool_clusters(together)).log_odds]
    return BernoulliMixture.from_statistics(totals.pool_clusters(np.r_[alone[others], together]), start).run_em(rows, 1)


def _membership(rows: WeightedPatterns, labels: IntArray, count: int) -> FloatArray:
    """Clusters × rows: the loci that each cluster has of each row."""
    loci = np.zeros((count, len(rows)), dtype=np.float32)
    loci[labels, np.arange(len(rows))] = rows.weights
    return loci


def _one_half(rows: WeightedPatterns) -> BoolArray:
    """One side of the first principal component, once the row sum is regressed out."""
    weights = (rows.weights / rows.locus_count).astype(np.float32)
    centred = rows.float_patterns - weights @ rows.float_patterns
    sums = centred.sum(axis=1)
    centred -= np.outer(sums, (sums * weights) @ centred / (sums**2 @ weights + _TINY_SPREAD))
    side = centred @ centred[(np.square(centred).sum(axis=1) * weights).argmax()]
    for _ in range(_POWER_STEPS):
        axis = (side * weights) @ centred
        side = centred @ (axis / (np.linalg.norm(axis) + _TINY_NORM))
    return side > 0
