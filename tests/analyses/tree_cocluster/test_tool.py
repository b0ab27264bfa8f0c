"""The tables of tree-cocluster, tested against direct computation, other libraries and reference optima."""

import json
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import KMeans

from chromlineage import (
    Grouping,
    InputError,
    Lineage,
    SettingError,
    binarize,
    locus_cluster,
    master_list,
    tree_cocluster,
)
from chromlineage.analyses.tree_cocluster.fit import choose_k, fit_coclusters
from chromlineage.analyses.tree_cocluster.numbering import align_labels_across_k
from chromlineage.simulation.atlas import simulate_atlas
from support import TEST_DATA, make_calls, make_groups, read_tsv, require_shared_data, run_command


@pytest.fixture(scope="module")
def atlas():
    return simulate_atlas(30, 3000, 8, seed=3)


@pytest.fixture(scope="module")
def result(atlas):
    return tree_cocluster(atlas.calls, atlas.programmes, atlas.lineage)


def normalize_labels(labels):
    return list(pd.factorize(np.asarray(labels))[0])


def get_calls_by_group(atlas, result):
    """Return each group's call matrix, with the columns in the order of `result.cell_clusters`."""
    values = atlas.calls.select_cell_types(list(result.cell_clusters["cell_type"])).values.astype(float)
    return {group: values[rows] for group, rows in atlas.programmes.members().items()}


def compute_reference_fit(calls_by_group, fitted_by_group):
    errors, total_r2s, cell_type_r2s = [], [], []
    for group, calls in calls_by_group.items():
        fitted, column_means = fitted_by_group[group], calls.mean(axis=0)
        errors.append(((calls - fitted) ** 2).sum())
        total_r2s.append(1 - errors[-1] / ((calls - calls.mean()) ** 2).sum())
        cell_type_r2s.append(1 - ((column_means - fitted) ** 2).sum() / ((column_means - calls.mean()) ** 2).sum())
    return [sum(errors), np.mean(total_r2s), np.mean(cell_type_r2s)]


@pytest.mark.parametrize(("prefix", "column"), [("", "mean"), ("two_state_", "two_state")])
def test_fit_matches_recomputation_from_calls_and_coclusters(atlas, result, prefix, column):
    values = result.coclusters.set_index(["k", "group", "cluster"])[column].sort_index()
    calls = get_calls_by_group(atlas, result)
    for row in result.fit.to_dict("records"):
        clusters = result.cell_clusters[f"k{row['k']}"]
        fitted = {group: values[row["k"], group][clusters].to_numpy() for group in calls}
        expected = compute_reference_fit(calls, fitted)
        assert [row[prefix + name] for name in ("sse", "r2_total", "r2_cell_type")] == pytest.approx(expected)


def test_cocluster_and_group_means_are_means_of_the_calls(atlas, result):
    calls = get_calls_by_group(atlas, result)
    for row in result.coclusters.itertuples():
        block = calls[row.group][:, result.cell_clusters[f"k{row.k}"] == row.cluster]
        assert (row.loci, row.cell_types) == block.shape and row.mean == pytest.approx(block.mean())
    for group, rows in result.group_means.groupby("group"):
        assert list(rows["cell_type"]) == list(result.cell_clusters["cell_type"])
        assert list(rows["mean"]) == pytest.approx(calls[group].mean(axis=0))


def test_accessibility_is_the_open_coclusters_of_the_chosen_k(result):
    assert list(result.fit.query("chosen")["k"]) == [result.k] == [result.counts["chosen_k"]]
    members = result.cell_clusters.set_index("cell_type")[f"k{result.k}"].rename("cluster").reset_index()
    expected = result.coclusters.query(f"k == {result.k} and open").merge(members)[["group", "cell_type"]]
    actual = result.accessibility.query("open")[["group", "cell_type"]]
    assert sorted(actual.to_numpy().tolist()) == sorted(expected.to_numpy().tolist())


def test_two_state_split_matches_brute_force_optimum():
    rng = np.random.default_rng(0)
    means, labels = rng.integers(0, 5, (200, 9)) / 4, np.array([0, 0, 0, 1, 2, 2, 3, 4, 4])
    errors = ((means - fit_coclusters(means, labels).two_state_means[:, labels]) ** 2).sum(axis=1)
    splits = [np.array(high)[labels] for high in product([False, True], repeat=5)]
    brute_force_errors = [
        sum(means[:, side].var(axis=1) * side.sum() for side in (high, ~high) if side.any()) for high in splits
    ]
    assert errors == pytest.approx(np.min(brute_force_errors, axis=0))


