"""Which results the report joins, shows separately and excludes."""

import json
from dataclasses import replace

import numpy as np
import pytest

import chromlineage
from chromlineage.core.errors import InputError
from chromlineage.simulation.atlas import simulate_atlas
from support import TEST_DATA, read_tsv


@pytest.fixture(scope="module")
def atlas():
    return simulate_atlas(8, 1500, 4)


@pytest.fixture(scope="module")
def run_result(atlas):
    return chromlineage.run(calls=atlas.calls, tree=atlas.lineage, permutations=9)


def test_an_enrichment_of_shuffled_groups_is_shown_separately(atlas, run_result):
    groups = run_result["locus-cluster"].groups
    shuffled = replace(groups, codes=np.random.default_rng(0).permutation(groups.codes))

    def run_enrichment(grouping, name):
        return chromlineage.enrichment(
            atlas.calls, grouping, regions={name: grouping.loci.take(grouping.codes == 0).to_frame()}
        )

    report = chromlineage.report([run_result, run_enrichment(groups, "real"), run_enrichment(shuffled, "control")])
    findings = " ".join(report.findings)
    assert "real in" in findings and "control" not in findings
    assert "enrichment was computed from other groups" in report.findings[0]
    assert set(report.figures["locus_clusters_regions"].table["Region set"]) == {"real"}
    assert set(report.figures["groups_regions"].table["Region set"]) == {"control"}
    assert report.html.index('id="other-groups"') < report.html.index('data-name="groups_regions" data-set=""')


@pytest.mark.parametrize("has_the_same_loci", [True, False])
def test_a_stale_directory_from_another_study_is_excluded(atlas, run_result, tmp_path, has_the_same_loci):
    other_calls = simulate_atlas(8, 1500, 4, seed=1).calls
    if has_the_same_loci:
        other_calls = replace(atlas.calls, values=atlas.calls.values[::-1])
    groups = chromlineage.locus_cluster(other_calls).groups
    chromlineage.stability(other_calls, groups, resamples=2).save(tmp_path / "stability")
    run_result.save(tmp_path)
    report = chromlineage.report(tmp_path)
    assert "stability is excluded because it was computed from other calls" in report.findings[0]
    assert report.findings[1:] == run_result["report"].findings
    assert report.figures.keys() == run_result["report"].figures.keys()


def test_a_result_on_another_tree_is_excluded_or_rejected(atlas, run_result):
    linear_tree = chromlineage.Lineage.from_edges(zip(atlas.lineage.names, atlas.lineage.names[1:], strict=False))
    other_result = chromlineage.branches(atlas.calls, linear_tree, permutations=0)
    report = chromlineage.report([run_result, other_result])
    assert "branches is excluded because it was computed from another tree" in report.findings[0]
    assert report.figures["branches"].to_svg() == run_result["report"].figures["branches"].to_svg()
    with pytest.raises(InputError, match="computed from another tree"):
        chromlineage.report(other_result, tree=atlas.lineage)


def test_a_comparison_of_other_levels_is_excluded(tmp_path):
    counts, sample_sheet = read_tsv(TEST_DATA / "counts.tsv"), TEST_DATA / "condition_samples.tsv"
    reference = read_tsv(sample_sheet)["condition"].iloc[0]
    other_counts = counts.assign(**{counts.columns[-1]: counts.iloc[::-1, -1].to_numpy()})
    original, reordered, modified = (
        chromlineage.levels(sample_sheet, counts=table, reference=reference)
        for table in (counts, counts[::-1], other_counts)
    )
    original.save(tmp_path)
    for levels_result, is_shown in ((reordered, True), (modified, False)):
        report = chromlineage.report([tmp_path, chromlineage.compare(levels_result.levels)])
        assert ("conditions" in report.counts["sections"]) == is_shown
        assert any("computed from other levels" in text for text in report.findings) != is_shown


