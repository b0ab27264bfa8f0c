import json
import shutil

import numpy as np
import pandas as pd
import pysam
import pytest
from scipy import stats

import chromlineage as cl
from chromlineage.io.intervals.regions import name_region_sets
from support import TEST_DATA, make_calls, make_groups, read_tsv, require_shared_data, run_command

CALLS, GROUPS, PEAKS = TEST_DATA / "calls.tsv", TEST_DATA / "groups.tsv", TEST_DATA / "EBF_ChIP.narrowPeak"
INPUTS = {
    "motifs": TEST_DATA / "motifs.jaspar",
    "genome": TEST_DATA / "genome.fa.gz",
    "regions": PEAKS,
    "genes": TEST_DATA / "genes.gtf",
    "gene_sets": TEST_DATA / "gene_sets.gmt",
    "enhancers": PEAKS,
}
INPUT_ARGUMENTS = [part for name, path in INPUTS.items() for part in ("--" + name.replace("_", "-"), path)]


@pytest.fixture(scope="module")
def output_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("enrichment")
    run_command(
        "enrichment",
        "--calls",
        CALLS,
        "--groups",
        GROUPS,
        *INPUT_ARGUMENTS,
        "--export",
        "--threads",
        1,
        "-o",
        directory,
    )
    return directory


def test_simulated_enrichments_are_recovered(output_directory):
    def read_significant(file_name, column):
        return read_tsv(output_directory / file_name).query("group == 'B_lineage' and q < 0.05")[column].tolist()

    assert read_significant("motifs.tsv", "motif_name") == ["EBF-like"]
    assert read_significant("regions.tsv", "regions") == ["EBF_ChIP"]
    assert read_significant("gene_sets.tsv", "gene_set") == ["B_lineage_genes"]
    logo = read_tsv(output_directory / "motif_matrices.tsv").query("motif_name == 'EBF-like'")
    (motif,) = [candidate for candidate in cl.read_motifs(INPUTS["motifs"]) if candidate.name == "EBF-like"]
    assert np.array_equal(logo[list("ACGT")], motif.probabilities)


def test_motif_loci_defaults_to_distal(output_directory):
    counts = json.loads((output_directory / "summary.json").read_text())["counts"]
    assert counts["motif_loci"] == counts["distal_loci"] < counts["loci"]
    assert cl.enrichment(CALLS, GROUPS, **INPUTS, motif_loci="all").counts["motif_loci"] == counts["loci"]


def test_output_is_independent_of_input_order_and_threads(output_directory, tmp_path):
    calls = read_tsv(CALLS).sample(frac=1, random_state=0).reset_index(drop=True)
    calls = calls[[*calls.columns[:4], *calls.columns[:3:-1]]]
    groups = read_tsv(GROUPS).iloc[::-1]
    (tmp_path / "motifs").write_text(">" + ">".join(INPUTS["motifs"].read_text().split(">")[:0:-1]))
    cl.enrichment(calls, groups, **{**INPUTS, "motifs": tmp_path / "motifs"}, export=True, threads=2).save(tmp_path)
    for path in output_directory.rglob("*.*"):
        expected, actual = path.read_text(), (tmp_path / path.relative_to(output_directory)).read_text()
        is_per_locus = path.name == "nearest_genes.tsv"
        assert sorted(expected.split("\n")) == sorted(actual.split("\n")) if is_per_locus else expected == actual, path


def test_export_contains_each_group_and_a_matched_background(output_directory):
    genome = {record.name: record.sequence for record in pysam.FastxFile(str(INPUTS["genome"]))}
    groups = read_tsv(GROUPS)
    for row in read_tsv(output_directory / "export" / "index.tsv").itertuples():
        members = set(groups["id"][groups["group"] == row.group])
        beds = [
            read_tsv(output_directory / "export" / subdirectory / f"{row.file}.bed", header=None)
            for subdirectory in ("groups", "backgrounds")
        ]
        assert set(beds[0][3]) == members
        assert len(beds[1]) == row.background_loci > 0
        assert members.isdisjoint(beds[1][3])
        records = list(pysam.FastxFile(str(output_directory / "export" / "backgrounds" / f"{row.file}.fa")))
        assert [record.sequence for record in records] == [
            genome[chrom][start:end] for chrom, start, end in beds[1][[0, 1, 2]].to_numpy()
        ]


