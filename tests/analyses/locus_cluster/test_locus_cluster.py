"""End-to-end tests of `locus_cluster`."""

import json

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import chromlineage as cl
from chromlineage.simulation.atlas import simulate_atlas
from support import TEST_DATA, make_calls, read_tsv, require_shared_data, run_command


@pytest.fixture(scope="module")
def atlas():
    return simulate_atlas(24, 3000, 6, seed=1)


@pytest.fixture(scope="module")
def result(atlas):
    return cl.locus_cluster(atlas.calls, threads=1)


def compute_adjusted_rand_index(calls, truth, groups):
    is_evaluated = (calls.values.sum(axis=1) >= 3) & (truth.codes >= 0)
    return adjusted_rand_score(truth.codes[is_evaluated], groups.codes[is_evaluated])


def test_row_sums_determine_excluded_and_ubiquitous_loci(atlas):
    result = cl.locus_cluster(atlas.calls, specific=False)
    table, row_sums = result.groups.to_frame(), atlas.calls.values.sum(axis=1)
    assert ((table["group"] == ".") == (row_sums < 3)).all()
    assert ((table["placement"] == "set_aside") == (row_sums < 3)).all()
    assert ((table["group"] == "ubiquitous") == (row_sums >= 23)).all()
    assert table["confidence"][row_sums >= 3].between(1 / len(result.clusters), 1).all()


def test_tables_agree_with_pandas(atlas, result):
    calls = atlas.calls.to_frame().iloc[:, 4:][result.groups.codes >= 0]
    by_group = calls.groupby(result.groups.to_frame()["group"].astype(str))
    profiles = result.profiles.set_index(["group", "cell_type"])["open_share"]
    assert profiles.to_dict() == pytest.approx(by_group.mean().stack().to_dict())
    assert result.clusters.set_index("group")["size"].to_dict() == by_group.size().to_dict()
    assert result.clusters.groupby("kind")["size"].is_monotonic_decreasing.all()
    calls = calls[calls.sum(axis=1) >= 3]
    by_group = calls.groupby(result.groups.to_frame()["group"].astype(str))
    sums_of_squares = [((calls - means) ** 2).sum().sum() for means in (by_group.transform("mean"), calls.mean())]
    assert result.counts["explained"] == pytest.approx(1 - sums_of_squares[0] / sums_of_squares[1])


def test_the_first_fdr_that_connects_enough_is_chosen(result):
    table = result.fdr_table
    assert table["fdr"].tolist() == [0.001, 0.01, 0.05, 0.1, 0.2]
    assert table["connected_share"].is_monotonic_increasing
    assert table["fdr"][table["chosen"]].item() == table["fdr"][table["connected_share"] >= 0.9].min()


def test_result_is_invariant_to_order_and_threads(atlas):
    rng = np.random.default_rng(0)
    rows = rng.permutation(len(atlas.calls.loci))
    shuffled = atlas.calls.take(rows).select_cell_types(rng.permutation(atlas.calls.cell_types).tolist())
    baseline = cl.locus_cluster(atlas.calls, graph_size=500, threads=1)
    shuffled_result = cl.locus_cluster(shuffled, graph_size=500, threads=3)
    assert shuffled_result.groups.to_frame().equals(baseline.groups.to_frame().iloc[rows].reset_index(drop=True))
    assert all(
        getattr(baseline, name).equals(getattr(shuffled_result, name)) for name in ("clusters", "profiles", "fdr_table")
    )


def test_published_form_groups_only_the_graph(atlas):
    unrefined = cl.locus_cluster(atlas.calls, fdr=0.002, refine=False, place=False)
    table, row = unrefined.groups.to_frame(), unrefined.fdr_table.query("chosen").iloc[0]
    assert row["fdr"] == 0.002
    assert set(table["placement"]) == {"graph", "unplaced", "ubiquitous", "set_aside"}
    assert (table["group"][table["placement"] == "unplaced"] == ".").all()
    assert (table["placement"] == "graph").sum() == round(row["clustered_share"] * unrefined.counts["graph_loci"])
    assert len(unrefined.clusters) == row["clusters"] + 1
    assert unrefined.clusters["size"].min() >= 30


def test_engines_agree():
    calls = cl.read_calls(TEST_DATA / "calls.tsv")
    networkit_result, python_louvain_result = (
        cl.locus_cluster(calls, engine=engine, refine=False) for engine in ("networkit", "python-louvain")
    )
    assert adjusted_rand_score(networkit_result.groups.codes, python_louvain_result.groups.codes) > 0.9


