"""Clustering of depth-normalized data, tested against simulated clusters and against the rank scores."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata
from sklearn.metrics import adjusted_rand_score

import chromlineage as cl
from chromlineage.analyses.levels.evidence import read_comparable
from chromlineage.analyses.levels.rank_scores import standings
from chromlineage.analyses.locus_cluster.assignment import AssignmentMethod, ClusterAssignment
from chromlineage.analyses.locus_cluster.unnormalized_calls import merge_equivalent_clusters
from chromlineage.simulation.clades import simulate_clades
from support import make_calls, make_loci, read_tsv, run_command

CHAIN = cl.Lineage.from_edges((f"c{node}", f"c{node + 1}") for node in range(15))
SHALLOW_SAMPLES = ("c2", "c3", "c7", "c8", "c13", "outside")


@pytest.fixture(scope="module")
def study():
    """Scored peaks of four simulated clusters. Shallow samples, one a copy of c0, have only their top 25% of peaks."""
    atlas, true_labels = simulate_clades(CHAIN, 4, 5000, seed=3)
    rng, weak_shape = np.random.default_rng(0), (4000, 16)  # loci that every deep sample has among its weakest peaks
    is_called = np.r_[atlas.calls.values, np.ones(weak_shape, dtype=bool)]
    scores = np.r_[atlas.signal.values, rng.uniform(1, 4, weak_shape)]
    loci, peaks = make_loci(len(is_called)), {}
    for name, column in [*zip(atlas.calls.cell_types, range(16), strict=True), ("outside", 0)]:
        sample_peaks = loci.to_frame().drop(columns="id").assign(score=scores[:, column])[is_called[:, column]]
        peaks[name] = (
            sample_peaks.nlargest(len(sample_peaks) // 4, "score") if name in SHALLOW_SAMPLES else sample_peaks
        )
    calls = cl.binarize(peaks, loci).calls
    return calls, cl.levels(peaks, calls.loci).levels, true_labels, peaks


def test_run_recovers_simulated_clusters_when_raw_calls_are_confounded_by_depth(study):
    calls, _, true_labels, peaks = study
    normalized_result, raw_result = (
        cl.run(peaks, CHAIN, loci=calls.loci, k=4, comparable=is_normalized) for is_normalized in (True, False)
    )
    clusters = normalized_result["tree-cocluster"].cell_clusters["k4"]
    assert adjusted_rand_score(true_labels, clusters) == 1
    assert normalized_result["tree-cocluster"].projected["cluster"].item() == clusters[0]
    assert adjusted_rand_score(true_labels, raw_result["tree-cocluster"].cell_clusters["k4"]) < 0.7
    assert raw_result["tree-cocluster"].fit.equals(
        cl.tree_cocluster(calls, cl.locus_cluster(calls).groups, CHAIN, k=4).fit
    )


def test_stability_uses_the_depth_normalized_calls(study):
    calls, levels, *_ = study
    groups = cl.locus_cluster(calls, levels=levels, graph_size=500).groups
    result = cl.stability(calls, groups, CHAIN, levels=levels, k=4, resamples=2, graph_size=500)
    assert result.cell_type_clusters["repeatability"].min() == 1


def test_infer_tree_uses_the_depth_normalized_calls(study):
    calls, levels, _, peaks = study
    expected = cl.infer_tree(cl.levels(peaks, calls.loci).calls, root="c0")
    assert cl.infer_tree(calls, levels, root="c0").edges.equals(expected.edges)


def test_sse_is_computed_from_rank_scores(study):
    calls, levels, *_ = study
    groups = cl.locus_cluster(calls, levels=levels, specific=False).groups
    result = cl.tree_cocluster(calls, groups, CHAIN, levels, k=3)
    rank_scores = pd.DataFrame(read_comparable(levels, calls).rank_scores / 255, columns=calls.cell_types)
    included_scores = rank_scores[rank_scores.any(axis=1) & (groups.codes >= 0)]
    expected_sse = sum(
        block[members].to_numpy().var() * block[members].size
        for _, block in included_scores.groupby(groups.codes[included_scores.index])
        for members in result.cell_clusters.groupby("k3")["cell_type"].agg(list)
    )
    assert result.fit["sse"].item() == pytest.approx(expected_sse)


def test_rank_scores_are_linear_in_rank_and_average_ties():
    signal = np.random.default_rng(0).poisson(3, 1000).astype(np.float32)
    signal[:10] = np.nan
    expected = (1 - (rankdata(-np.nan_to_num(signal)) - 1) / 300).clip(min=0)
    assert standings(signal, 300) / 255 == pytest.approx(expected, abs=1 / 255)
    assert not standings(signal, 1000)[~(signal > 0)].any()


def test_weak_loci_join_shared_clusters_but_no_specific_group(study):
    calls, levels, *_ = study
    table, normalized_calls = (
        cl.locus_cluster(calls, levels=levels).groups.to_frame(),
        read_comparable(levels, calls).calls,
    )
    is_broad = calls.values.sum(axis=1) >= 3
    assert (table["group"][is_broad] != ".").all()
    assert ((table["placement"] == "weak") == (is_broad & (normalized_calls.sum(axis=1) < 3))).all()
    is_specific = table["placement"] == "specific"
    assert is_specific.any() and normalized_calls[is_specific].any(axis=1).all()


def test_a_locus_is_specific_only_if_other_cell_types_have_much_lower_signal():
    calls = simulate_clades(CHAIN, 4, 5000, seed=3)[0].calls
    counts = np.random.default_rng(0).poisson(np.where(calls.values, 200, 5)).astype(np.float32)
    max_counts = np.tile(np.geomspace(15, 150, 300).round(), 2)
    counts[:600] = np.where(np.arange(600) < 300, 5, 0.7 * max_counts).round()[:, None]
    counts[:600, 0] = max_counts
    normalized = cl.levels(counts=replace(calls, values=counts))
    placement = cl.locus_cluster(normalized.calls, levels=normalized.levels).groups.to_frame()["placement"]
    singleton_placement = placement[normalized.calls.values.sum(axis=1) == 1]
    assert set(singleton_placement.loc[:299]) == {"specific"} and set(singleton_placement.loc[300:599]) == {"set_aside"}


def test_clusters_with_the_same_accessibility_pattern_are_merged():
    rng = np.random.default_rng(0)
    true_labels = np.repeat([0, 1], 1000)
    calls = rng.random((2000, 30)) < np.where(true_labels[:, None] == np.arange(30) // 15, 0.9, 0.05)
    assignment = ClusterAssignment.create_unassigned(2000)
    assignment.set_rows(np.arange(2000), 2 * true_labels + rng.integers(2, size=2000), AssignmentMethod.GRAPH)
    merge_equivalent_clusters(assignment, calls, resolution=1, seed=0)
    assert adjusted_rand_score(true_labels, assignment.labels) == 1


def test_results_are_independent_of_input_order_and_thread_count(study):
    calls, levels, *_ = study
    rows = np.random.default_rng(0).permutation(len(calls.loci))
    shuffled = calls.take(rows).select_cell_types(calls.cell_types[::-1])
    first, second = (
        cl.locus_cluster(matrix, CHAIN, levels, threads=threads) for matrix, threads in ((calls, 1), (shuffled, 2))
    )
    assert second.groups.to_frame().equals(first.groups.to_frame().iloc[rows].reset_index(drop=True))
    fits = [cl.tree_cocluster(matrix, first.groups, CHAIN, levels, k=4).fit for matrix in (calls, shuffled)]
    assert fits[0].equals(fits[1])


def test_run_completes_with_empty_tables_for_identical_cell_types(tmp_path):
    calls = make_calls([[1, 1, 1]] * 150 + [[0, 0, 0]] * 50)
    tree = cl.Lineage.from_edges([("c0", "c1"), ("c0", "c2")])
    regions = tmp_path / "regions.bed"
    calls.loci.to_frame()[:20].to_csv(regions, sep="\t", header=False, index=False)
    cl.run(calls=calls, tree=tree, regions=[regions], resamples=2).save(output_directory := tmp_path / "out")
    assert (output_directory / "report.html").exists() and read_tsv(output_directory / "branches" / "changes.tsv").empty
    input_arguments = (
        "--calls",
        output_directory / "calls.tsv",
        "--groups",
        output_directory / "branches" / "changes.tsv",
    )
    for step, extra_arguments in (("enrichment", ("--regions", regions)), ("summarize", ())):
        assert "no locus has a group" in run_command(step, *input_arguments, *extra_arguments, "-o", tmp_path / step)
        for table in (tmp_path / step).glob("*.tsv"):
            assert table.read_text() == (output_directory / f"{step}-branches" / table.name).read_text()
