"""The co-clustering error as a k-means cost: one point per cell type, on a tree."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from chromlineage.core.arrays import BoolArray, FloatArray, IntArray
from chromlineage.core.lineage import NO_PARENT, Lineage

# Costs are normalized by the cost at k = 1, so one absolute tolerance separates improvements from rounding error.
COST_TOLERANCE = 1e-12


@dataclass(frozen=True, eq=False)
class PointTree:
    """Nodes in depth-first order. A sampled node has weight 1; any other has weight 0 and a zero point."""

    parents: IntArray
    weights: FloatArray
    points: FloatArray

    @classmethod
    def from_vectors(cls, parents: IntArray, sampled: BoolArray, vectors: FloatArray) -> Self:
        """Center and scale `vectors`, one per sampled node, and reduce them by QR to at most one dimension each."""
        centered = vectors - vectors[0]  # identical vectors then cancel exactly
        centered -= centered.mean(axis=0)
        if centered.shape[1] > len(centered):
            centered = np.asarray(np.linalg.qr(centered.T, mode="r")).T
        points = np.zeros((len(parents), centered.shape[1]))
        points[sampled] = centered / (np.linalg.norm(centered) or 1)
        return cls(parents, sampled.astype(float), points)

    @classmethod
    def from_star_topology(cls, vectors: FloatArray) -> Self:
        """Make `vectors` the leaves of an unsampled root (node 0), so that no clustering violates the constraint."""
        nodes = np.arange(len(vectors) + 1)
        return cls.from_vectors(np.where(nodes > 0, 0, NO_PARENT), nodes > 0, vectors)

    def __len__(self) -> int:
        return len(self.parents)

    @cached_property
    def sampled_count(self) -> int:
        return int(self.weights.sum())

    @cached_property
    def squared_norms(self) -> FloatArray:
        return compute_squared_norms(self.points)

    @cached_property
    def children(self) -> tuple[tuple[int, ...], ...]:
        return Lineage(("",) * len(self), self.parents).children

    @cached_property
    def subtree_ends(self) -> IntArray:
        """The subtree of node v is `range(v, subtree_ends[v])`."""
        subtree_ends = np.arange(len(self)) + 1
        for node in range(len(self) - 1, 0, -1):
            subtree_ends[self.parents[node]] = max(subtree_ends[self.parents[node]], subtree_ends[node])
        return subtree_ends


def compute_squared_norms(rows: FloatArray) -> FloatArray:
    return np.einsum("ij,ij->i", rows, rows)


def compute_squared_distances(rows: FloatArray, others: FloatArray) -> FloatArray:
    distances: FloatArray = compute_squared_norms(rows)[:, None] + compute_squared_norms(others) - 2 * (rows @ others.T)
    return np.maximum(distances, 0, out=distances)


def compute_ward_costs(
    weights: FloatArray, means: FloatArray, other_weights: FloatArray, other_means: FloatArray
) -> FloatArray:
    """Return the increase in the sum of squares from merging each cluster with each other cluster (Ward's cost)."""
    costs = compute_squared_distances(means, other_means)
    costs /= 1 / weights[:, None] + 1 / other_weights
    return costs


def reduce_tree(lineage: Lineage, sampled: BoolArray) -> tuple[IntArray, IntArray, IntArray]:
    """Remove the unsampled nodes with fewer than two sampled child subtrees, which enable no additional clusterings.

    Return the retained nodes, their parents in the reduced tree, and each lineage node's representative, whose
    cluster it takes: its nearest retained descendant (or itself), or else its parent's representative.
    """
    representatives = np.full(len(lineage), -1)
    for node in reversed(range(len(lineage))):
        child_representatives = [
            representatives[child] for child in lineage.children[node] if representatives[child] >= 0
        ]
        if sampled[node] or child_representatives:
            representatives[node] = (
                node if sampled[node] or len(child_representatives) > 1 else child_representatives[0]
            )
    retained_nodes = np.flatnonzero(representatives == np.arange(len(lineage)))
    parents = np.full(len(lineage), NO_PARENT)
    for node, parent in enumerate(lineage.parents[1:], start=1):
        if representatives[node] < 0:
            representatives[node] = representatives[parent]
        elif representatives[node] != representatives[parent]:
            parents[representatives[node]] = np.searchsorted(retained_nodes, parent)
    return retained_nodes, parents[retained_nodes], np.searchsorted(retained_nodes, representatives)