def test_the_background_of_a_gc_rich_group_is_gc_rich():
    hits = cl.motif_scan(CALLS, INPUTS["motifs"], INPUTS["genome"]).hits
    is_member = (hits.gc > np.quantile(hits.gc, 0.7)) & (np.arange(len(hits.gc)) % 2 == 0)
    groups = cl.Grouping(hits.loci, ("../a b",), is_member - 1)
    export = cl.enrichment(CALLS, groups, genome=INPUTS["genome"], export=True).export
    assert hits.gc[export.backgrounds["../a b"]].mean() == pytest.approx(hits.gc[is_member].mean(), abs=0.005)
    assert "groups/a_b.fa" in export.files()


def test_overlapping_groups_are_tested_independently(tmp_path):
    cl.branches(CALLS, TEST_DATA / "tree.csv").save(tmp_path)
    changes = read_tsv(tmp_path / "changes.tsv")
    assert changes["id"].duplicated().any()
    joint_result = cl.enrichment(CALLS, tmp_path / "changes.tsv", **INPUTS)
    name = changes["group"].mode()[0]
    single_result = cl.enrichment(CALLS, changes[changes["group"] == name], **INPUTS)
    for field in ("motifs", "regions", "annotation", "gene_sets"):
        tables = [getattr(result, field).drop(columns="q", errors="ignore") for result in (joint_result, single_result)]
        pd.testing.assert_frame_equal(tables[0][tables[0]["group"] == name].reset_index(drop=True), tables[1])


@pytest.mark.parametrize("group_count", [0, 1, 1000])
def test_group_counts_from_zero_to_a_thousand(group_count, tmp_path):
    loci = cl.read_loci(CALLS)
    codes = np.arange(len(loci)) % group_count if group_count else np.full(len(loci), -1)
    grouping = cl.Grouping(loci, tuple(map(str, range(group_count))), codes)
    result = cl.enrichment(CALLS, grouping, **INPUTS, motif_loci="all", export=group_count < 1000)
    result.save(tmp_path)
    assert len(result.annotation) == len(result.regions) == result.motifs["group"].nunique() == group_count
    assert (result.motifs["q"] > 0.05).all()


