"""The numerical kernels of `branches` and `infer-tree`, against brute force and reference libraries."""

from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chromlineage import Lineage
from chromlineage.analyses.branches.ancestors import impute_by_parsimony
from chromlineage.analyses.branches.belief_propagation import propagate_beliefs
from chromlineage.analyses.branches.tree_length import TreeSplits, compute_swap_reductions, compute_tree_length
from chromlineage.analyses.infer_tree.mixture import TreeMixture, compute_association, count_cooccurrences
from chromlineage.analyses.infer_tree.spanning_tree import find_maximum_spanning_tree
from chromlineage.core.reduced_tree import ReducedTree
from chromlineage.simulation.atlas import generate_random_lineage
from chromlineage.stats.similarity import compute_correlations, compute_partial_correlations, count_shared_open_loci

SEEDS = st.integers(0, 10_000)


def make_partially_sampled_tree(rng, node_count, min_sampled=2):
    lineage = generate_random_lineage(node_count, rng)
    return ReducedTree.from_lineage(
        lineage, rng.choice(lineage.names, rng.integers(min_sampled, node_count + 1), replace=False).tolist()
    )


def simulate_additive_distances(reduced_tree, rng):
    """Return the path distances between samples under random edge lengths (pendant edges too), and the tree length."""
    graph = nx.Graph()
    for node in range(1, len(reduced_tree)):
        graph.add_edge(node, reduced_tree.parents[node], weight=rng.random())
    pendant_lengths = rng.random(len(reduced_tree.sampled_nodes))
    node_distances = nx.floyd_warshall_numpy(graph, range(len(reduced_tree)))[
        np.ix_(reduced_tree.sampled_nodes, reduced_tree.sampled_nodes)
    ]
    return (node_distances + pendant_lengths + pendant_lengths[:, None]) * (
        1 - np.eye(len(pendant_lengths))
    ), graph.size("weight") + pendant_lengths.sum()


@given(SEEDS)
def test_posterior_equals_brute_force_marginalization(seed):
    rng = np.random.default_rng(seed)
    reduced_tree = make_partially_sampled_tree(rng, 6)
    gain_probability, loss_probability = rng.uniform(0.01, 0.4, (2, len(reduced_tree)))
    log_odds = rng.normal(0, 3, len(reduced_tree))

    states = np.array(list(product([False, True], repeat=len(reduced_tree))))
    is_parent_open = np.c_[np.zeros(len(states), bool), states[:, reduced_tree.parents[1:]]]
    open_probability = np.where(is_parent_open, 1 - loss_probability, gain_probability)
    joint = np.where(states, open_probability * np.exp(log_odds), 1 - open_probability).prod(axis=1)

    propagate_beliefs(reduced_tree, gain_probability, loss_probability, posterior := log_odds[:, None].copy())
    assert posterior[:, 0] == pytest.approx(joint @ states / joint.sum())


@given(SEEDS)
def test_reduced_tree_preserves_paths_between_samples(seed):
    reduced_tree = make_partially_sampled_tree(np.random.default_rng(seed), 14)
    graph = nx.Graph([(node, reduced_tree.lineage.parents[node]) for node in range(1, 14)])
    path_nodes = {
        node
        for a, b in combinations(reduced_tree.nodes[reduced_tree.sampled_nodes], 2)
        for node in nx.shortest_path(graph, a, b)
    }
    assert sorted([*reduced_tree.nodes, *(node for chain in reduced_tree.collapsed_nodes for node in chain)]) == sorted(
        path_nodes
    )
    for node in range(1, len(reduced_tree)):
        endpoints = reduced_tree.nodes[reduced_tree.parents[node]], reduced_tree.nodes[node]
        assert reduced_tree.collapsed_nodes[node] == tuple(nx.shortest_path(graph, *endpoints)[1:-1])
        assert reduced_tree.parents[node] < node
    assert (np.delete(reduced_tree.degrees, reduced_tree.sampled_nodes) >= 3).all()


@given(SEEDS)
def test_additive_distances_give_the_true_length_and_no_rearrangement(seed):
    rng = np.random.default_rng(seed)
    reduced_tree = make_partially_sampled_tree(rng, 12, min_sampled=4)
    distance_matrix, expected_length = simulate_additive_distances(reduced_tree, rng)
    splits = TreeSplits.from_reduced_tree(reduced_tree)
    assert compute_tree_length(splits.compute_pair_weights(), distance_matrix) == pytest.approx(expected_length)
    assert compute_swap_reductions(splits.compute_pair_weights(), distance_matrix).max() < 1e-9
    for sample, edge in enumerate(splits.compute_move_costs(distance_matrix).argmin(axis=0)):
        assert set(splits.endpoints[edge]) & set(splits.endpoints[splits.pendant_edges[sample]])


