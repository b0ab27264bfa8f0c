"""Heuristic clusterings: the initial solutions of the exact search, and its fallback."""

import math
from collections.abc import Collection, Iterable

import numpy as np

from chromlineage.analyses.tree_cocluster.agglomerate import cluster_by_ward_linkage
from chromlineage.analyses.tree_cocluster.clustering import ConstrainedClustering
from chromlineage.analyses.tree_cocluster.point_tree import COST_TOLERANCE, PointTree
from chromlineage.core.arrays import FloatArray, IntArray

_K_NEIGHBORHOOD_RADIUS = 2  # values of k solved on each side of a requested k, as sources of splits and merges
_MAX_MOVES = 2  # the number of best splits, or merges, evaluated per clustering
_PERTURBATION_ROUNDS = 30
_MAX_RANDOM_SPLITS = 3  # per round
_REFERENCE_TREE_SIZE = (
    20_000  # nodes × dimensions; a larger tree gets fewer rounds, which keeps the work about constant
)


class Incumbents(dict[int, ConstrainedClustering]):
    """The best clustering known for each k."""

    def update_if_better(self, clustering: ConstrainedClustering) -> bool:
        """Store `clustering` if it has the lowest cost so far for its k, and return whether it was stored."""
        is_better = clustering.k not in self or clustering.cost < self[clustering.k].cost - COST_TOLERANCE
        if is_better:
            self[clustering.k] = clustering
        return is_better


def run_local_search(tree: PointTree, ks: Collection[int]) -> Incumbents:
    """Refine the Ward clusterings for `ks` and neighboring values, then propagate improvements between adjacent k."""
    neighborhood_ks = {k + offset for k in ks for offset in range(-_K_NEIGHBORHOOD_RADIUS, _K_NEIGHBORHOOD_RADIUS + 1)}
    initial_clusterings = cluster_by_ward_linkage(tree, {k for k in neighborhood_ks if 1 <= k <= tree.sampled_count})
    incumbents = Incumbents({k: initial.refine_greedily() for k, initial in initial_clusterings.items()})
    propagate_improvements(incumbents, incumbents.keys())
    return incumbents


def propagate_improvements(incumbents: Incumbents, changed_ks: Iterable[int]) -> None:
    """Try the best splits and merges of each changed clustering as solutions for k + 1 and k - 1, until convergence."""
    pending_ks = set(changed_ks)
    while pending_ks:
        pending_ks.remove(k := min(pending_ks))
        source = incumbents[k]
        neighbors: list[ConstrainedClustering] = []
        if k + 1 in incumbents:
            neighbors += map(source.apply_split, _select_best_moves(-source.compute_split_gains()))
        if k - 1 in incumbents:
            neighbors += map(source.apply_merge, _select_best_moves(source.compute_merge_costs()))
        pending_ks.update(
            neighbor.k for neighbor in neighbors if incumbents.update_if_better(neighbor.refine_greedily())
        )


def perturb_incumbents(incumbents: Incumbents, ks: Iterable[int], effort: float, seed: int) -> None:
    """Run an iterated local search: each round applies random splits and as many merges, with greedy refinement."""
    for k in ks:
        rng = np.random.default_rng([seed, k])
        round_count = math.ceil(
            effort * _PERTURBATION_ROUNDS * min(1, _REFERENCE_TREE_SIZE / incumbents[k].tree.points.size)
        )
        max_splits = incumbents[k].tree.sampled_count - k
        for _ in range(round_count if max_splits and k > 1 else 0):
            trial = incumbents[k]
            for _ in range(min(max_splits, int(rng.integers(1, _MAX_RANDOM_SPLITS + 1)))):
                gains = trial.compute_split_gains()
                sampling_weights = np.where(np.isfinite(gains), gains + COST_TOLERANCE, 0)
                trial = trial.apply_split(
                    int(rng.choice(len(sampling_weights), p=sampling_weights / sampling_weights.sum()))
                )
            while trial.k > k:
                trial = trial.refine_greedily()
                trial = trial.apply_merge(int(rng.choice(_select_best_moves(trial.compute_merge_costs()))))
            if incumbents.update_if_better(trial.refine_greedily()):
                propagate_improvements(incumbents, [k])


def _select_best_moves(costs: FloatArray) -> IntArray:
    indices = np.argsort(costs, kind="stable")[:_MAX_MOVES]
    return indices[np.isfinite(costs[indices])]
