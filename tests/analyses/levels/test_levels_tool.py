"""The inputs and files of `levels`, and `run` from counts."""

import numpy as np
import pytest

import chromlineage
from chromlineage import InputError, Lineage, SettingError
from planted import (
    LOCUS_COUNT,
    compute_branch_changes,
    make_locus_table,
    make_top_peaks,
    parse_sample_sheet,
    simulate_parent_child_means,
    simulate_replicate_counts,
)
from support import TEST_DATA, make_loci, read_tsv, run_command

COUNTS, SAMPLE_SHEET, TREE = (TEST_DATA / name for name in ("counts.tsv", "count_samples.tsv", "tree.csv"))


@pytest.fixture
def count_table():
    rng = np.random.default_rng(0)
    a, b = simulate_parent_child_means(rng)
    return simulate_replicate_counts(rng, 2, a=a, b=b)


def test_size_factors_and_calls_match_the_simulation():
    rng = np.random.default_rng(0)
    is_open = rng.random((LOCUS_COUNT, 3)) < 0.4
    counts = rng.poisson(np.where(is_open, 60, 3) * [0.3, 1, 4]).T
    result = chromlineage.levels(counts=make_locus_table(a=counts[0], b=counts[1], c=counts[2]))
    assert (result.calls.values == is_open).mean(axis=0).min() > 0.97
    assert (result.samples["depth"] / result.samples["depth"][1]).tolist() == pytest.approx([0.3, 1, 4], rel=0.2)


def test_normalized_calls_from_peaks_are_independent_of_depth():
    scores, _ = simulate_parent_child_means(np.random.default_rng(0))
    calls = chromlineage.levels(
        {"a": make_top_peaks(scores, 3000), "b": make_top_peaks(scores, 2000)}, make_loci(LOCUS_COUNT)
    ).calls
    assert calls.values.sum(axis=0) == pytest.approx([2000, 2000], abs=15)


def test_peaks_without_scores_give_no_levels():
    peaks = make_loci(9).to_frame().drop(columns="id")
    result = chromlineage.levels({"a": peaks, "b": peaks[:5]}, make_loci(9))
    assert (result.levels, result.files(), result.counts["evidence"]) == (None, {}, "calls")


def test_levels_round_trip_through_a_file(tmp_path):
    rng = np.random.default_rng(0)
    signal = make_locus_table(
        **{"=a": rng.random(LOCUS_COUNT), 'b "β"_rep1': rng.random(LOCUS_COUNT), 'b "β"_rep2': rng.random(LOCUS_COUNT)}
    )
    signal.iloc[::7, 4] = np.nan
    result = chromlineage.levels(signal=signal)
    result.save(tmp_path)
    loaded = chromlineage.read_levels(tmp_path / "levels.tsv")
    np.testing.assert_array_equal(loaded.values, result.levels.values)
    assert [vars(sample) for sample in loaded.samples] == [vars(sample) for sample in result.levels.samples]
    assert (loaded.depths.tolist(), loaded.evidence) == (result.levels.depths.tolist(), "tracks")
    changes = chromlineage.branches(result.calls, Lineage.from_edges([loaded.cell_types]), loaded).changes
    assert not (changes["start"] % 7000 == 0).any()


def test_sample_sheet_selects_and_labels_the_columns(count_table):
    renamed = count_table.set_axis(
        [*count_table.columns[:4], "/d/s1.bam", "/d/s2.sorted.bam", "s3", "s4"], axis=1
    ).assign(other=1)
    sheet = parse_sample_sheet("Sample Cell_Type; s3 b; s1 a; s2 a; s4 b")
    assert compute_branch_changes(["ab"], sheet, counts=renamed).equals(
        compute_branch_changes(["ab"], counts=count_table)
    )


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("sample cell_type; a_rep0 a; b_rep7 b", "no column for 'b_rep7'"),
        ("sample cell_type; a_rep0 a; a_rep0 b", "'a_rep0' is listed twice"),
        ("sample cell_type batch; a_rep0 a x; b_rep0 b NA", "line 3: the batch is missing"),
        ("sample cell_type batch; a_rep0 a x; b_rep0 b X", "differ only in case"),
        ("sample cell_type; a_rep0 a; a_rep1 a.; b_rep0 b", "'a.' and 'a' differ only"),
        ("cell_type batch; a x; a y; b x", "no `sample` that names a column"),
    ],
)
def test_invalid_sample_sheet_is_rejected(count_table, sheet, message):
    with pytest.raises(InputError, match=message):
        chromlineage.levels(parse_sample_sheet(sheet), counts=count_table)


