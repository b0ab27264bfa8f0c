"""Refine the shared clusters by k-means on normalized accessibility from counts or tracks.

The clusters of the calls are the initialization. A call is a thresholded value, so noise scatters the loci near the
threshold over many patterns.
"""

import math

import numpy as np

from chromlineage.analyses.locus_cluster.assignment import AssignmentMethod, ClusterAssignment
from chromlineage.analyses.locus_cluster.mixture import apply_softmax
from chromlineage.analyses.locus_cluster.spec import LocusClusterParameters
from chromlineage.core.arrays import Array, FloatArray, IntArray, sum_columns
from chromlineage.core.grouping import NO_GROUP
from chromlineage.core.normalized_calls import NormalizedCalls
from chromlineage.core.threads import parallel_map

MAX_INITIAL_PATTERNS = 20  # that initialize a cluster: the number of clusters in the paper's atlas
KMEANS_ITERATIONS = (
    5  # give most of the gain on held-out reads; further ones drift from the names, which describe the calls
)
_ROWS_PER_BLOCK = 8192


def refine_patterns(
    assignment: ClusterAssignment, normalized: NormalizedCalls, parameters: LocusClusterParameters
) -> None:
    """Refine clusters of patterns in place. Loci specific to one cell type keep their group, as in graph clustering."""
    assert normalized.centered_levels is not None
    is_singleton = (
        (normalized.calls.sum(axis=1) == 1)
        & (normalized.breadths <= 1)
        & (assignment.methods == AssignmentMethod.PATTERN)
    )
    is_singleton &= (
        np.bincount(assignment.labels + 1, is_singleton)[assignment.labels + 1] >= parameters.min_cluster_size
    )
    singleton_labels = assignment.labels[is_singleton] + assignment.labels.max() + 1
    assignment.labels[is_singleton] = NO_GROUP
    refine_by_levels(
        assignment, normalized.centered_levels, math.ceil(MAX_INITIAL_PATTERNS * parameters.resolution), min_size=1
    )
    assignment.labels[is_singleton] = singleton_labels


def refine_by_levels(
    assignment: ClusterAssignment, profiles: Array, max_cluster_count: int | None, min_size: int
) -> None:
    """Reassign, in place, each locus of a shared cluster to the cluster with the nearest mean profile.

    `profiles` are each locus's mean-centered levels, as integers. Only the `max_cluster_count` largest clusters of at
    least `min_size` loci are retained.
    """
    # Exclude the ubiquitous cluster by its label, since rare patterns may have been assigned to it.
    ubiquitous_labels = assignment.labels[assignment.methods == AssignmentMethod.UBIQUITOUS][:1]
    rows = np.flatnonzero(~np.isin(assignment.labels, [NO_GROUP, *ubiquitous_labels]))
    labels, profiles = assignment.labels[rows], profiles.take(rows, axis=0)
    if len(np.unique(labels)) < 2:
        return
    variance = float(np.square(profiles, dtype=np.int32).mean())
    for _ in range(KMEANS_ITERATIONS):
        sizes = np.bincount(labels)
        large_count = max(np.count_nonzero(sizes >= min_size), 1)
        clusters = np.argsort(-sizes, kind="stable")[:large_count][:max_cluster_count]
        centers = np.array(
            [sum_columns(profiles, np.flatnonzero(labels == label)) / sizes[label] for label in clusters]
        )
        # Distances between integer vectors are exact, so they do not depend on the order of the loci.
        nearest, distances, confidence = _find_nearest_centers(profiles, np.rint(centers), variance)
        labels, variance = clusters[nearest], float(distances.sum()) / profiles.size
    assignment.methods[rows[labels != assignment.labels[rows]]] = AssignmentMethod.LEVELS
    assignment.labels[rows], assignment.confidence[rows] = labels, confidence


def _find_nearest_centers(
    profiles: Array, centers: FloatArray, variance: float
) -> tuple[IntArray, FloatArray, FloatArray]:
    """Return each row's nearest center, its squared distance, and its posterior under equal spherical Gaussians."""

    def process_block(start: int) -> tuple[IntArray, FloatArray, FloatArray]:
        block = profiles[start : start + _ROWS_PER_BLOCK].astype(np.float64)
        distances = np.square(centers).sum(axis=1)[:, None] - 2 * centers @ block.T + np.square(block).sum(axis=1)
        posteriors, _ = apply_softmax(distances / (-2 * max(variance, 1)))
        return distances.argmin(axis=0), distances.min(axis=0), posteriors.max(axis=0)

    blocks = parallel_map(process_block, range(0, len(profiles), _ROWS_PER_BLOCK))
    nearest, distances, confidence = map(np.concatenate, zip(*blocks, strict=True))
    return nearest, distances, confidence
