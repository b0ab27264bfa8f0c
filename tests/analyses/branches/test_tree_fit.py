"""The permutation test of the tree, and the detection of misplaced cell types."""

from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy.stats import kstest

import chromlineage
from chromlineage import Lineage
from chromlineage.analyses.branches.tree_fit import compute_sample_distances, evaluate_placements, run_permutation_test
from chromlineage.core.reduced_tree import ReducedTree
from chromlineage.simulation.atlas import generate_random_lineage, simulate_atlas
from chromlineage.simulation.branching import build_complete_lineage, simulate_branching
from chromlineage.stats.similarity import count_shared_open_loci
from support import make_calls, require_shared_data

BINARY_TREE = build_complete_lineage(31, 2)


def rename_cell_types(calls, new_names):
    return replace(calls, cell_types=tuple(new_names.get(name, name) for name in calls.cell_types))


def run_swap_trials(calls, lineage, trial_count):
    """Return the cell types flagged without a swap, and the fraction of cross-lineage swaps flagged exactly."""
    overlap_counts, graph = count_shared_open_loci(calls.values), lineage.to_networkx()

    def find_misplaced(new_names):
        reduced_tree = ReducedTree.from_lineage(lineage, rename_cell_types(calls, new_names).cell_types)
        placements = evaluate_placements(
            reduced_tree, compute_sample_distances(reduced_tree, overlap_counts, len(calls.loci))
        )
        return {name for name, placement in placements.items() if placement.is_misplaced}

    path_lengths = dict(nx.all_pairs_shortest_path_length(graph.to_undirected()))
    pairs = [
        (a, b) for a, b in combinations(lineage.names, 2) if path_lengths[a][b] >= 4 and not nx.has_path(graph, a, b)
    ]
    selected_pairs = np.random.default_rng(0).permutation(pairs)[:trial_count].tolist()
    return find_misplaced({}), np.mean([find_misplaced({a: b, b: a}) == {a, b} for a, b in selected_pairs])


@pytest.mark.parametrize("simulate", [simulate_branching, simulate_atlas])
@pytest.mark.parametrize("tree", [78, BINARY_TREE], ids=str)
def test_swaps_are_flagged_and_a_clean_study_is_not(simulate, tree):
    study = simulate(tree, 15_000, seed=5)
    false_positives, detection_rate = run_swap_trials(study.calls, study.lineage, 40)
    assert len(false_positives) <= 1
    assert detection_rate >= 0.9


def test_swaps_are_flagged_in_atlas78():
    calls = chromlineage.read_calls(require_shared_data("simulated/atlas78/calls.tsv.gz"))
    false_positives, detection_rate = run_swap_trials(
        calls, chromlineage.read_lineage(require_shared_data("immgen/tree.csv")), 40
    )
    assert false_positives == set()
    assert detection_rate >= 0.9


@pytest.fixture(scope="module")
def calls():
    return simulate_branching(BINARY_TREE, 6000).calls


def test_two_swaps_report_their_partners(calls, caplog):
    swaps = {"cell015": "cell030", "cell030": "cell015", "cell004": "cell023", "cell023": "cell004"}
    flagged = (
        chromlineage.branches(rename_cell_types(calls, swaps), BINARY_TREE)
        .cell_types.query("misplaced")
        .set_index("cell_type")
    )
    assert flagged["swapped_with"].to_dict() == flagged["better_place"].to_dict() == swaps
    assert "'cell015' is misplaced: it fits better at 'cell030'" in caplog.text


def test_three_rotated_labels_are_assigned_their_true_nodes(calls):
    rotation = {"cell015": "cell021", "cell021": "cell030", "cell030": "cell015"}
    flagged = chromlineage.branches(rename_cell_types(calls, rotation), BINARY_TREE).cell_types.query("misplaced")
    assert dict(zip(flagged["better_place"], flagged["cell_type"], strict=True)) == rotation
    assert set(flagged["swapped_with"]) == {"."}


def test_best_node_is_reported_for_a_wrong_parent_and_an_off_tree_cell_type(calls):
    edges = [(parent, child) for parent, child in BINARY_TREE.edges() if child not in ("cell015", "cell021")]
    result = chromlineage.branches(calls, Lineage.from_edges([*edges, ("cell014", "cell015")]))
    table = result.cell_types.set_index("cell_type")
    assert result.counts["misplaced"] == ["cell015"]
    assert table["better_place"]["cell015"] in ("cell007", "cell016")
    assert table["better_place"]["cell021"] in ("cell010", "cell022")
    assert not table["in_tree"]["cell021"]


def test_the_true_tree_passes_and_a_shuffled_one_does_not(calls, caplog):
    assert chromlineage.branches(calls, BINARY_TREE, permutations=199).counts["tree_p"] == 1 / 200
    assert "shuffled" not in caplog.text
    new_names = dict(
        zip(BINARY_TREE.names, np.random.default_rng(1).permutation(BINARY_TREE.names).tolist(), strict=True)
    )
    assert chromlineage.branches(rename_cell_types(calls, new_names), BINARY_TREE).counts["tree_p"] > 0.05
    assert "no better than shuffled" in caplog.text


def test_p_values_are_uniform_without_lineage_structure():
    rng = np.random.default_rng(0)
    p_values = []
    for _ in range(200):
        lineage = generate_random_lineage(14, rng)
        reduced_tree = ReducedTree.from_lineage(lineage, lineage.names[2:])
        calls = rng.normal(rng.normal(-0.5, 1, (500, 1)) + rng.normal(0, 0.3, 12)) > 0
        p_values.append(
            run_permutation_test(
                reduced_tree, compute_sample_distances(reduced_tree, count_shared_open_loci(calls), 500), 99, rng
            ).p_value
        )
    assert kstest(p_values, "uniform").pvalue > 0.01


@pytest.mark.parametrize("locus_count", [200, 5000])
def test_random_calls_have_no_misplaced_cell_types(locus_count):
    values = np.random.default_rng(locus_count).random((locus_count, 31)) < 0.2
    assert chromlineage.branches(make_calls(values, BINARY_TREE.names), BINARY_TREE).counts["misplaced"] == []