def test_a_group_that_is_open_everywhere_is_not_called_closed_anywhere():
    model = fit_coclusters(np.array([[0.95, 0.99], [0.02, 0.3], [0, 0], [1, 1]]), np.array([0, 1]))
    assert model.is_open.tolist() == [[True, True], [False, True], [False, False], [True, True]]


def test_the_chosen_k_is_the_first_to_reach_the_threshold_or_the_last():
    assert choose_k({2: 0.5, 3: 0.8, 4: 0.9}) == 3
    assert choose_k({2: 0.5, 3: 0.79, 4: 0.7}) == 4


def test_larger_part_of_a_split_cluster_retains_its_label():
    labels = {2: np.array([1, 1, 1, 0, 0, 0]), 3: np.array([0, 2, 2, 1, 1, 1])}
    mappings = align_labels_across_k(labels)
    assert [list(mappings[k][labels[k]]) for k in (2, 3)] == [[0, 0, 0, 1, 1, 1], [2, 0, 0, 1, 1, 1]]


def test_baselines_agree_with_scipy_and_scikit_learn(atlas, result):
    calls = get_calls_by_group(atlas, result)
    vectors = np.transpose([block.mean(axis=0) * len(block) ** 0.5 for block in calls.values()])
    constant = sum(block.var(axis=0).sum() * len(block) for block in calls.values())
    ward = result.baseline_clusters.query("method == 'hierarchical'")
    errors = result.baselines.pivot(index="k", columns="method", values="sse") - constant
    for k in errors.index:
        assert normalize_labels(ward[f"k{k}"]) == normalize_labels(fcluster(linkage(vectors, "ward"), k, "maxclust"))
        assert errors.loc[k, "kmeans"] <= 1.02 * KMeans(k, n_init=10, random_state=0).fit(vectors).inertia_
        assert errors.loc[k, "kmeans"] <= errors.loc[k].min() + 1e-9
    on_tree = result.baselines.query("method == 'tree'")
    assert list(on_tree["tree_parts"]) == list(on_tree["k"])


def test_unsampled_nodes_and_off_tree_cell_types_have_separate_tables():
    tree = Lineage.from_edges([("stem", "L"), ("stem", "M"), ("L", "B"), ("L", "T"), ("M", "mono"), ("M", "lost")])
    rows = [[1, 1, 0, 0, 0]] * 3 + [[0, 0, 1, 1, 0], [0, 0, 1, 0, 0]] + [[0, 0, 0, 0, 1]]
    calls = make_calls(rows, ["B", "T", "mono", "microglia", "stroma"])
    result = tree_cocluster(calls, make_groups([0, 0, 0, 1, 1, -1]), tree, k=2)
    assert result.cell_clusters.to_numpy().tolist() == [["B", 1], ["T", 1], ["mono", 2]]
    unsampled = dict(result.unsampled.to_numpy())
    assert set(unsampled) == {"stem", "L", "M", "lost"}
    assert (unsampled["L"], unsampled["M"], unsampled["lost"]) == (1, 2, 2)
    assert result.projected.to_numpy().tolist() == [
        ["microglia", 2, 2, pytest.approx((0.5**2 * 2 / 5) ** 0.5, abs=1e-6), 0, "mono", True],
        ["stroma", 2, 2, pytest.approx((2 / 5) ** 0.5, abs=1e-6), 0, "mono", True],
    ]


@pytest.mark.parametrize(("cell_types", "ks"), [(["c0", "c1"], [2]), (["c0", "other"], [1])])
def test_one_or_two_sampled_cell_types_are_solved_optimally(cell_types, ks):
    tree = Lineage.from_edges([("c0", "c1")])
    result = tree_cocluster(make_calls([[1, 0], [1, 1]], cell_types), make_groups([0, 1]), tree)
    assert list(result.fit["k"]) == ks and result.fit["optimal"].all() and result.counts["sse"] == 0