def test_invalid_counts_and_levels_are_rejected(count_table):
    with pytest.raises(InputError, match=r"'b_rep1' has 0\.5 at chr1:0-500, which is not a raw count"):
        chromlineage.levels(counts=count_table.assign(b_rep1=0.5))
    with pytest.raises(InputError, match="no positive value for 'b_rep1'"):
        chromlineage.levels(counts=count_table.assign(b_rep1=0))
    with pytest.raises(InputError, match=r"is not the levels\.tsv"):
        chromlineage.read_levels(COUNTS)


def test_conditions_are_never_merged():
    with pytest.raises(SettingError, match="'knockout', 'wild_type'; select one with --reference"):
        chromlineage.run(TEST_DATA / "condition_samples.tsv", counts=COUNTS)


def test_run_from_counts_writes_changes_that_downstream_tools_accept(tmp_path):
    output_directory, genes = tmp_path / "out", TEST_DATA / "genes.gtf"
    run_command(
        "run", "--counts", COUNTS, "--samples", SAMPLE_SHEET, "--tree", TREE, "--genes", genes, "-o", output_directory
    )
    assert (output_directory / "calls.tsv").read_bytes() == (output_directory / "levels" / "calls.tsv").read_bytes()
    changes, nearest = (
        read_tsv(output_directory / name) for name in ("branches/changes.tsv", "enrichment/nearest_genes.tsv")
    )
    assert changes["gene"].tolist() == nearest.set_index("id")["gene"][changes["id"]].tolist()
    gained = changes[changes["group"] == "gained:MEP"]
    true_loci = read_tsv(TEST_DATA / "truth" / "programmes.tsv").query("group == 'erythroid'")
    assert true_loci["id"].isin(gained["id"]).mean() > 0.8
    bed = read_tsv(output_directory / "summarize-branches" / "beds" / "gained_MEP.bed", header=None)
    assert bed[3].tolist() == gained["id"].tolist()

    input_arguments = (
        "--groups",
        output_directory / "branches" / "changes.tsv",
        "--calls",
        output_directory / "calls.tsv",
    )
    run_command("summarize", *input_arguments, "-o", tmp_path / "summary")
    assert read_tsv(tmp_path / "summary" / "sizes.tsv").equals(
        read_tsv(output_directory / "summarize-branches" / "sizes.tsv")
    )
    run_command("report", *input_arguments, "-o", tmp_path / "report")
    run_command("tree-cocluster", *input_arguments, "--tree", TREE, "-o", tmp_path / "clusters")
    assert "gained:MEP" in set(read_tsv(tmp_path / "clusters" / "group_means.tsv")["group"])
    assert "needs each in one group" in run_command(
        "stability", *input_arguments, "-o", tmp_path / "stable", expected_exit_code=1
    )


def test_signal_accepts_replicate_columns_with_or_without_calls(count_table):
    signal = count_table.assign(**{name: count_table[name] / 7 for name in count_table.columns[4:]})
    without_calls = chromlineage.run(signal=signal, tree=Lineage.from_edges(["ab"]))
    with_calls = chromlineage.run(calls=without_calls.calls, signal=signal, tree=without_calls.tree)
    assert without_calls.calls.cell_types == ("a", "b")
    assert with_calls["branches"].changes.equals(without_calls["branches"].changes)
    assert without_calls["branches"].changes["q"].notna().all()


def test_low_depth_replicates_keep_their_total_signal():
    rng = np.random.default_rng(0)
    means = rng.lognormal(0, 1, LOCUS_COUNT)
    size_factors = {"a": 3, "b": 0.02}
    table = make_locus_table(
        **{
            f"{name}_rep{replicate}": rng.poisson(means * size_factor)
            for name, size_factor in size_factors.items()
            for replicate in range(6)
        }
    )
    deep_total, shallow_total = chromlineage.levels(counts=table).signal.values.sum(axis=0)
    assert shallow_total == pytest.approx(deep_total, rel=0.1)
