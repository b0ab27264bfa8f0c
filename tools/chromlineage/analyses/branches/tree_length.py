"""The balanced length of a tree from the distances between its samples, and the effect of swaps and moves on it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from chromlineage.core.arrays import FloatArray, IntArray
from chromlineage.core.lineage import NO_COLUMN
from chromlineage.core.reduced_tree import ReducedTree

_EPSILON = 1e-9


@dataclass(frozen=True, eq=False)
class TreeSplits:
    """The bipartition of the samples at each edge. A sample on an internal node gets an additional pendant edge.

    `child_weights` and `parent_weights` (edges × samples) weight the samples on each side of an edge by the
    probability that a non-backtracking random walk from the edge ends at them. `endpoints` holds each edge's child and
    parent node in the reduced tree, and `pendant_edges` each sample's edge index.
    Samples are in the order of the reduced tree's sampled nodes, here and in every distance matrix.
    """

    child_weights: FloatArray
    parent_weights: FloatArray
    endpoints: IntArray
    pendant_edges: IntArray

    @classmethod
    def from_reduced_tree(cls, reduced_tree: ReducedTree) -> Self:
        node_count, parents, sampled = len(reduced_tree), reduced_tree.parents, reduced_tree.sampled_nodes
        indicator = np.zeros((node_count, len(sampled)))
        indicator[sampled, np.arange(len(sampled))] = 1
        exit_counts = reduced_tree.degrees + (reduced_tree.columns != NO_COLUMN) - 1
        weight_sums, subtree_weights, complement_weights = (
            indicator.copy(),
            np.zeros_like(indicator),
            np.zeros_like(indicator),
        )
        for node in range(node_count - 1, 0, -1):
            subtree_weights[node] = weight_sums[node] / exit_counts[node]
            weight_sums[parents[node]] += subtree_weights[node]
        for node in range(1, node_count):
            complement_weights[node] = (
                (weight_sums[parents[node]] - subtree_weights[node]) / exit_counts[parents[node]]
            ).clip(min=0)
            weight_sums[node] += complement_weights[node]
        is_internal = reduced_tree.degrees[sampled] > 1
        internal_nodes = sampled[is_internal]
        child_weights = np.r_[subtree_weights[1:], indicator[internal_nodes]]
        parent_weights = np.r_[
            complement_weights[1:],
            (weight_sums[internal_nodes] - indicator[internal_nodes]) / exit_counts[internal_nodes, None],
        ]
        endpoints = np.c_[np.r_[1:node_count, internal_nodes], np.r_[parents[1:], internal_nodes]]
        pendant_edges = np.where(is_internal, node_count - 2 + np.cumsum(is_internal), (sampled - 1).clip(min=0))
        return cls(child_weights, parent_weights, endpoints, pendant_edges)

    def compute_pair_weights(self) -> FloatArray:
        """Return the probability that a random walk from one sample ends at another. Symmetric; rows sum to 1."""
        weights: FloatArray = self.child_weights[self.pendant_edges] + self.parent_weights[self.pendant_edges]
        np.fill_diagonal(weights, 0)
        return weights

    def compute_insertion_costs(self, distance_matrix: FloatArray, query_distances: FloatArray) -> FloatArray:
        """Return the distance of each query to each edge (edges × queries). `query_distances` is samples × queries."""
        split_distances = ((self.child_weights @ distance_matrix) * self.parent_weights).sum(axis=1, keepdims=True)
        costs: FloatArray = ((self.child_weights + self.parent_weights) @ query_distances - split_distances) / 2
        return costs

    def compute_move_costs(self, distance_matrix: FloatArray) -> FloatArray:
        """Return each sample's insertion costs after its removal (edges × samples); infinite on its pendant edge."""
        child_distances, parent_distances = self.child_weights @ distance_matrix, self.parent_weights @ distance_matrix
        split_distances = (child_distances * self.parent_weights).sum(axis=1, keepdims=True)
        split_distances = (
            split_distances - self.child_weights * parent_distances - self.parent_weights * child_distances
        )
        child_totals, parent_totals = (
            (1 - self.child_weights).clip(min=_EPSILON),
            (1 - self.parent_weights).clip(min=_EPSILON),
        )
        costs: FloatArray = (
            child_distances / child_totals
            + parent_distances / parent_totals
            - split_distances / (child_totals * parent_totals)
        ) / 2
        costs[self.pendant_edges, np.arange(len(distance_matrix))] = np.inf
        return costs


def compute_tree_length(pair_weights: FloatArray, distance_matrix: FloatArray) -> float:
    """Return the total edge length: half the sum of each sample's weighted mean distance to the other samples."""
    return float(np.vdot(pair_weights, distance_matrix)) / 2


def compute_swap_reductions(pair_weights: FloatArray, distance_matrix: FloatArray) -> FloatArray:
    """Return the reduction in tree length from swapping each pair of samples (samples × samples)."""
    position_costs = pair_weights @ distance_matrix
    current_costs = np.diag(position_costs)
    reductions: FloatArray = (
        current_costs + current_costs[:, None] - position_costs - position_costs.T - 2 * pair_weights * distance_matrix
    )
    return reductions