@given(SEEDS)
def test_swap_reduction_equals_the_difference_in_tree_length(seed):
    rng = np.random.default_rng(seed)
    pair_weights = TreeSplits.from_reduced_tree(
        make_partially_sampled_tree(rng, 8, min_sampled=4)
    ).compute_pair_weights()
    distance_matrix = np.triu(rng.normal(size=pair_weights.shape), 1)
    distance_matrix += distance_matrix.T
    reductions = compute_swap_reductions(pair_weights, distance_matrix)
    for a, b in combinations(range(len(distance_matrix)), 2):
        order = np.arange(len(distance_matrix))
        order[[a, b]] = b, a
        swapped_length = compute_tree_length(pair_weights, distance_matrix[np.ix_(order, order)])
        assert reductions[a, b] == pytest.approx(
            compute_tree_length(pair_weights, distance_matrix) - swapped_length, abs=1e-9
        )


@given(SEEDS)
def test_maximum_spanning_tree_matches_networkx(seed):
    rng = np.random.default_rng(seed)
    weights = np.triu(rng.normal(size=(9, 9)), 1)
    weights += weights.T
    edges = nx.bfs_edges(nx.maximum_spanning_tree(nx.from_numpy_array(weights)), 4)
    expected = {child: parent for parent, child in edges}
    assert dict(enumerate(find_maximum_spanning_tree(weights, 4))) == expected | {4: -1}


def test_correlations_match_numpy_and_partial_correlations_match_residuals():
    rng = np.random.default_rng(0)
    calls = rng.normal(rng.normal(size=(5000, 1)), size=(5000, 5)) > 0
    correlation = compute_correlations(count_shared_open_loci(calls), len(calls))
    assert correlation == pytest.approx(np.corrcoef(calls.T))
    covariates = np.c_[calls[:, 2:], np.ones(len(calls))]
    residuals = calls[:, :2] - covariates @ np.linalg.lstsq(covariates, calls[:, :2].astype(float))[0]
    assert compute_partial_correlations(correlation)[0, 1] == pytest.approx(np.corrcoef(residuals.T)[0, 1], abs=0.005)


def test_association_recovers_the_latent_correlation_within_classes():
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=100_000)
    latent = rng.multivariate_normal([0, 0, 0], [[1, 0.6, 0], [0.6, 1, 0], [0, 0, 1]], len(labels))
    calls = latent + np.array([[-1, -0.2, -1], [0.8, 0, 1]])[labels] > 0
    tetrachoric = np.cos(np.pi / (1 + np.exp(compute_association(count_cooccurrences(calls, labels, 2)))))
    assert tetrachoric[0, 1:] == pytest.approx([0.6, 0], abs=0.02)
    assert np.corrcoef(calls.T)[0, 2] > 0.3


def test_mixture_probabilities_sum_to_one():
    rng = np.random.default_rng(0)
    parents = Lineage.from_edges(["ab", "ac", "cd"]).parents
    calls = rng.random((300, 4)) < 0.4
    features = np.c_[calls, calls & calls[:, parents] & (parents >= 0)].astype(np.float32)
    mixture = TreeMixture.from_responsibilities(parents, features, rng.dirichlet([1] * 3, 300).T)
    patterns = np.array(list(product([False, True], repeat=4)))
    assert sum(np.exp(mixture.compute_mean_log_likelihood(pattern[None])) for pattern in patterns) == pytest.approx(
        1, abs=1e-5
    )


@given(SEEDS)
def test_parsimony_imputation_minimizes_total_change(seed):
    rng = np.random.default_rng(seed)
    reduced_tree = make_partially_sampled_tree(rng, 9)
    values = rng.integers(0, 4, (len(reduced_tree), 1)).astype(float)
    candidates = np.repeat(values, 4 ** len(reduced_tree.unsampled_nodes), axis=1)
    candidates[reduced_tree.unsampled_nodes] = np.array(
        list(product(range(4), repeat=len(reduced_tree.unsampled_nodes)))
    ).T

    def compute_min_total_change(values):
        return np.abs(values[1:] - values[reduced_tree.parents[1:]]).sum(axis=0).min()

    assert compute_min_total_change(impute_by_parsimony(reduced_tree, values)) == compute_min_total_change(candidates)