def test_resolution_and_min_cluster_size_set_the_number_of_clusters(atlas, result):
    coarse_count, fine_count = (len(cl.locus_cluster(atlas.calls, resolution=value).clusters) for value in (0.1, 3))
    assert coarse_count < len(result.clusters) < fine_count
    assert cl.locus_cluster(atlas.calls, resolution=3, min_cluster_size=150).clusters["size"][:-1].min() >= 150


def test_few_cell_types_use_the_abundant_patterns():
    rows = [[1, 0, 0, 0]] * 60 + [[0, 1, 1, 0]] * 40 + [[1, 1, 1, 1]] * 20 + [[1, 0, 0, 1], [0, 0, 0, 0]]
    clustering = cl.locus_cluster(make_calls(rows))
    table = clustering.groups.to_frame()
    assert clustering.counts["method"] == "patterns"
    assert table["group"].tolist() == ["L1"] * 60 + ["L2"] * 40 + ["ubiquitous"] * 20 + ["L1", "."]
    assert table["placement"].tolist()[-4:] == ["ubiquitous", "ubiquitous", "likelihood", "set_aside"]


def test_calls_without_structure_are_not_divided():
    clustering = cl.locus_cluster(make_calls(np.random.default_rng(0).random((1500, 40)) < 0.3))
    assert (clustering.counts["method"], clustering.groups.names) == ("single", ("L1",))


@pytest.mark.parametrize(
    ("shape", "open_fraction"), [((1, 2), 1), ((5, 2), 0.5), ((50, 1), 0.5), ((50, 20), 0.3), ((9, 9), 0)]
)
def test_degenerate_studies_give_a_result(shape, open_fraction, tmp_path):
    cl.locus_cluster(make_calls(np.random.default_rng(0).random(shape) < open_fraction)).save(tmp_path)
    assert len(read_tsv(tmp_path / "groups.tsv")) == shape[0]


@pytest.mark.parametrize(
    "parameters",
    [{"fdr": 0}, {"fdr": np.nan}, {"resolution": np.inf}, {"engine": "x"}, {"min_open": 25}, {"graph_size": 10**6}],
)
def test_invalid_parameters_are_rejected(atlas, parameters):
    with pytest.raises(cl.SettingError, match=next(iter(parameters))):
        cl.locus_cluster(atlas.calls, **parameters)


def test_command_writes_its_tables(tmp_path):
    run_command("locus-cluster", "--calls", TEST_DATA / "calls.tsv", "-o", tmp_path)
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert summary["files"] == ["clusters.tsv", "fdr.tsv", "groups.tsv", "profiles.tsv"]
    assert (
        cl.read_groups(tmp_path / "groups.tsv").sizes().tolist() == read_tsv(tmp_path / "clusters.tsv")["size"].tolist()
    )


@pytest.mark.parametrize(
    ("cell_type_count", "programme_count", "min_score"), [(11, 5, 0.4), (60, 12, 0.7), (200, 8, 0.7)]
)
def test_simulated_programmes_are_recovered(cell_type_count, programme_count, min_score):
    """Average over simulations, since the score of a single one varies from 0.62 to 0.84 at 60 cell types."""
    atlases = [simulate_atlas(cell_type_count, 4000, programme_count, seed=seed) for seed in range(4)]
    groupings = [cl.locus_cluster(atlas.calls, graph_size=1000).groups for atlas in atlases]
    scores = [
        compute_adjusted_rand_index(atlas.calls, atlas.programmes, groups)
        for atlas, groups in zip(atlases, groupings, strict=True)
    ]
    assert np.mean(scores) >= min_score


def test_atlas78():
    calls = cl.read_calls(require_shared_data("simulated/atlas78/calls.tsv.gz"))
    truth = cl.read_groups(require_shared_data("simulated/atlas78/groups.tsv.gz"), calls.loci)
    assert compute_adjusted_rand_index(calls, truth, cl.locus_cluster(calls).groups) >= 0.8


def binarize_immgen():
    sheet = require_shared_data("immgen/samples.tsv")
    return cl.binarize(sheet, cl.master_list(sheet).loci).calls


@pytest.mark.parametrize(
    ("load_calls", "min_explained"),
    [(binarize_immgen, 0.52), (lambda: require_shared_data("encode_dhs/calls.tsv.gz"), 0.45)],
)
def test_real_data(load_calls, min_explained):
    counts = cl.locus_cluster(load_calls()).counts
    assert counts["method"] == "graph"
    assert counts["grouped_loci"] == counts["eligible_loci"] + counts["specific_loci"]
    assert counts["groups"] - counts["specific_groups"] <= 30
    assert counts["explained"] >= min_explained
