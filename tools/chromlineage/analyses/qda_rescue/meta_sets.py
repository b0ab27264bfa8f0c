"""Meta sets: index sets merged by their mean signal."""

import numpy as np

from chromlineage.core.arrays import FloatArray, IntArray

MIN_EXPLAINED_VARIANCE = 0.9


def merge_into_meta_sets(
    means: FloatArray, sizes: IntArray, meta_set_count: int | None = None
) -> tuple[IntArray, float]:
    """Return each set's meta set, numbered by first appearance, and the fraction of between-set variance explained.

    Sets merge by complete linkage until `meta_set_count` remain or, if it is None, while the meta sets explain at least
    `MIN_EXPLAINED_VARIANCE`.
    """
    if len(means) < 2:
        return np.zeros(len(means), dtype=np.int64), 1.0
    merges = compute_complete_linkage(means)
    variance_loss = _compute_variance_loss(means, sizes, merges)
    explained_fractions = (
        1 - variance_loss / variance_loss[-1] if variance_loss[-1] > 0 else np.ones(len(variance_loss))
    )
    merge_count = (
        np.count_nonzero(explained_fractions >= MIN_EXPLAINED_VARIANCE) - 1
        if meta_set_count is None
        else max(len(means) - meta_set_count, 0)
    )
    representatives = np.arange(len(means))
    for target, source in merges[:merge_count]:
        representatives[representatives == source] = target
    return np.unique(representatives, return_inverse=True)[1], float(explained_fractions[merge_count])


def compute_complete_linkage(points: FloatArray) -> list[tuple[int, int]]:
    """Return the merges in order, as (target, source). A cluster is identified by its lowest point index."""
    from scipy.cluster.hierarchy import linkage

    representatives = list(range(len(points)))
    merges = []
    for left, right in linkage(points, "complete")[:, :2].astype(int).tolist():
        target, source = sorted((representatives[left], representatives[right]))
        representatives.append(target)
        merges.append((target, source))
    return merges


def _compute_variance_loss(means: FloatArray, sizes: IntArray, merges: list[tuple[int, int]]) -> FloatArray:
    """Return the between-set sum of squares, weighted by `sizes`, that is lost after 0, 1, 2, … merges."""
    centroids, weights = means.astype(np.float64), sizes.astype(np.float64)
    losses = [0.0]
    for target, source in merges:
        source_fraction = weights[source] / (weights[target] + weights[source])
        shift = centroids[source] - centroids[target]
        losses.append(weights[target] * source_fraction * shift @ shift)
        centroids[target] += source_fraction * shift
        weights[target] += weights[source]
    return np.cumsum(losses)