def test_regions_count_by_summit_where_there_is_one():
    calls = make_calls(np.arange(40)[:, None] // 10 == [0, 3])
    start = np.arange(12) * 1000 + 400
    peaks = pd.DataFrame({"chrom": "1", "start": start, "end": start + 300, "summit": [99] * 8 + [100] * 3 + [-1]})
    narrow_peak = peaks.iloc[:, :3].assign(
        name=".", score=0, strand=".", signal=1.5, p=1.5, q=1.5, peak=peaks["summit"]
    )
    regions = {"summits": narrow_peak.set_axis(range(10), axis=1), "plain": peaks.iloc[:, :3]}
    result = cl.enrichment(calls, make_groups(np.arange(40) // 10), regions=regions, null="unmatched")
    table = result.regions.set_index(["regions", "group"]).sort_index()
    assert table.loc["plain", "observed"].tolist() == [10, 2, 0, 0]
    assert table.loc["summits", "observed"].tolist() == [8, 1, 0, 0]
    first_row = table.loc["summits", "g0"]
    assert [first_row["ratio"], first_row["p"]] == pytest.approx([8 / 2.25, stats.hypergeom.sf(7, 40, 9, 10)])
    assert result.region_cell_types.iloc[0, :7].tolist() == ["plain", "c0", 4, 1, 1, 1, pytest.approx(0.25)]


def test_region_sets_get_distinct_names(tmp_path):
    for name in ("a/peaks.bed.gz", "b/peaks.bed.gz", "x=y.bed"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(PEAKS, tmp_path / name)
    region_sources = name_region_sets([*tmp_path.rglob("*.bed*"), f"PU.1 in B={PEAKS}"])
    assert list(region_sources) == ["a/peaks", "b/peaks", "PU.1 in B", "x=y"]
    assert region_sources["PU.1 in B"] == PEAKS
    with pytest.raises(cl.SettingError, match="more than one region set"):
        name_region_sets([PEAKS, PEAKS])


def test_coclusters_come_from_tree_cocluster_for_the_same_groups():
    table = cl.tree_cocluster(CALLS, GROUPS, TEST_DATA / "tree.csv").accessibility
    motifs = cl.enrichment(CALLS, GROUPS, **INPUTS, coclusters=table).motifs
    assert motifs.query("group == 'B_lineage'")["score"].iloc[0] > 0.8
    with pytest.raises(cl.InputError, match="'other' is not in the groups"):
        cl.enrichment(CALLS, GROUPS, **INPUTS, coclusters=table.assign(group="other"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "nothing to test"),
        (INPUT_ARGUMENTS[:2], "either --genome or"),
        (INPUT_ARGUMENTS[2:6], "only used with --motifs"),
        ([*INPUT_ARGUMENTS[:4], "--sequences", PEAKS], "either --genome or"),
        ([*INPUT_ARGUMENTS[:4], "--hits", PEAKS], "not both"),
        (INPUT_ARGUMENTS[8:10], "require --genes"),
    ],
)
def test_incompatible_options_are_usage_errors(tmp_path, options, message):
    assert message in run_command(
        "enrichment", "--calls", CALLS, "--groups", GROUPS, *options, "-o", tmp_path, expected_exit_code=2
    )


def test_immgen_has_ebf1_in_b_cells_and_proximal_ubiquitous_loci():
    samples, mm10 = require_shared_data("immgen/samples.tsv"), require_shared_data("mm10")
    calls = cl.binarize(samples, cl.master_list(samples).loci).calls
    groups = cl.locus_cluster(calls).groups
    result = cl.enrichment(
        calls,
        groups,
        regions=[mm10 / "ebf1_B.bed", mm10 / "ebf1_proB.bed", mm10 / "mm10-blacklist.v2.bed.gz"],
        genes=mm10 / "mm10.refGene.TSS.bed",
        enhancers=mm10 / "LaraAstiaso2014_blood_enhancers.bed.gz",
    )
    profiles = pd.DataFrame(groups.compute_means(calls.values), groups.names, calls.cell_types)
    b_open_fraction = profiles[["B.Fem.Sp", "B.FrE.BM", "B.MZ.Sp", "B.T2.Sp", "B.mem.Sp"]].mean(axis=1)
    other_open_fraction = profiles.loc[:, ~profiles.columns.str.startswith("B.")].mean(axis=1)
    ebf1 = result.regions[result.regions["regions"] == "ebf1_B"].set_index("group")
    b_specific_rows = ebf1[(b_open_fraction > 0.5) & (other_open_fraction < 0.2)]
    assert len(b_specific_rows) > 0
    assert (b_specific_rows["q"] < 1e-6).all()
    assert (ebf1[b_open_fraction < 0.1]["ratio"] < 1).all()
    top_row = result.region_cell_types.query("regions == 'ebf1_B'").iloc[0]
    assert top_row["cell_type"].startswith("B.")
    assert top_row["q"] < 0.01
    fractions = result.annotation.set_index("group")
    assert fractions.loc["ubiquitous", "proximal"] > 0.5
    assert (fractions["distal"][profiles.mean(axis=1) < 0.3] > 0.5).all()
