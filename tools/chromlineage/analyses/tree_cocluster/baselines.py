"""Unconstrained baseline clusterings, and their fragmentation on the tree (George et al., Figures 6 and 7)."""

from collections.abc import Mapping

import numpy as np

from chromlineage.analyses.tree_cocluster.agglomerate import cluster_by_ward_linkage
from chromlineage.analyses.tree_cocluster.clustering import ConstrainedClustering
from chromlineage.analyses.tree_cocluster.point_tree import COST_TOLERANCE, PointTree
from chromlineage.core.arrays import BoolArray, FloatArray, IntArray
from chromlineage.core.lineage import Lineage
from chromlineage.stats.kmeans import fit_kmeans

KMEANS_START_COUNT = 20  # the number of random starts of the paper's local search


def compute_baseline_labels(
    vectors: FloatArray, tree_labels: Mapping[int, IntArray], seed: int
) -> dict[str, dict[int, IntArray]]:
    """Return the labels from k-means and from Ward's hierarchical clustering, for each k in `tree_labels`.

    A star tree imposes no constraint, so the constrained agglomeration and refinement are reused for both methods.
    `tree_labels` is an additional k-means initialization, so k-means never fits worse than the constrained clustering.
    """
    star = PointTree.from_star_topology(vectors)
    ward = cluster_by_ward_linkage(star, tree_labels.keys())
    # With at most k distinct points, Ward's clusters have zero cost and k-means would return fewer than k clusters.
    kmeans_labels = {
        k: fit_kmeans(star.points[1:], k, seed=seed, start_count=KMEANS_START_COUNT)[0]
        for k in tree_labels
        if ward[k].cost > COST_TOLERANCE
    }
    best_kmeans = {}
    for k, constrained_labels in tree_labels.items():
        initial_labels = [constrained_labels, kmeans_labels[k]] if k in kmeans_labels else [constrained_labels]
        initial_clusterings = [
            ward[k],
            *(ConstrainedClustering(star, np.r_[labels[0], labels]) for labels in initial_labels),
        ]
        best_kmeans[k] = min(
            (initial.refine_greedily() for initial in initial_clusterings), key=lambda refined: refined.cost
        )
    return {
        method: {k: clusterings[k].labels[1:] for k in tree_labels}
        for method, clusterings in {"kmeans": best_kmeans, "hierarchical": ward}.items()
    }


def count_components(lineage: Lineage, sampled: BoolArray, labels: IntArray) -> tuple[int, int]:
    """Return the number of connected components of the clusters, and of components under the tree constraint.

    The second count merges the components of a cluster whose roots are siblings. `labels` has one entry per sampled
    node. Each unsampled node is assigned the cluster that minimizes the count.
    """
    # Shape (nodes, 2, clusters): both counts of the components completed in a node's subtree, given the node's cluster.
    counts = np.zeros((len(lineage), 2, labels.max() + 1))
    counts[sampled] = np.where(labels[:, None] == np.arange(counts.shape[2]), 0, np.inf)[:, None]
    for node in reversed(range(len(lineage))):
        if children := list(lineage.children[node]):
            child_counts = counts[children]
            connected, constrained = np.minimum(child_counts, child_counts.min(axis=2, keepdims=True) + 1).sum(axis=0)
            counts[node] += (
                connected,
                constrained if len(children) == 1 else _count_sibling_components(child_counts[:, 1]),
            )
    connected, constrained = counts[0].min(axis=1) + 1
    return int(connected), int(constrained)


def _count_sibling_components(child_counts: FloatArray) -> FloatArray:
    """Count the components per cluster of the parent. Siblings in one cluster add 1, or 0 if it is the parent's."""
    min_counts = child_counts.min(axis=1)
    is_optimal = child_counts == min_counts[:, None]
    counts = np.full(child_counts.shape[1], min_counts.sum() + _compute_greedy_cover_size(is_optimal))
    for cluster in np.flatnonzero(is_optimal.any(axis=0)):
        counts[cluster] = min_counts.sum() + _compute_greedy_cover_size(is_optimal[~is_optimal[:, cluster]])
    return counts


def _compute_greedy_cover_size(is_optimal: BoolArray) -> int:
    """Return the size of a greedy set cover of the children (rows) by clusters (columns), required clusters first."""
    is_required = is_optimal[is_optimal.sum(axis=1) == 1].any(axis=0)
    size, uncovered = int(is_required.sum()), is_optimal[~is_optimal[:, is_required].any(axis=1)]
    while len(uncovered):
        size, uncovered = size + 1, uncovered[~uncovered[:, uncovered.sum(axis=0).argmax()]]
    return size
