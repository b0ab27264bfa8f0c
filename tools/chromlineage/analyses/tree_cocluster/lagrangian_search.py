"""Exact bottom-up dynamic programming on the Lagrangian relaxation, with a penalty per cluster instead of a fixed k."""

from dataclasses import dataclass, replace

import numpy as np

from chromlineage.analyses.tree_cocluster.candidates import (
    Backpointers,
    ClosedCandidates,
    OpenCandidates,
    select_min_cost_rows,
)
from chromlineage.analyses.tree_cocluster.clustering import ConstrainedClustering
from chromlineage.analyses.tree_cocluster.dominance import DominanceFilter
from chromlineage.analyses.tree_cocluster.point_tree import PointTree, compute_squared_norms, compute_ward_costs
from chromlineage.core.arrays import FloatArray, IntArray

_PAIRS_PER_CHUNK = 1 << 18
_MAX_VALUES = 1 << 24  # per candidate set; this bounds the memory use
_CHAIN_PRUNING_INTERVAL = 16  # along a chain of single-child nodes, candidates are pruned once per this many nodes
_OVERHEAD_VALUES = 50  # per candidate, including temporaries and excluding its mean


@dataclass(frozen=True)
class _OperationCost:
    """The cost of an operation per item, in the units of `WorkBudget`."""

    fixed: float
    per_dimension: float = 0
    per_node: float = 0


_MERGE_TEST_COST = _OperationCost(8, per_dimension=1 / 16)
_PARTITION_TEST_COST = _OperationCost(4)
_PARTITION_STORAGE_COST = _OperationCost(400)
_CANDIDATE_CREATION_COST = _OperationCost(150, per_dimension=8)
_CANDIDATE_PRUNING_COST = _OperationCost(1500, per_dimension=10, per_node=2)


class BudgetExceededError(Exception):
    """The search would exceed its work budget or the memory limit."""


@dataclass
class WorkBudget:
    """Work is computed from array sizes, not from elapsed time, so the result is independent of the machine's speed.

    One unit takes about a nanosecond.
    """

    remaining: float

    def subtract_work(self, work: float) -> None:
        if work > self.remaining:
            raise BudgetExceededError
        self.remaining -= work


