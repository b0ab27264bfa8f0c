"""Inferred lineages against the simulated ground truth."""

from dataclasses import replace

import numpy as np
import pytest

import chromlineage
from chromlineage.io.writing.output import save_file
from chromlineage.simulation.atlas import simulate_atlas
from chromlineage.simulation.branching import build_complete_lineage, simulate_branching
from support import make_calls, read_tsv, require_shared_data, run_command


def compute_edge_recall(calls, lineage):
    inferred = chromlineage.infer_tree(calls, root=lineage.names[0]).tree
    return len(set(inferred.edges()) & set(lineage.edges())) / (len(lineage) - 1)


def test_most_edges_of_branching_simulations_are_recovered():
    trees = [40, 13, build_complete_lineage(15, 2), build_complete_lineage(10, 1)]
    studies = [simulate_branching(tree, 15_000, seed=seed) for seed, tree in enumerate(trees)]
    assert np.mean([compute_edge_recall(study.calls, study.lineage) for study in studies]) >= 0.8


def test_programmes_common_to_sister_cell_types_do_not_create_edges():
    study = simulate_atlas(60, 30_000, seed=4)
    assert compute_edge_recall(study.calls, study.lineage) >= 0.8


def test_most_edges_of_atlas78_are_recovered():
    calls = chromlineage.read_calls(require_shared_data("simulated/atlas78/calls.tsv.gz"))
    assert compute_edge_recall(calls, chromlineage.read_lineage(require_shared_data("immgen/tree.csv"))) >= 0.85


def test_support_is_high_on_a_noiseless_path_and_low_on_random_calls():
    study = simulate_branching(build_complete_lineage(10, 1), 10_000, false_negative_rate=0, false_positive_rate=0)
    assert chromlineage.infer_tree(study.calls, root="cell000").edges["support"].min() > 0.9
    random_edges = chromlineage.infer_tree(
        make_calls(np.random.default_rng(0).random((5000, 10)) < 0.3), root="c0"
    ).edges
    assert random_edges["support"].mean() < 0.5
    assert (random_edges["alternative"] != random_edges["parent"]).all()


def test_result_is_invariant_to_order_and_threads():
    calls = simulate_atlas(12, 4000).calls
    rng = np.random.default_rng(0)
    shuffled = calls.take(rng.permutation(len(calls.loci))).select_cell_types(
        rng.permutation(calls.cell_types).tolist()
    )
    baseline = chromlineage.infer_tree(calls, root="cell000", threads=1)
    assert baseline.counts["programme_weight"] > 0
    assert baseline.edges.equals(chromlineage.infer_tree(shuffled, root="cell000", threads=3).edges)


@pytest.mark.parametrize(
    "names",
    [
        ("HSC", "T, naive", 'the "odd" one', "NA", "001", "é;|x"),
        ("=1+1", '"quoted', "-", "a;b", "c;d", "parent"),
        ("#1", "(a)", "child", "track name=x", "'a", "B cell"),
    ],
)
def test_tree_csv_round_trips_special_characters(names, tmp_path):
    calls = replace(simulate_branching(6, 1000).calls, cell_types=names)
    save_file(tmp_path / "calls.tsv", calls)
    run_command("infer-tree", "--calls", tmp_path / "calls.tsv", f"--root={names[0]}", "-o", tmp_path / "out")
    tree = chromlineage.read_lineage(tmp_path / "out" / "tree.csv", names)
    assert tree.edges() == chromlineage.infer_tree(calls, root=names[0]).tree.edges()
    assert len(read_tsv(tmp_path / "out" / "edges.tsv")) == 5


def test_unknown_root_is_rejected_with_a_suggestion(tmp_path):
    save_file(tmp_path / "calls.tsv", make_calls([[0, 1]], ["HSC", "MPP"]))
    output = run_command(
        "infer-tree", "--calls", tmp_path / "calls.tsv", "--root", "LT-HSC", "-o", tmp_path, expected_exit_code=1
    )
    assert "did you mean 'HSC'?" in output
