"""Ward's agglomerative clustering, restricted to merges that satisfy the tree constraint."""

from collections.abc import Collection

import numpy as np

from chromlineage.analyses.tree_cocluster.clustering import ConstrainedClustering
from chromlineage.analyses.tree_cocluster.point_tree import PointTree, compute_squared_norms, compute_ward_costs
from chromlineage.core.lineage import NO_PARENT


def cluster_by_ward_linkage(tree: PointTree, ks: Collection[int]) -> dict[int, ConstrainedClustering]:
    """Return the clustering for each of `ks`, by minimum-cost merges starting from one cluster per sampled node."""
    singletons = _create_singleton_clustering(tree)
    labels, cluster_parents, weights, means = (
        singletons.labels.copy(),
        singletons.cluster_parents.copy(),
        singletons.weights.copy(),
        singletons.means.copy(),
    )
    is_active = np.ones(singletons.k, dtype=bool)

    def find_best_merge(cluster: int) -> tuple[float, int]:
        parent_labels = np.where(cluster_parents == NO_PARENT, -1, labels[cluster_parents])
        is_mergeable = (
            (cluster_parents == cluster_parents[cluster])
            | (parent_labels == cluster)
            | (np.arange(singletons.k) == parent_labels[cluster])
        )
        is_mergeable[cluster] = False
        candidates = np.flatnonzero(is_mergeable & is_active)
        cluster_slice = slice(cluster, cluster + 1)
        costs = compute_ward_costs(
            weights[cluster_slice], means[cluster_slice], weights[candidates], means[candidates]
        )[0]
        return float(costs.min()), int(candidates[costs.argmin()])

    # A merge invalidates the cached costs of adjacent clusters, so each is recomputed lazily when it is the minimum.
    cached_costs = np.full(singletons.k, -1.0)
    clusterings = {singletons.k: singletons}
    for k in range(singletons.k - 1, min(ks) - 1, -1):
        while True:
            cluster = int(cached_costs.argmin())
            cost, neighbor = find_best_merge(cluster)
            cached_costs[cluster] = cost
            if cost <= cached_costs.min():
                break
        pair = [cluster, neighbor]
        means[cluster] = weights[pair] @ means[pair] / weights[pair].sum()
        weights[cluster], cluster_parents[cluster] = weights[pair].sum(), cluster_parents[pair].min()
        labels[labels == neighbor] = cluster
        is_active[neighbor], cached_costs[pair] = False, (-1, np.inf)
        if k in ks:
            clusterings[k] = ConstrainedClustering(tree, labels)
    return {k: clusterings[k] for k in ks}


def _create_singleton_clustering(tree: PointTree) -> ConstrainedClustering:
    """Create one cluster per sampled node. Each unsampled node joins the child nearest to its children's centroid."""
    labels, points = np.arange(len(tree)), tree.points.copy()
    for node in np.flatnonzero(tree.weights == 0)[::-1]:
        children = list(tree.children[node])
        central_child = children[compute_squared_norms(points[children] - points[children].mean(axis=0)).argmin()]
        labels[node], points[node] = labels[central_child], points[central_child]
    return ConstrainedClustering(tree, labels)
