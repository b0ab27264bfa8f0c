"""Stability scores, tested against simulated clusters."""

import numpy as np
import pandas as pd
import pytest

import chromlineage as cl
from chromlineage.analyses.stability.blocks import assign_genomic_blocks, sample_half_of_blocks
from chromlineage.analyses.stability.resample import UNMATCHED, match_clusters
from chromlineage.simulation.atlas import generate_random_lineage, generate_spaced_loci
from chromlineage.simulation.clades import simulate_clades
from support import TEST_DATA, make_calls, read_tsv, run_command

FAST_PARAMETERS = {"resamples": 4, "graph_size": 500}
CHAIN = cl.Lineage.from_edges((f"c{node}", f"c{node + 1}") for node in range(19))


@pytest.fixture(scope="module")
def study():
    atlas, _ = simulate_clades(CHAIN, 3, 3000, seed=1)
    groups = cl.locus_cluster(atlas.calls, graph_size=500).groups
    return atlas.calls, groups, CHAIN, cl.tree_cocluster(atlas.calls, groups, CHAIN, k="2-4").cell_clusters


@pytest.mark.parametrize("lineage", [CHAIN, generate_random_lineage(30, np.random.default_rng(1))])
def test_simulated_clusters_are_stable_and_spurious_clusters_are_not(lineage):
    atlas, true_labels = simulate_clades(lineage, 4, 6000, seed=2)
    groups = cl.locus_cluster(atlas.calls, graph_size=500).groups
    result = cl.stability(atlas.calls, groups, lineage, k="4,7", **FAST_PARAMETERS)
    by_k = dict(iter(result.cell_type_clusters.groupby("k")))
    assert pd.crosstab(true_labels, result.cell_types.query("k == 4")["cluster"].to_numpy()).gt(0).sum().sum() == 4
    assert by_k[4]["stability"].min() >= 0.9
    assert by_k[7]["stability"].nsmallest(3).max() <= 0.4
    assert result.counts["largest_stable_k"] == 4
    assert result.locus_groups["stability"].median() >= 0.85


def test_an_arbitrary_split_of_a_locus_group_is_unstable(study):
    calls, groups, *_ = study
    codes = np.where((groups.codes == 0) & (np.arange(len(groups.codes)) % 2 == 0), len(groups.names), groups.codes)
    result = cl.stability(calls, cl.Grouping(calls.loci, (*groups.names, "half"), codes), **FAST_PARAMETERS)
    scores = result.locus_groups.set_index("group")["stability"]
    assert scores[["L1", "half"]].max() <= 0.55
    assert scores["L2"] >= 0.85
    assert result.cell_type_clusters.empty


def test_results_are_independent_of_input_order_and_thread_count(study):
    calls, groups, tree, clusters = study
    shuffled = calls.take(np.random.default_rng(0).permutation(len(calls.loci))).select_cell_types(
        calls.cell_types[::-1]
    )
    first = cl.stability(calls, groups, tree, k="2-3", threads=1, **FAST_PARAMETERS)
    second = cl.stability(shuffled, groups, tree, clusters[::-1], k="2-3", threads=2, **FAST_PARAMETERS)
    assert all(table.equals(second.files()[name]) for name, table in first.files().items())


def test_matching_is_one_to_one():
    matches, jaccard = match_clusters(np.array([0, 0, 0, 1, 2, 2, -1]), np.array([1, 1, 1, 1, 0, -1, 0]), 4)
    assert matches.tolist() == [1, UNMATCHED, 0, UNMATCHED]
    assert jaccard == pytest.approx([3 / 4, 0, 1 / 3, np.nan], nan_ok=True)


@pytest.mark.parametrize(("locus_count", "expected_length"), [(60_000, 1_000_000), (2000, 62_500)])
def test_random_half_consists_of_complete_blocks(locus_count, expected_length):
    loci = generate_spaced_loci(locus_count, 3, np.random.default_rng(0))
    blocks, block_length = assign_genomic_blocks(loci)
    selected_fractions = (
        pd.Series(sample_half_of_blocks(blocks, np.random.default_rng(0)))
        .groupby([loci.chrom, loci.start // expected_length])
        .mean()
    )
    assert block_length == expected_length
    assert set(selected_fractions) == {0, 1}
    assert selected_fractions.sum() == -(-len(selected_fractions) // 2)


@pytest.mark.parametrize(
    ("corrupt_table", "message"),
    [
        (lambda table: table.iloc[1:], "has no row for 'c0'"),
        (lambda table: pd.concat([table, table[:1]]), "duplicate cell type 'c0'"),
        (lambda table: table.replace("c3", "x"), "'x' is not a sampled cell type"),
        (lambda table: table.assign(k3=1), "k3 must contain 3 distinct clusters, but has 1"),
        (lambda table: table.drop(columns="k3"), "has no column 'k3'"),
        (lambda table: table[["cell_type"]], "expected the header"),
    ],
)
def test_invalid_cell_clusters_are_rejected(study, corrupt_table, message):
    with pytest.raises(cl.InputError, match=message):
        cl.stability(*study[:3], corrupt_table(study[3]), k=3)


def test_invalid_parameters_are_rejected(study):
    with pytest.raises(cl.SettingError, match="resamples"):
        cl.stability(*study, resamples=10**6)
    with pytest.raises(cl.SettingError, match="requires the tree that produced them"):
        cl.stability(*study[:2], cell_clusters=study[3])


def test_two_cell_types_and_few_loci():
    calls = make_calls([[1, 0], [0, 1], [1, 1]] * 17)
    result = cl.stability(calls, cl.locus_cluster(calls).groups, cl.Lineage.from_edges([("c0", "c1")]), resamples=3)
    assert result.locus_groups["stability"].tolist() == [1, 1, 1]
    assert result.cell_type_clusters["repeatability"].tolist() == [1, 1]


def test_command_reads_the_other_tools_files(tmp_path):
    calls, tree = ("--calls", TEST_DATA / "calls.tsv"), ("--tree", TEST_DATA / "tree.csv")
    groups = ("--groups", tmp_path / "loci/groups.tsv")
    run_command("locus-cluster", *calls, "-o", tmp_path / "loci")
    run_command("tree-cocluster", *calls, *groups, *tree, "-k", "2,5", "-o", tmp_path / "cells")
    clusters = tmp_path / "cells/cell_clusters.tsv"
    run_command(
        "stability", *calls, *groups, *tree, "--cell-clusters", clusters, "--resamples", 2, "-o", tmp_path / "out"
    )
    evaluated = read_tsv(tmp_path / "out/cell_types.tsv").query("k == 5")
    assert (
        evaluated[["cell_type", "cluster"]].to_numpy().tolist()
        == read_tsv(clusters)[["cell_type", "k5"]].to_numpy().tolist()
    )
    assert read_tsv(tmp_path / "out/by_k.tsv")["k"].tolist() == [2, 5]
