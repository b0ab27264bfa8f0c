"""The graph against brute-force tests of all pairs, and its modularity against python-louvain."""

from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from math import comb

import community
import networkx as nx
import numpy as np
import pytest

from chromlineage.analyses.locus_cluster.graph import PairTests, compute_overlap_distribution
from chromlineage.analyses.locus_cluster.louvain import build_pattern_graph, detect_communities
from chromlineage.analyses.locus_cluster.spec import ENGINES
from chromlineage.analyses.locus_cluster.weighted_patterns import WeightedPatterns
from chromlineage.core.patterns import find_unique_rows


def simulate_pair_tests(seed, cell_type_count, locus_count=70):
    """Return noisy calls with duplicate rows, their `PairTests`, and each locus's node index."""
    rng = np.random.default_rng(seed)
    programmes = rng.random((3, cell_type_count)) < 0.4
    calls = programmes[rng.integers(3, size=locus_count)] ^ (rng.random((locus_count, cell_type_count)) < 0.1)
    calls = np.r_[calls, calls[:10]]
    patterns, inverse, _ = find_unique_rows(calls)
    rows = WeightedPatterns.from_loci(patterns, inverse)
    return calls, PairTests(rows), np.argsort(rows.ids)[inverse]


def compute_exact_tails(cell_type_count, first_sum, second_sum):
    combination_counts = [
        comb(first_sum, overlap) * comb(cell_type_count - first_sum, second_sum - overlap)
        for overlap in range(min(first_sum, second_sum) + 1)
    ]
    return [
        Fraction(sum(combination_counts[overlap:]), comb(cell_type_count, second_sum))
        for overlap in range(len(combination_counts))
    ]


def find_edges_by_brute_force(calls, fdr):
    cell_type_count, row_sums = calls.shape[1], calls.sum(axis=1).tolist()
    tails = {
        pair: compute_exact_tails(cell_type_count, *pair)
        for pair in combinations_with_replacement(range(cell_type_count + 1), 2)
    }
    pair_counts, p_values = {}, {}
    for first, second in combinations(range(len(calls)), 2):
        pair = tuple(sorted((row_sums[first], row_sums[second])))
        pair_counts[pair] = pair_counts.get(pair, 0) + 1
        p_values[first, second] = tails[pair][(calls[first] & calls[second]).sum()]
    sorted_p_values = sorted(p_values.values())
    for cutoff, observed in reversed({p: rank for rank, p in enumerate(sorted_p_values, 1)}.items()):
        expected = sum(
            count * max((p for p in tails[pair] if p <= cutoff), default=0) for pair, count in pair_counts.items()
        )
        if cutoff <= 0.5 and expected / observed <= fdr:
            return float(cutoff), {pair for pair, p in p_values.items() if p <= cutoff}
    return 0.0, set()


@pytest.mark.parametrize(("seed", "cell_type_count"), [(0, 8), (1, 11), (2, 16), (3, 23)])
@pytest.mark.parametrize("fdr", [0.001, 0.05, 0.2])
def test_cutoff_and_edges_equal_those_of_all_pairs(seed, cell_type_count, fdr):
    calls, pair_tests, nodes = simulate_pair_tests(seed, cell_type_count)
    expected_cutoff, expected_edges = find_edges_by_brute_force(calls, fdr)
    assert pair_tests.find_p_cutoff(fdr) == pytest.approx(expected_cutoff)
    adjacency = pair_tests.build_adjacency(pair_tests.find_p_cutoff(fdr))
    assert {
        pair for pair in combinations(range(len(calls)), 2) if adjacency[nodes[pair[0]], nodes[pair[1]]]
    } == expected_edges


def test_tails_stay_exact_with_many_cell_types():
    _, tails = compute_overlap_distribution(300, 140, np.array([140, 290]))
    for row, other_row_sum in zip(tails, (140, 290), strict=True):
        assert row == pytest.approx(
            [float(tail) for tail in compute_exact_tails(300, 140, other_row_sum)], rel=1e-10, abs=0
        )


def test_overlaps_above_255_do_not_overflow():
    patterns = np.arange(600) < np.array([[257], [300]])
    pair_tests = PairTests(WeightedPatterns.from_loci(patterns, np.array([0, 1])))
    assert pair_tests.build_adjacency(pair_tests.find_p_cutoff(0.001)).tolist() == [[False, True], [True, False]]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("seed", range(3))
def test_collapsing_identical_rows_keeps_modularity(engine, seed):
    calls, pair_tests, nodes = simulate_pair_tests(seed, 16)
    locus_graph = nx.empty_graph(len(calls))
    locus_graph.add_edges_from(find_edges_by_brute_force(calls, 0.05)[1])
    graph = build_pattern_graph(pair_tests.build_adjacency(pair_tests.find_p_cutoff(0.05)), pair_tests.rows.weights)
    labels = detect_communities(graph, engine=engine, resolution=1, seed=0)
    modularity = community.modularity(dict(enumerate(labels[nodes])), locus_graph)
    adjacency = graph.toarray() / graph.sum()
    modularity_matrix = adjacency - np.outer(adjacency.sum(axis=0), adjacency.sum(axis=0))
    assert modularity_matrix[labels[:, None] == labels].sum() == pytest.approx(modularity)
    assert modularity >= community.modularity(community.best_partition(locus_graph, random_state=0), locus_graph) - 0.01


@pytest.mark.parametrize("resolution", [1, 3])
def test_networkit_recovers_simulated_communities(resolution):
    rng = np.random.default_rng(0)
    true_labels = np.arange(200) % 5
    adjacency = np.triu(rng.random((200, 200)) < np.where(true_labels[:, None] == true_labels, 0.8, 0.02))
    graph = build_pattern_graph(adjacency | adjacency.T, rng.integers(1, 3, 200))
    labels = detect_communities(graph, engine="networkit", resolution=resolution, seed=0)
    assert len(set(labels)) == len(set(zip(labels, true_labels, strict=True))) == 5
