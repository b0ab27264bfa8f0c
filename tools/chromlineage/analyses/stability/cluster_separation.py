"""Validation of the separation between cell type clusters on held-out loci.

With many loci, sample-specific effects are measured so precisely that every resample reproduces them, and a spurious
cluster appears stable. The distance between clusters is therefore compared with the variance within clusters.
"""

import numpy as np

from chromlineage.analyses.tree_cocluster.point_tree import compute_squared_distances
from chromlineage.analyses.tree_cocluster.profiles import GroupProfiles, compute_cell_type_vectors
from chromlineage.core.arrays import BoolArray, FloatArray, IntArray
from chromlineage.core.lineage import Lineage

# This constant and the next were tuned on simulated clades, with different seeds from the benchmark's.
MIN_SEPARATION = 8.0
# Any large set of cell types can be split into halves that differ, so cluster size alone must not give separation.
_VARIANCE_FACTOR_FLOOR = 0.15
_MIN_SQUARED_DISTANCE = 1e-6  # avoids a zero variance for identical cell types


def merge_indistinct_clusters(labels: IntArray, profiles: GroupProfiles) -> IntArray:
    """Merge adjacent clusters of nodes until each adjacent pair's separation in `profiles` reaches `MIN_SEPARATION`."""
    points = _transform_profiles(profiles)
    noise_variance = _estimate_noise_variance(labels[profiles.sampled], points)
    while labels.max() > 0:
        separations = _compute_separations(labels[profiles.sampled], points) / noise_variance
        separations[~_compute_cluster_adjacency(profiles.lineage, labels)] = np.inf
        if separations.min() >= MIN_SEPARATION:
            break
        target, source = divmod(separations.argmin(), len(separations))
        labels = np.unique(np.where(labels == source, target, labels), return_inverse=True)[1]
    return labels


def _transform_profiles(profiles: GroupProfiles) -> FloatArray:
    """Return a point per cell type. The square root stabilizes the variance, and centering removes sequencing depth."""
    sqrt_means = np.sqrt(profiles.means)
    return compute_cell_type_vectors(
        sqrt_means - np.average(sqrt_means, axis=0, weights=profiles.group_sizes), profiles.group_sizes
    )


def _estimate_noise_variance(labels: IntArray, points: FloatArray) -> float:
    """Estimate the variance of one cell type as half the median squared distance between successive cluster members.

    Few of these pairs cross a true cluster boundary, even if k is too small. If k is large, clusters contain only the
    most similar cell types, so the median squared distance to the nearest neighbor is used as a lower bound.
    """
    distances = compute_squared_distances(points, points)
    np.fill_diagonal(distances, np.inf)
    order = np.argsort(labels, kind="stable")
    successive_distances = distances[order[:-1], order[1:]][np.diff(labels[order]) == 0]
    within_cluster_median, nearest_neighbor_median = (
        np.median(successive_distances) if len(successive_distances) else 0,
        np.median(distances.min(axis=1)),
    )
    return float(max(within_cluster_median, nearest_neighbor_median, _MIN_SQUARED_DISTANCE)) / 2


def _compute_separations(labels: IntArray, points: FloatArray) -> FloatArray:
    """Return the squared distances between centroids, divided by their null expectation at unit variance."""
    membership = labels == np.arange(labels.max() + 1)[:, None]
    sizes = membership.sum(axis=1, keepdims=True)
    centroids, variance_factors = membership @ points / sizes, 1 / sizes + 1 / sizes.T + _VARIANCE_FACTOR_FLOOR
    return compute_squared_distances(centroids, centroids) / variance_factors


def _compute_cluster_adjacency(lineage: Lineage, labels: IntArray) -> BoolArray:
    """Return which pairs of clusters are connected by an edge or contain sibling nodes."""
    incidence = np.zeros((len(lineage), labels.max() + 1), dtype=np.float32)
    incidence[np.arange(len(lineage)), labels] = 1
    incidence[lineage.parents[1:], labels[1:]] = 1
    is_adjacent: BoolArray = incidence.T @ incidence > 0
    np.fill_diagonal(is_adjacent, False)
    return is_adjacent