class LagrangianSearch:
    """Finds the optimal clustering for every k whose cost + k × `penalty` is within `gap` of the minimum."""

    def __init__(self, tree: PointTree, penalty: float, gap: float, budget: WorkBudget) -> None:
        self.tree, self.penalty, self.gap, self.budget = tree, penalty, gap, budget
        self.backpointers = Backpointers(len(tree))
        self.dimension_count = tree.points.shape[1]

    def find_optima(self) -> list[ConstrainedClustering]:
        subtrees: dict[int, OpenCandidates] = {}
        for node in reversed(range(len(self.tree))):
            children = {child: subtrees.pop(child) for child in self.tree.children[node]}
            subtrees[node] = self._solve_subtree(node, children) if children else self._create_singleton(node)
        return [
            ConstrainedClustering(self.tree, self.backpointers.backtrack_labels(entry))
            for entry in self._close_best_candidates(subtrees[0]).pointers
        ]

    def _solve_subtree(self, node: int, children: dict[int, OpenCandidates]) -> OpenCandidates:
        """Merge each subset of `children` into the cluster of `node`, and close the others in clusters of siblings."""
        open_candidates, closed_candidates = self._enumerate_child_subsets(children)
        if self.tree.weights[node]:
            singleton, rows = self._create_singleton(node), np.arange(len(open_candidates))
            open_candidates = singleton + self._merge_candidates(open_candidates, rows, singleton, np.zeros_like(rows))
        else:  # an unsampled node needs no singleton candidate, since it can join a child's cluster at zero cost
            open_candidates = replace(
                open_candidates, pointers=self.backpointers.add_entries(open_candidates.pointers, node)
            )
        candidates = self._close_remaining_children(
            open_candidates, closed_candidates, full_mask=(1 << len(children)) - 1
        )
        # Along a chain each node adds few candidates, so pruning at every node would cost more than it saves.
        is_in_chain = len(children) == len(self.tree.children[self.tree.parents[node]]) == 1
        if node == 0 or (is_in_chain and node % _CHAIN_PRUNING_INTERVAL):
            return candidates
        return self._prune_candidates(candidates, self._compute_slacks(candidates.costs), [node])

    def _enumerate_child_subsets(self, children: dict[int, OpenCandidates]) -> tuple[OpenCandidates, ClosedCandidates]:
        """Return, for every subset of `children`, the candidates with one open cluster and the best closed ones."""
        # Largest subtrees first: clusters with a large weight are pruned most effectively.
        order = sorted(children, key=lambda child: child - self.tree.subtree_ends[child])
        open_candidates = children[order[0]].replace_mask(1)
        closed_candidates = ClosedCandidates.create_identity() + self._close_best_candidates(open_candidates)
        min_closed_costs = np.array([0, closed_candidates.costs[1:].min()])  # indexed by mask
        for bit_index, node in enumerate(order[1:], start=1):
            child = children[node].replace_mask(1 << bit_index)
            new_candidates = child + self._merge_within_bound(open_candidates, child, min_closed_costs)
            min_closed_costs = np.r_[min_closed_costs, min_closed_costs + child.costs.min() + self.penalty]
            is_within_gap = new_candidates.costs + self.penalty <= min_closed_costs[new_candidates.masks] + self.gap
            closed_candidates += self._extend_partitions(
                self._close_candidates(new_candidates, np.flatnonzero(is_within_gap)),
                closed_candidates,
                min_closed_costs,
            )
            open_candidates += self._prune_candidates(
                new_candidates, min_closed_costs[new_candidates.masks] + self.gap - new_candidates.costs, order
            )
        return open_candidates, closed_candidates

    def _merge_within_bound(
        self, left: OpenCandidates, right: OpenCandidates, min_closed_costs: FloatArray
    ) -> OpenCandidates:
        """Merge the pairs of candidates whose merged cost does not exceed that of closing both sides optimally."""
        self._record_work(_MERGE_TEST_COST, len(left) * len(right))
        left_slacks, right_slacks = min_closed_costs[left.masks] - left.costs, self._compute_slacks(right.costs)
        chunk_size, pairs = max(1, _PAIRS_PER_CHUNK // len(right)), []
        for start in range(0, len(left), chunk_size):
            rows = slice(start, start + chunk_size)
            costs = compute_ward_costs(left.weights[rows], left.means[rows], right.weights, right.means)
            pairs.append(np.flatnonzero(costs <= left_slacks[rows, None] + right_slacks) + start * len(right))
            self._check_memory_limit(len(left) + sum(map(len, pairs)))
        left_rows, right_rows = np.divmod(np.concatenate(pairs), len(right))
        return self._merge_candidates(left, left_rows, right, right_rows)

    def _extend_partitions(
        self, clusters: ClosedCandidates, partitions: ClosedCandidates, min_closed_costs: FloatArray
    ) -> ClosedCandidates:
        """Combine `clusters`, which contain the newest child, with disjoint `partitions`; update `min_closed_costs`."""
        self._record_work(_PARTITION_TEST_COST, len(clusters) * len(partitions))
        chunk_size, pairs = max(1, _PAIRS_PER_CHUNK // len(partitions)), []
        for start in range(0, len(clusters), chunk_size):
            is_disjoint = clusters.masks[start : start + chunk_size, None] & partitions.masks == 0
            cluster_rows, partition_rows = np.divmod(
                np.flatnonzero(is_disjoint) + start * len(partitions), len(partitions)
            )
            masks, costs = (
                clusters.masks[cluster_rows] | partitions.masks[partition_rows],
                clusters.costs[cluster_rows] + partitions.costs[partition_rows],
            )
            np.minimum.at(min_closed_costs, masks, costs)
            pairs.append(np.array([cluster_rows, partition_rows])[:, costs <= min_closed_costs[masks] + self.gap])
            self._record_work(_PARTITION_STORAGE_COST, pairs[-1].shape[1])
        cluster_rows, partition_rows = np.hstack(pairs)
        masks, costs = (
            clusters.masks[cluster_rows] | partitions.masks[partition_rows],
            clusters.costs[cluster_rows] + partitions.costs[partition_rows],
        )
        cluster_counts = clusters.cluster_counts[cluster_rows] + partitions.cluster_counts[partition_rows]
        rows = select_min_cost_rows(masks, cluster_counts, costs)
        rows = rows[costs[rows] <= min_closed_costs[masks[rows]] + self.gap]
        pointers = self.backpointers.add_entries(
            clusters.pointers[cluster_rows[rows]], partitions.pointers[partition_rows[rows]]
        )
        return ClosedCandidates(masks[rows], cluster_counts[rows], costs[rows], pointers)

    def _close_remaining_children(
        self, open_candidates: OpenCandidates, closed_candidates: ClosedCandidates, full_mask: int
    ) -> OpenCandidates:
        """Combine each open candidate with every closed candidate of the complementary set of children."""
        starts, stops = (
            np.searchsorted(closed_candidates.masks, full_mask - open_candidates.masks, side)
            for side in ("left", "right")
        )
        open_rows = np.repeat(np.arange(len(open_candidates)), stops - starts)
        closed_rows = np.arange(len(open_rows)) + (stops - np.cumsum(stops - starts))[open_rows]
        costs = open_candidates.costs[open_rows] + closed_candidates.costs[closed_rows]
        is_within_bound = self._compute_slacks(costs) >= 0
        open_rows, closed_rows = open_rows[is_within_bound], closed_rows[is_within_bound]
        self._record_allocation(len(open_rows))
        cluster_counts = open_candidates.cluster_counts[open_rows] + closed_candidates.cluster_counts[closed_rows]
        pointers = self.backpointers.add_entries(
            open_candidates.pointers[open_rows], closed_candidates.pointers[closed_rows]
        )
        return OpenCandidates(
            np.ones_like(open_rows),
            cluster_counts,
            costs[is_within_bound],
            pointers,
            open_candidates.weights[open_rows],
            open_candidates.means[open_rows],
        )

    def _prune_candidates(self, candidates: OpenCandidates, slacks: FloatArray, roots: list[int]) -> OpenCandidates:
        self._record_work(_CANDIDATE_PRUNING_COST, len(candidates))
        return DominanceFilter(self.tree, roots, self.gap).remove_dominated(candidates, slacks)

    def _compute_slacks(self, costs: FloatArray) -> FloatArray:
        """Return how far each of a subtree's `costs` is below the cost of closing its best candidate, plus `gap`."""
        return costs.min() + self.penalty + self.gap - costs

    def _create_singleton(self, node: int) -> OpenCandidates:
        zero, rows = np.array([0]), slice(node, node + 1)
        return OpenCandidates(
            zero, zero, np.array([0.0]), np.array([node]), self.tree.weights[rows], self.tree.points[rows]
        )

    def _merge_candidates(
        self, left: OpenCandidates, left_rows: IntArray, right: OpenCandidates, right_rows: IntArray
    ) -> OpenCandidates:
        self._record_allocation(len(left_rows))
        first, second = left.select_rows(left_rows), right.select_rows(right_rows)
        weights, means = first.weights + second.weights, second.means
        weight_fractions = second.weights / weights
        means -= first.means
        costs = first.costs + second.costs + first.weights * weight_fractions * compute_squared_norms(means)
        means *= weight_fractions[:, None]
        means += first.means
        pointers = self.backpointers.add_entries(first.pointers, second.pointers)
        return OpenCandidates(
            first.masks | second.masks, first.cluster_counts + second.cluster_counts, costs, pointers, weights, means
        )

    def _close_best_candidates(self, subtree: OpenCandidates) -> ClosedCandidates:
        return self._close_candidates(subtree, np.flatnonzero(subtree.costs <= subtree.costs.min() + self.gap))

    def _close_candidates(self, candidates: OpenCandidates, rows: IntArray) -> ClosedCandidates:
        """Close the open cluster of `rows`, keeping the minimum-cost candidate per mask and cluster count."""
        rows = rows[
            select_min_cost_rows(candidates.masks[rows], candidates.cluster_counts[rows], candidates.costs[rows])
        ]
        pointers = self.backpointers.add_entries(candidates.pointers[rows], Backpointers.CLOSE_CLUSTER)
        return ClosedCandidates(
            candidates.masks[rows], candidates.cluster_counts[rows] + 1, candidates.costs[rows] + self.penalty, pointers
        )

    def _record_allocation(self, candidate_count: int) -> None:
        self._check_memory_limit(candidate_count)
        self._record_work(_CANDIDATE_CREATION_COST, candidate_count)

    def _record_work(self, cost: _OperationCost, item_count: int) -> None:
        self.budget.subtract_work(
            item_count * (cost.fixed + cost.per_dimension * self.dimension_count + cost.per_node * len(self.tree))
        )

    def _check_memory_limit(self, candidate_count: int) -> None:
        if candidate_count * (self.dimension_count + _OVERHEAD_VALUES) > _MAX_VALUES:
            raise BudgetExceededError