def test_results_on_rescued_calls_belong_to_the_study(atlas, run_result):
    rescued = chromlineage.qda_rescue(atlas.calls, atlas.signal, run_result["snapshot-index"].groups)
    assert (rescued.calls.values != atlas.calls.values).any()
    downstream_result = chromlineage.branches(rescued.calls, atlas.lineage, permutations=0)
    assert "branches" in chromlineage.report([rescued, downstream_result], atlas.calls).figures
    assert "branches" not in chromlineage.report([run_result["locus-cluster"], downstream_result], atlas.calls).figures


def test_groups_from_other_calls_on_the_same_loci_are_shown_with_a_warning(atlas, run_result):
    report = chromlineage.report(run_result["locus-cluster"], replace(atlas.calls, values=~atlas.calls.values))
    assert "locus-cluster were computed from other calls" in report.findings[0]
    assert "locus_clusters_openness" in report.figures


@pytest.fixture(scope="module")
def first_release_directory(directories_by_commit):
    return directories_by_commit["cb34641"]


def test_results_of_the_first_release_load_completely(first_release_directory):
    report = chromlineage.report(first_release_directory)
    saved_files = json.loads((first_release_directory / "summary.json").read_text())["files"]
    saved_figures = {
        name.removeprefix("figures/").removesuffix(".svg") for name in saved_files if name.startswith("figures/")
    }
    assert len(saved_figures) > 30 and saved_figures <= report.figures.keys()
    assert "other-groups" not in report.counts["sections"]
    assert all(
        phrase in report.html for phrase in ("two-state model", "hypergeometric distribution", "not scaled for depth")
    )
    assert "size factors" not in report.html

    changes, calls = (
        read_tsv(first_release_directory / "branches/changes.tsv"),
        read_tsv(first_release_directory / "calls.tsv").set_index("id"),
    )
    open_fractions = report.group_figures("lost:Ery")["openness_tree"].table.set_index("Cell type")[
        "Share of loci open"
    ]
    assert np.allclose(
        open_fractions, calls.loc[changes["id"][changes["group"] == "lost:Ery"], open_fractions.index].mean()
    )


def test_coclusters_of_the_first_release_are_accepted(first_release_directory):
    calls, groups = first_release_directory / "calls.tsv", first_release_directory / "locus-cluster/groups.tsv"
    regions = {"bound": read_tsv(calls).iloc[:50, :3]}
    result = chromlineage.enrichment(
        calls, groups, regions=regions, coclusters=first_release_directory / "tree-cocluster/accessibility.tsv"
    )
    report = chromlineage.report(
        [first_release_directory / "locus-cluster", first_release_directory / "stability", result]
    )
    assert {"locus_clusters_regions", "group_stability"} <= report.figures.keys()


def test_results_saved_by_434a801_load_completely(directories_by_commit):
    directory = directories_by_commit["434a801"]
    report = chromlineage.report(directory)
    summary = json.loads((directory / "summary.json").read_text())
    figure_files = {name for name in summary["files"] if name.startswith("figures/")}
    assert len(figure_files) > 40 and figure_files <= {f"figures/{name}.svg" for name in report.figures}
    assert {"branches", "conditions", "enrichment", "expression"} <= set(report.counts["sections"])
    assert "other-groups" not in report.counts["sections"]
    assert not any("is excluded because" in finding for finding in report.findings)
    assert all(text in report.html for text in ("negative binomial", "Signal is scaled", "compared with wild_type"))

    branches = read_tsv(directory / "branches/branches.tsv").set_index("child")
    assert report.figures["branches"].table.set_index("Node")["Gained"][branches.index].tolist() == list(
        branches["gains"]
    )
    expected = read_tsv(directory / "compare/cell_types.tsv").set_index("cell_type")["up"]
    (figure,) = (figure for name, figure in report.figures.items() if name.startswith("condition_"))
    assert figure.table.set_index("Node")["More open"].dropna().to_dict() == expected.to_dict()
