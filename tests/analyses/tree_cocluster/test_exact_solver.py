"""The solver, tested against brute-force enumeration of the clusterings that the paper defines."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chromlineage.analyses.tree_cocluster import dominance, lagrangian_search
from chromlineage.analyses.tree_cocluster.baselines import count_components
from chromlineage.analyses.tree_cocluster.lagrangian_search import LagrangianSearch, WorkBudget
from chromlineage.analyses.tree_cocluster.local_search import Incumbents, run_local_search
from chromlineage.analyses.tree_cocluster.point_tree import PointTree
from chromlineage.analyses.tree_cocluster.solve import cluster_tree
from chromlineage.core.lineage import Lineage


def build_lineage(parents):
    return Lineage.from_edges((f"n{parent}", f"n{child}") for child, parent in enumerate(parents, 1))


def generate_random_lineage(node_count, rng):
    return build_lineage(
        [rng.integers(max(0, node - rng.choice([1, 3, node_count])), node) for node in range(1, node_count)]
    )


def enumerate_clusterings(lineage):
    """Enumerate all labelings in which each node joins its parent's cluster, an earlier sibling's, or a new one."""
    clusterings = [(0,)]
    for node in range(1, len(lineage)):
        parent = lineage.parents[node]
        related = [parent, *(sibling for sibling in lineage.children[parent] if sibling < node)]
        clusterings = [
            (*labels, label)
            for labels in clusterings
            for label in {max(labels) + 1, *(labels[relative] for relative in related)}
        ]
    return np.array(clusterings)


def is_tree_constrained(lineage, labels):
    roots = [node for node, parent in enumerate(lineage.parents) if node == 0 or labels[parent] != labels[node]]
    return len({(labels[root], lineage.parents[root]) for root in roots}) == len(set(labels))


def compute_costs_and_ks(labels, vectors):
    costs, ks = np.full(len(labels), (vectors**2).sum()), np.zeros(len(labels), dtype=int)
    for label in range(labels.max() + 1):
        members = labels == label
        costs -= ((members @ vectors) ** 2).sum(axis=1) / np.maximum(members.sum(axis=1), 1)
        ks += members.any(axis=1)
    return costs, ks


def compute_min_costs(lineage, sampled, vectors):
    costs, ks = compute_costs_and_ks(enumerate_clusterings(lineage)[:, sampled], vectors)
    return {int(k): costs[ks == k].min() for k in np.unique(ks)}


def assert_optimal(lineage, sampled, vectors, ks=None):
    min_costs = compute_min_costs(lineage, sampled, vectors)
    for k, solution in cluster_tree(lineage, sampled, vectors, ks or list(min_costs)).items():
        (cost,), (cluster_count,) = compute_costs_and_ks(solution.labels[None, sampled], vectors)
        assert solution.is_optimal and is_tree_constrained(lineage, solution.labels)
        assert cluster_count == k and set(solution.labels) == set(range(k))
        assert cost == pytest.approx(min_costs[k], abs=1e-9)


@pytest.fixture
def eager_pruning(monkeypatch):
    """Lower the thresholds so that small trees exercise the pruning and chunking of large ones."""
    for name, value in {"_MIN_CANDIDATES_TO_PRUNE": 2, "_MIN_CANDIDATES_TO_SELECT": 2, "_ROWS_PER_CHUNK": 50}.items():
        monkeypatch.setattr(dominance, name, value)
    monkeypatch.setattr(lagrangian_search, "_CHAIN_PRUNING_INTERVAL", 1)
    monkeypatch.setattr(lagrangian_search, "_PAIRS_PER_CHUNK", 50)


def test_enumeration_matches_the_tree_constraint_definition():
    lineage = build_lineage([0, 0, 0, 1, 1])
    canonical_labelings = (
        labels
        for labels in product(range(6), repeat=6)
        if all(label <= max(labels[:index], default=-1) + 1 for index, label in enumerate(labels))
    )
    expected = {labels for labels in canonical_labelings if is_tree_constrained(lineage, labels)}
    assert set(map(tuple, enumerate_clusterings(lineage))) == expected


@st.composite
def generate_small_problem(draw):
    node_count = draw(st.integers(2, 9))
    lineage = build_lineage([draw(st.integers(0, node)) for node in range(node_count - 1)])
    sampled = np.array(draw(st.lists(st.booleans(), min_size=node_count, max_size=node_count).filter(any)))
    vector = st.lists(st.integers(0, 2), min_size=2, max_size=2)  # few distinct values, so that ties are frequent
    return lineage, sampled, np.array([draw(vector) for _ in range(sampled.sum())], dtype=float)


@settings(max_examples=100)
@given(generate_small_problem())
def test_every_k_is_optimal_with_ties_and_unsampled_nodes(problem):
    assert_optimal(*problem)


@pytest.mark.parametrize("seed", range(40))
def test_solutions_on_random_trees_are_optimal(seed, eager_pruning):
    rng = np.random.default_rng(seed)
    lineage = generate_random_lineage(12, rng)
    sampled = rng.permutation(12) < rng.integers(6, 13)
    vectors = rng.normal(size=(sampled.sum(), rng.choice([1, 2, 5, 30])))
    assert_optimal(lineage, sampled, vectors, [int(rng.integers(2, 6))] if seed % 2 else None)


@pytest.mark.parametrize("seed", range(60))
def test_lagrangian_search_finds_every_optimum_within_its_gap(seed, eager_pruning):
    """Test the search directly: local search is usually optimal on small trees, and would mask excessive pruning."""
    rng = np.random.default_rng(seed)
    lineage = generate_random_lineage(12, rng)
    sampled = np.array([len(children) < 2 or rng.random() < 0.6 for children in lineage.children])
    vectors = rng.normal(size=(sampled.sum(), rng.choice([1, 2, 5, 30]))).round(rng.choice([0, 3]))
    tree = PointTree.from_vectors(lineage.parents, sampled, vectors)
    min_costs = compute_min_costs(lineage, sampled, tree.points[sampled])
    for penalty, gap in product([0.013, 0.071, 0.17], [1e-10, 0.029]):
        cost_bound = min(cost + penalty * k for k, cost in min_costs.items()) + gap
        actual_costs = {
            clustering.k: clustering.cost
            for clustering in LagrangianSearch(tree, penalty, gap, WorkBudget(1e12)).find_optima()
        }
        assert actual_costs == pytest.approx(
            {k: cost for k, cost in min_costs.items() if cost + penalty * k <= cost_bound}, abs=1e-11
        )


def test_k_above_the_convex_hull_is_solved_optimally():
    """With a block in the middle of a chain, one cut barely reduces the cost and two cuts remove nearly all of it."""
    vectors = np.array([[0.0], [0.1], [0], [5], [5.2], [5], [0], [0.3]])
    assert_optimal(build_lineage(range(7)), np.ones(8, dtype=bool), vectors)


def test_a_long_chain_matches_segmentation_by_dynamic_programming():
    node_count = 150
    vectors = np.random.default_rng(0).normal(size=(node_count, 3)).cumsum(axis=0)
    sums = np.vstack([np.zeros(3), vectors.cumsum(axis=0)])
    lengths = np.arange(node_count + 1) - np.arange(node_count + 1)[:, None]
    scores = np.where(lengths > 0, ((sums - sums[:, None]) ** 2).sum(axis=2) / np.maximum(lengths, 1), -np.inf)
    best_scores = scores[0]
    for solution in cluster_tree(
        build_lineage(range(node_count - 1)), np.ones(node_count, dtype=bool), vectors, range(2, 9)
    ).values():
        best_scores = (best_scores[:, None] + scores).max(axis=0)
        assert solution.is_optimal
        assert compute_costs_and_ks(solution.labels[None], vectors)[0] == pytest.approx(
            (vectors**2).sum() - best_scores[-1]
        )


@pytest.mark.parametrize("effort", [0, 1e-9])
def test_negligible_budget_gives_feasible_clusters_not_marked_optimal(effort):
    rng = np.random.default_rng(1)
    lineage, sampled = generate_random_lineage(60, rng), rng.permutation(60) < 45
    for k, solution in cluster_tree(lineage, sampled, rng.normal(size=(45, 4)), range(2, 13), effort=effort).items():
        assert not solution.is_optimal and is_tree_constrained(lineage, solution.labels)
        assert len(set(solution.labels[sampled])) == k


def test_star_exceeding_max_children_recovers_simulated_clusters():
    rng = np.random.default_rng(2)
    true_labels = rng.integers(5, size=201)
    vectors = np.eye(5)[true_labels] + rng.normal(0, 0.1, (201, 5))
    solution = cluster_tree(build_lineage([0] * 200), np.ones(201, dtype=bool), vectors, [5])[5]
    assert not solution.is_optimal
    assert len(set(zip(solution.labels, true_labels, strict=True))) == 5


def test_a_worse_clustering_never_replaces_a_better_one():
    tree = PointTree.from_star_topology(np.array([[0.0], [1], [10], [11]]))
    incumbents = Incumbents(run_local_search(tree, [2]))
    worse = incumbents[1].apply_split(1)
    assert not incumbents.update_if_better(worse) and incumbents[2].cost < worse.cost


@pytest.mark.parametrize("seed", range(30))
def test_component_counts_are_minimal_over_all_labels_of_unsampled_nodes(seed):
    rng = np.random.default_rng(seed)
    lineage, sampled = generate_random_lineage(12, rng), rng.permutation(12) < rng.integers(8, 13)
    labels, counts = rng.integers(3, size=12), []
    for unsampled_labels in product(range(3), repeat=(~sampled).sum()):
        labels[~sampled] = unsampled_labels
        roots = [node for node, parent in enumerate(lineage.parents) if node == 0 or labels[parent] != labels[node]]
        counts.append((len(roots), len({(labels[root], lineage.parents[root]) for root in roots})))
    assert count_components(lineage, sampled, labels[sampled]) == tuple(np.min(counts, axis=0))