def test_identical_cell_types_have_no_cell_type_r2():
    tree = Lineage.from_edges([("c0", "c1"), ("c0", "c2")])
    result = tree_cocluster(make_calls([[1, 1, 1]] + [[0, 0, 0]] * 9), make_groups([0] * 10), tree)
    assert result.fit["r2_cell_type"].isna().all() and result.fit["optimal"].all()
    assert list(result.fit["r2_total"]) == pytest.approx([0, 0]) and result.k == 2


def test_results_are_independent_of_input_order(atlas, result):
    rng = np.random.default_rng(0)
    calls = atlas.calls.select_cell_types(list(rng.permutation(atlas.calls.cell_types))).to_frame()
    frames = (calls, atlas.programmes.to_frame(), atlas.lineage.to_frame())
    shuffled_result = tree_cocluster(*(frame.sample(frac=1, random_state=1) for frame in frames), threads=1)
    for name, table in result.files().items():
        pd.testing.assert_frame_equal(shuffled_result.files()[name], table, check_exact=True)


@pytest.mark.parametrize(
    ("k", "expected"),
    [(3, [3]), ("2-4", [2, 3, 4]), ("5, 2-3", [2, 3, 5]), (np.array([4, 1]), [1, 4]), ("29-40", [29, 30])],
)
def test_k_accepts_integers_ranges_and_lists(atlas, k, expected):
    assert list(tree_cocluster(atlas.calls, atlas.programmes, atlas.lineage, k=k).fit["k"]) == expected


@pytest.mark.parametrize("k", [0, -1, 2.5, "", "4-2", "two", "2-99999999", [], 31])
def test_invalid_k_is_rejected(atlas, k):
    with pytest.raises(SettingError, match=r"^k "):
        tree_cocluster(atlas.calls, atlas.programmes, atlas.lineage, k=k)


def test_empty_grouping_is_rejected(atlas):
    empty_grouping = Grouping(atlas.calls.loci, (), np.full(len(atlas.calls.loci), -1))
    with pytest.raises(InputError, match="no locus has a group"):
        tree_cocluster(atlas.calls, empty_grouping, atlas.lineage)


def test_the_command_writes_every_table(tmp_path):
    inputs = [
        "--calls",
        TEST_DATA / "calls.tsv",
        "--groups",
        TEST_DATA / "groups.tsv",
        "--tree",
        TEST_DATA / "tree.csv",
    ]
    run_command("tree-cocluster", *inputs, "-k", "2-4", "-o", tmp_path)
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert summary["parameters"]["k"] == [2, 3, 4] and summary["counts"]["all_optimal"]
    assert all(len(read_tsv(tmp_path / name)) for name in summary["files"])
    assert list(read_tsv(tmp_path / "cell_clusters.tsv")) == ["cell_type", "k2", "k3", "k4"]
    assert "k must be" in run_command("tree-cocluster", *inputs, "-k", "x", "-o", tmp_path, expected_exit_code=2)


def test_sse_matches_the_reference_optima_of_atlas78():
    atlas = require_shared_data("simulated/atlas78")
    fit = tree_cocluster(
        atlas / "calls.tsv.gz", atlas / "groups.tsv.gz", require_shared_data("immgen/tree.csv"), k="2-16"
    ).fit
    assert list(fit["sse"]) == pytest.approx(list(read_tsv(atlas / "optimum.tsv")["sse"]), abs=1e-3, rel=0)
    assert fit["optimal"].all()


def test_immgen_b_lineage_is_separated_and_other_tissues_are_outliers():
    immgen = require_shared_data("immgen")
    calls = binarize(immgen / "samples.tsv", master_list(immgen / "samples.tsv").loci).calls
    result = tree_cocluster(calls, locus_cluster(calls).groups, immgen / "tree.csv")
    assert result.fit["optimal"].all() and len(result.unsampled) == 58
    lineages = read_tsv(immgen / "cell_annotation.tsv").set_index("CellType")["Lineage"]
    clusters = result.cell_clusters.set_index("cell_type")
    is_b = lineages[clusters.index] == "B"
    assert all(set(clusters.loc[is_b, k]).isdisjoint(clusters.loc[~is_b, k]) for k in clusters)
    outliers = result.projected.query(f"k == {result.k} and outlier")["cell_type"]
    assert list(outliers) == ["IAP.SLN", "LEC.SLN", "MF.microglia.CNS"]
