"""The solver for the tree-constrained k-means problem, and the choice of the penalties that prove each k optimal."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

from chromlineage.analyses.tree_cocluster.lagrangian_search import BudgetExceededError, LagrangianSearch, WorkBudget
from chromlineage.analyses.tree_cocluster.local_search import (
    Incumbents,
    perturb_incumbents,
    propagate_improvements,
    run_local_search,
)
from chromlineage.analyses.tree_cocluster.numbering import align_labels_across_k
from chromlineage.analyses.tree_cocluster.point_tree import COST_TOLERANCE, PointTree, reduce_tree
from chromlineage.core.arrays import BoolArray, FloatArray, IntArray
from chromlineage.core.lineage import Lineage

# The work budget of the exact search, in units of about a nanosecond: a few seconds for the default values of k.
_BASE_WORK = 3e9
_WORK_PER_K = 3e8
MAX_CHILDREN = 16  # the search visits every subset of a node's children
_GAP_MARGIN = 100 * COST_TOLERANCE


@dataclass(frozen=True, eq=False)
class ClusteringSolution:
    """A label from 0 to k - 1 per node of the lineage, and whether the clustering is proven optimal."""

    labels: IntArray
    is_optimal: bool


def cluster_tree(
    lineage: Lineage, sampled: BoolArray, vectors: FloatArray, ks: Collection[int], *, effort: float = 1, seed: int = 0
) -> dict[int, ClusteringSolution]:
    """Minimize the k-means cost under the tree constraint, for each of `ks` (at most the number of sampled nodes).

    `sampled` is a mask over the nodes, and `vectors` has a row per sampled node, in the lineage's order. `effort`
    scales the work of both the exact search and its fallback; at 0, only the initial local search runs.
    """
    retained_nodes, parents, representatives = reduce_tree(lineage, sampled)
    tree = PointTree.from_vectors(parents, sampled[retained_nodes], vectors)
    incumbents = run_local_search(tree, ks)
    proven_ks = verify_optimality(tree, incumbents, ks, effort * (_BASE_WORK + _WORK_PER_K * len(ks)))
    perturb_incumbents(incumbents, sorted(set(ks) - proven_ks), effort, seed)
    label_mappings = align_labels_across_k({k: incumbents[k].labels[sampled[retained_nodes]] for k in ks})
    return {k: ClusteringSolution(label_mappings[k][incumbents[k].labels[representatives]], k in proven_ks) for k in ks}


def verify_optimality(tree: PointTree, incumbents: Incumbents, ks: Collection[int], remaining_work: float) -> set[int]:
    """Improve `incumbents` in place, and return the values of k for which they are proven optimal.

    A search finds the optimum of every k whose penalized cost is within the gap of the minimum. An incumbent that is
    still within the gap afterwards is therefore optimal. So each search either proves its target values of k, or
    finds a better clustering, which changes the next penalty.
    """
    proven_ks = {k for k in ks if k == 1 or incumbents[k].cost <= COST_TOLERANCE}
    pending_ks = set(ks) - proven_ks if remaining_work and max(map(len, tree.children)) <= MAX_CHILDREN else set()
    while pending_ks:
        penalty, gap, target_ks = _plan_next_search(incumbents, pending_ks)
        # A search that exceeds its budget must leave some work for the other values of k.
        budget = WorkBudget(allocated_work := remaining_work if target_ks == pending_ks else remaining_work / 2)
        try:
            optima = LagrangianSearch(tree, penalty, gap, budget).find_optima()
        except BudgetExceededError:
            pending_ks -= target_ks
        else:
            propagate_improvements(
                incumbents, [clustering.k for clustering in optima if incumbents.update_if_better(clustering)]
            )
            cost_bound = min(clustering.cost + penalty * clustering.k for clustering in optima) + gap
            proven_ks |= {
                k for k in ks if incumbents[k].cost + penalty * k <= cost_bound or incumbents[k].cost <= COST_TOLERANCE
            }
            pending_ks -= proven_ks
        remaining_work -= allocated_work - budget.remaining
    return proven_ks


def _plan_next_search(incumbents: Incumbents, pending_ks: set[int]) -> tuple[float, float, set[int]]:
    """Return the penalty, gap and target k for one hull edge: its negated slope, and the targets' height above it."""
    start_k, end_k = next(edge for edge in pairwise(_compute_lower_hull(incumbents)) if edge[1] > min(pending_ks))
    penalty = max(incumbents[start_k].cost - incumbents[end_k].cost, 0) / (end_k - start_k)
    target_ks = {k for k in pending_ks if start_k <= k <= end_k}
    height = max(incumbents[k].cost - incumbents[start_k].cost + penalty * (k - start_k) for k in target_ks)
    return penalty, max(height, 0) + _GAP_MARGIN, target_ks


def _compute_lower_hull(incumbents: Incumbents) -> list[int]:
    """Return the values of k at the vertices of the lower convex hull of the (k, cost) points."""

    def compute_slope(start_k: int, end_k: int) -> float:
        return (incumbents[end_k].cost - incumbents[start_k].cost) / (end_k - start_k)

    vertices: list[int] = []
    for k in sorted(incumbents):
        while len(vertices) > 1 and compute_slope(vertices[-2], vertices[-1]) >= compute_slope(vertices[-1], k):
            vertices.pop()
        vertices.append(k)
    return vertices
