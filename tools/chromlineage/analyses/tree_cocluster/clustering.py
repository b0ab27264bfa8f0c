"""A clustering that satisfies the tree constraint, and the local search moves that preserve the constraint."""

from functools import cached_property

import numpy as np

from chromlineage.analyses.tree_cocluster.point_tree import (
    COST_TOLERANCE,
    PointTree,
    compute_squared_norms,
    compute_ward_costs,
)
from chromlineage.core.arrays import BoolArray, FloatArray, IntArray
from chromlineage.core.lineage import NO_PARENT


class ConstrainedClustering:
    """A label from 0 to k - 1 per node. Every cluster contains a sampled node.

    The tree constraint requires the roots of a cluster's connected components to have a common parent, which
    `cluster_parents` holds. A node's *segment* is the intersection of its cluster with its subtree.
    """

    def __init__(self, tree: PointTree, labels: IntArray) -> None:
        self.tree = tree
        _, self.first_nodes, self.labels = np.unique(labels, return_index=True, return_inverse=True)
        self.k = len(self.first_nodes)
        self.cluster_parents = tree.parents[self.first_nodes]
        self.weights: FloatArray = np.bincount(self.labels, tree.weights).astype(float)
        self._node_order = np.argsort(self.labels, kind="stable")
        starts = np.searchsorted(self.labels[self._node_order], np.arange(self.k))
        self.means = np.add.reduceat(tree.points[self._node_order], starts) / self.weights[:, None]
        self.cost = float(tree.squared_norms.sum() - self.weights @ compute_squared_norms(self.means))

    def compute_split_gains(self) -> FloatArray:
        """Return the cost reduction from splitting off each node's segment, then each segment excluding its node."""
        weights, sums = self._sum_segments()
        subsets = [(weights, sums), (weights - self.tree.weights, sums - self.tree.points)]
        return np.concatenate([self._compute_removal_gains(*subset) for subset in subsets])

    def apply_split(self, split_index: int) -> ConstrainedClustering:
        """Apply the split at `split_index` in the result of `compute_split_gains`."""
        excludes_node, node = divmod(split_index, len(self.tree))
        is_moved = self._get_segment_mask(node)
        is_moved[node] = not excludes_node
        return self._relabel_nodes(is_moved, self.k)

    def compute_merge_costs(self) -> FloatArray:
        """Return the flattened k × k matrix of merge costs, infinite where a merge violates the tree constraint."""
        is_allowed = np.triu(self.cluster_parents[:, None] == self.cluster_parents, 1)
        non_root_clusters = np.flatnonzero(self.cluster_parents != NO_PARENT)
        is_allowed[non_root_clusters, self.labels[self.cluster_parents[non_root_clusters]]] = True
        return np.where(
            is_allowed, compute_ward_costs(self.weights, self.means, self.weights, self.means), np.inf
        ).ravel()

    def apply_merge(self, merge_index: int) -> ConstrainedClustering:
        """Apply the merge at `merge_index` in the result of `compute_merge_costs`."""
        source, target = divmod(merge_index, self.k)
        return self._relabel_nodes(self.labels == source, target)

    def refine_greedily(self) -> ConstrainedClustering:
        """Return the local optimum reached by repeatedly moving the best segment or node to another cluster."""
        current = self
        while improved := current._apply_best_move():
            current = improved
        return current

    def _apply_best_move(self) -> ConstrainedClustering | None:
        tree, nodes = self.tree, np.arange(len(self.tree))
        is_root = (tree.parents == NO_PARENT) | (self.labels[tree.parents] != self.labels)
        is_only_root = is_root & (np.bincount(self.labels, is_root) == 1)[self.labels]
        # A segment may move to its parent's cluster, a sibling's cluster, or a cluster rooted at its node's children.
        # A cluster's only root may move only to the last type, without its segment; its children become sibling roots.
        is_cluster_parent = self.cluster_parents == nodes[:, None]
        is_allowed = is_cluster_parent | (~is_only_root[:, None] & (self.cluster_parents == tree.parents[:, None]))
        movable = np.flatnonzero(~is_only_root)
        is_allowed[movable, self.labels[tree.parents[movable]]] = True
        is_allowed[nodes, self.labels] = False

        weights, sums = self._sum_segments()
        weights[is_only_root], sums[is_only_root] = tree.weights[is_only_root], tree.points[is_only_root]
        divisors = np.maximum(weights, 1)
        insertion_costs = compute_ward_costs(divisors, sums / divisors[:, None], self.weights, self.means)
        gains = np.where(is_allowed, self._compute_removal_gains(weights, sums)[:, None] - insertion_costs, -np.inf)
        node, target = divmod(int(gains.argmax()), self.k)
        if gains[node, target] <= COST_TOLERANCE:
            return None
        if (batch_result := self._apply_leaf_moves(gains)) and batch_result.cost < self.cost - gains[
            node, target
        ] - COST_TOLERANCE:
            return batch_result
        return self._relabel_nodes(nodes == node if is_only_root[node] else self._get_segment_mask(node), target)

    def _apply_leaf_moves(self, gains: FloatArray) -> ConstrainedClustering | None:
        """Apply all improving leaf moves at once. Their feasibility is independent, so high-degree nodes save steps."""
        is_moved = (self.tree.subtree_ends == np.arange(len(self.tree)) + 1) & (gains.max(axis=1) > COST_TOLERANCE)
        labels = np.where(is_moved, gains.argmax(axis=1), self.labels)
        if is_moved.sum() < 2 or not np.bincount(labels, self.tree.weights, self.k).all():
            return None
        return ConstrainedClustering(self.tree, labels)

    @cached_property
    def _segment_bounds(self) -> tuple[IntArray, IntArray]:
        """The start and stop of each segment in `_node_order` (by cluster, then preorder), where it is contiguous."""
        offsets = self.labels * len(self.tree)
        keys = offsets + np.arange(len(self.tree))
        return np.searchsorted(keys[self._node_order], keys), np.searchsorted(
            keys[self._node_order], offsets + self.tree.subtree_ends
        )

    def _sum_segments(self) -> tuple[FloatArray, FloatArray]:
        starts, stops = self._segment_bounds
        prefix_sums = np.zeros((len(self.tree) + 1, self.means.shape[1] + 1))
        prefix_sums[1:, 0], prefix_sums[1:, 1:] = (
            self.tree.weights[self._node_order],
            self.tree.points[self._node_order],
        )
        np.cumsum(prefix_sums, axis=0, out=prefix_sums)
        totals = prefix_sums[stops] - prefix_sums[starts]
        return totals[:, 0], totals[:, 1:]

    def _get_segment_mask(self, node: int) -> BoolArray:
        members: BoolArray = self.labels == self.labels[node]
        members[:node] = members[self.tree.subtree_ends[node] :] = False
        return members

    def _compute_removal_gains(self, weights: FloatArray, sums: FloatArray) -> FloatArray:
        """Return the cost reduction from removing one subset per node from its cluster; -inf if a side is empty."""
        cluster_weights = self.weights[self.labels]
        weight_products = weights * (cluster_weights - weights)
        gains = (
            compute_squared_norms(sums - weights[:, None] * self.means[self.labels])
            * cluster_weights
            / np.maximum(weight_products, 1)
        )
        return np.where(weight_products > 0, gains, -np.inf)

    def _relabel_nodes(self, node_mask: BoolArray, label: int) -> ConstrainedClustering:
        return ConstrainedClustering(self.tree, np.where(node_mask, label, self.labels))
