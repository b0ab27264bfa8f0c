"""Dominance pruning of candidates, valid for any extension of their open cluster by the rest of the tree.

If the final mean of that cluster is μ, a candidate contributes `cost + weight × |μ - mean|²`. It is pruned only if
a competitor contributes less for every feasible μ, so no optimal clustering is lost.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chromlineage.analyses.tree_cocluster.candidates import OpenCandidates
from chromlineage.analyses.tree_cocluster.point_tree import (
    COST_TOLERANCE,
    PointTree,
    compute_squared_distances,
    compute_squared_norms,
)
from chromlineage.core.arrays import BoolArray, FloatArray, IntArray

# These trade pruning time against the number of candidates pruned; they do not affect the optimum.
_MAX_COMPETITORS = 64  # competitors are selected from this many lowest-cost candidates
_MIN_CANDIDATES_TO_PRUNE = 8  # smaller candidate sets are not tested for dominance
_MIN_CANDIDATES_TO_SELECT = 12  # if a mask has fewer candidates, their competitor is the one with the lowest cost
_ROWS_PER_CHUNK = 1024
_MIN_DIVISOR = 1e-100


@dataclass(frozen=True)
class DominanceFilter:
    """Prunes candidates whose mask bits correspond to the subtrees of `roots`.

    A competitor with a different cluster count must be better by more than `gap`.
    """

    tree: PointTree
    roots: Sequence[int]
    gap: float

    def remove_dominated(self, candidates: OpenCandidates, slacks: FloatArray) -> OpenCandidates:
        """Return the non-dominated candidates.

        `slacks` is the maximum cost of extending each open cluster; above it, closing the cluster here costs less.
        """
        rows = np.flatnonzero(slacks >= 0)
        if len(rows) < _MIN_CANDIDATES_TO_PRUNE:
            return candidates.select_rows(rows)
        rows = rows[np.lexsort((candidates.costs[rows], candidates.masks[rows]))]
        competitors = self._select_competitors(candidates, rows)
        chunks = [slice(start, start + _ROWS_PER_CHUNK) for start in range(0, len(rows), _ROWS_PER_CHUNK)]
        is_dominated = np.concatenate(
            [self._is_dominated(candidates, rows[chunk], competitors[chunk], slacks) for chunk in chunks]
        )
        return candidates.select_rows(rows[~is_dominated])

    def _select_competitors(self, candidates: OpenCandidates, rows: IntArray) -> IntArray:
        """Select the competitor, among the lowest-cost ones of the same mask, that tolerates the largest shift of μ."""
        masks = candidates.masks[rows]
        starts = np.searchsorted(masks, masks)
        competitors, sizes = rows[starts], np.bincount(starts)
        for start in np.flatnonzero(sizes >= _MIN_CANDIDATES_TO_SELECT):
            mask_slice = slice(start, start + sizes[start])
            mask_rows, min_cost_rows = rows[mask_slice], rows[mask_slice][:_MAX_COMPETITORS]
            distances = (
                compute_squared_distances(candidates.means[mask_rows], candidates.means[min_cost_rows]) + COST_TOLERANCE
            )
            margins = (
                self._compute_cost_margins(candidates, mask_rows[:, None], min_cost_rows)
                / candidates.weights[min_cost_rows]
                - distances
            )
            competitors[mask_slice] = min_cost_rows[(margins / np.sqrt(distances)).argmax(axis=1)]
        return competitors

    def _compute_cost_margins(self, candidates: OpenCandidates, rows: IntArray, competitors: IntArray) -> FloatArray:
        required_margins = np.where(
            candidates.cluster_counts[rows] == candidates.cluster_counts[competitors], COST_TOLERANCE, self.gap
        )
        return candidates.costs[rows] - candidates.costs[competitors] - required_margins

    def _is_dominated(
        self, candidates: OpenCandidates, rows: IntArray, competitors: IntArray, slacks: FloatArray
    ) -> BoolArray:
        """Return whether the competitor's margin at the candidate's mean stays positive for the worst shift of μ."""
        differences = candidates.means[rows] - candidates.means[competitors]
        distances = np.sqrt(compute_squared_norms(differences))
        margins = (
            self._compute_cost_margins(candidates, rows, competitors) - candidates.weights[competitors] * distances**2
        )
        is_dominated: BoolArray = margins > 0
        if is_dominated.any():
            rows, competitors, distances, margins = (
                rows[is_dominated],
                competitors[is_dominated],
                distances[is_dominated],
                margins[is_dominated],
            )
            directions = differences[is_dominated] / np.maximum(distances, _MIN_DIVISOR)[:, None]
            radii, max_projections = self._bound_mean_shift(candidates.select_rows(rows), slacks[rows], directions)
            weighted_distances, weight_excess = (
                candidates.weights[competitors] * distances,
                candidates.weights[rows] - candidates.weights[competitors],
            )
            # A shift δ changes the margin by weight_excess × |δ|² - 2 × weighted_distances × (δ · direction).
            projections = np.minimum(max_projections, weighted_distances / np.maximum(weight_excess, _MIN_DIVISOR))
            is_dominated[is_dominated] = (
                margins
                > 2 * weighted_distances * projections
                - weight_excess * np.where(weight_excess > 0, projections, radii) ** 2
            )
        return is_dominated

    def _bound_mean_shift(
        self, candidates: OpenCandidates, slacks: FloatArray, directions: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        """Return upper bounds on the shift of μ from each mean: on its norm, and on its projection on `directions`."""
        bits = np.zeros(len(self.tree), dtype=np.int64)
        for bit_index, root in enumerate(self.roots):
            bits[root : self.tree.subtree_ends[root]] = 1 << bit_index
        external_nodes = np.flatnonzero((self.tree.weights > 0) & (bits & np.bitwise_and.reduce(candidates.masks) == 0))
        may_join = candidates.masks[:, None] & bits[external_nodes] == 0
        weights, joinable_counts = candidates.weights, may_join.sum(axis=1)
        radii = np.sqrt(slacks * joinable_counts / (weights * (weights + joinable_counts)))

        # Only points with a positive projection shift μ that way, and their sum requires at least sum / max points.
        projections = directions @ self.tree.points[external_nodes].T
        projections -= np.einsum("ij,ij->i", directions, candidates.means)[:, None]
        np.maximum(projections, 0, out=projections)
        projections *= may_join
        projection_sums, max_projections = projections.sum(axis=1), projections.max(axis=1, initial=_MIN_DIVISOR)
        return radii, np.minimum(radii, projection_sums / (weights + projection_sums / max_projections))
