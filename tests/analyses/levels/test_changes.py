"""Differential accessibility from counts, tracks and peak scores, against simulated changes and true nulls."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import chromlineage
from chromlineage import Lineage
from chromlineage.simulation.counts import draw_counts
from planted import (
    GAINED_ROWS,
    LOCUS_COUNT,
    compute_branch_changes,
    compute_recall_and_fdr,
    get_group_rows,
    make_locus_table,
    make_top_peaks,
    parse_sample_sheet,
    simulate_parent_child_means,
    simulate_replicate_counts,
)
from support import make_loci, require_shared_data


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("input_name", ["counts", "signal"])
def test_replicates_detect_fourfold_changes_at_the_nominal_fdr(rng, input_name):
    a, b = simulate_parent_child_means(rng)
    table = simulate_replicate_counts(rng, a=a, b=b)
    if input_name == "signal":
        table[table.columns[4:]] = table[table.columns[4:]] * 0.0137
    changes = compute_branch_changes(["ab"], **{input_name: table})
    recall, fdr = compute_recall_and_fdr(changes)
    assert recall > 0.85
    assert fdr < 0.07
    assert changes["q"].max() < 0.05
    gain_fold_changes = changes[(changes["start"] // 1000).isin(GAINED_ROWS)]["log2_fold_change"]
    assert gain_fold_changes.median() == pytest.approx(2, abs=0.1 if input_name == "counts" else 0.5)


def test_without_replicates_there_is_a_probability_and_no_q(rng):
    a, b = simulate_parent_child_means(rng)
    changes = compute_branch_changes(["ab"], counts=make_locus_table(a=rng.poisson(a), b=rng.poisson(b / 2)))
    recall, fdr = compute_recall_and_fdr(changes)
    assert recall > 0.6
    assert fdr < 0.05
    assert changes["q"].isna().all()
    assert changes["probability"].between(0.95, 1).all()


@pytest.mark.parametrize(("reads", "fraction"), [(200, 0.2), (10, 0.05), (0.5, 0.05)])
def test_a_library_split_in_two_has_no_changes(rng, reads, fraction):
    library = rng.poisson(simulate_parent_child_means(rng, median_reads=reads)[0])
    subsample = rng.binomial(library, fraction)
    assert len(compute_branch_changes(["ab"], counts=make_locus_table(a=library - subsample, b=subsample))) <= 2


def test_replicates_of_one_cell_type_have_no_changes(rng):
    means, _ = simulate_parent_child_means(rng)
    assert len(compute_branch_changes(["ab"], counts=simulate_replicate_counts(rng, a=means, b=means))) <= 2


def test_unbalanced_batch_effect_is_adjusted_for(rng):
    a, b = simulate_parent_child_means(rng)
    batch_effects = {"old": 1, "new": rng.lognormal(0, 0.7, LOCUS_COUNT)}
    sheet = parse_sample_sheet(
        "sample cell_type batch; 1 a old; 2 a old; 3 a old; 4 a new; 5 b old; 6 b new; 7 b new; 8 b new"
    )
    means = {"a": a, "b": b}
    table = make_locus_table(
        **{
            f"s{name}": draw_counts(means[cell_type] * batch_effects[batch], rng)
            for name, cell_type, batch in sheet.values
        }
    )
    sheet["sample"] = "s" + sheet["sample"]
    recall, fdr = compute_recall_and_fdr(compute_branch_changes(["ab"], sheet, counts=table))
    assert recall > 0.85
    assert fdr < 0.07
    assert (
        compute_recall_and_fdr(compute_branch_changes(["ab"], sheet.drop(columns="batch"), counts=table))[0]
        < recall - 0.1
    )


def test_batch_confounded_with_cell_type_gives_a_warning(rng, caplog):
    a, b = simulate_parent_child_means(rng)
    sheet = parse_sample_sheet("sample cell_type batch; a_rep0 a x; a_rep1 a x; b_rep0 b y; b_rep1 b y")
    assert (
        compute_recall_and_fdr(compute_branch_changes(["ab"], sheet, counts=simulate_replicate_counts(rng, a=a, b=b)))[
            0
        ]
        > 0.8
    )
    assert "No batch links 'a' and 'b'" in caplog.text


def test_peak_scores_detect_changes_across_units_and_depths(rng):
    a, b = (means * rng.lognormal(0, 0.1, LOCUS_COUNT) for means in simulate_parent_child_means(rng, fold_change=6))
    changes = compute_branch_changes(
        ["ab"], {"a": make_top_peaks(a, 5000), "b": make_top_peaks(b**2, 3000)}, make_loci(LOCUS_COUNT)
    )
    strong_gains = {row for row in GAINED_ROWS if b[row] > np.quantile(b, 0.7)}
    assert len(get_group_rows(changes, "gained:b") & strong_gains) > 0.8 * len(strong_gains)
    assert compute_recall_and_fdr(changes)[1] < 0.3


def test_dropping_the_weaker_half_of_the_peaks_changes_nothing(rng):
    scores, other_scores = simulate_parent_child_means(rng)
    samples = {
        "a": make_top_peaks(scores, 4000),
        "b": make_top_peaks(scores, 2000),
        "c": make_top_peaks(other_scores, 4000),
    }
    assert set(compute_branch_changes(["ab", "ac"], samples, make_loci(LOCUS_COUNT))["child"]) == {"c"}


def test_unrelated_cell_type_does_not_affect_a_branch(rng):
    a, b = map(rng.poisson, simulate_parent_child_means(rng, fold_change=2))
    two_type_counts = compute_branch_changes(["ab"], counts=make_locus_table(a=a, b=b))["group"].value_counts()
    unrelated = rng.poisson(300 * rng.lognormal(0, 2, LOCUS_COUNT))
    three_type_counts = compute_branch_changes(["ab", "ac"], counts=make_locus_table(a=a, b=b, c=unrelated))[
        "group"
    ].value_counts()
    assert three_type_counts[two_type_counts.index].tolist() == pytest.approx(two_type_counts.tolist(), rel=0.03)


def test_shared_changes_are_assigned_to_an_unsampled_ancestor(rng):
    root, changed = simulate_parent_child_means(rng, fold_change=8, median_reads=100)
    table = simulate_replicate_counts(rng, r=root, a=changed, b=changed)
    changes = compute_branch_changes(["rx", "xa", "xb"], counts=table)
    assert compute_recall_and_fdr(changes, "x")[0] > 0.8
    assert changes["child"].isin(["a", "b"]).sum() < 0.5 * (changes["child"] == "x").sum()
    assert changes["q"].isna().all()


def test_changes_are_independent_of_input_order_and_threads(rng):
    a, b = simulate_parent_child_means(rng)
    table = simulate_replicate_counts(rng, a=a, b=b, c=a, d=b)
    sheet = pd.DataFrame({"sample": table.columns[4:]}).assign(
        cell_type=lambda frame: frame["sample"].str[0], batch=lambda frame: frame["sample"].str[-1]
    )
    edges = ["ab", "ax", "xc", "xd"]
    expected = compute_branch_changes(edges, sheet, counts=table, threads=1)
    shuffled = table.sample(frac=1, random_state=0)[[*table.columns[:4], *table.columns[:3:-1]]]
    actual = compute_branch_changes(edges, sheet[::-1], counts=shuffled, threads=3)
    pd.testing.assert_frame_equal(expected, actual.sort_values("start", kind="stable", ignore_index=True))


def test_held_out_erythroid_stage_is_inferred_better_than_by_its_parent():
    counts = chromlineage.read_signal(require_shared_data("erythroid_counts/counts.tsv.gz")).take(slice(None, None, 4))
    truth = chromlineage.levels(counts=counts).calls
    normalized = chromlineage.levels(
        counts=counts.select_cell_types([name for name in counts.cell_types if name != "P2"])
    )
    tree = require_shared_data("erythroid_counts/tree.csv")
    inferred = chromlineage.branches(normalized.calls, tree, normalized.levels, permutations=0).progenitors.values > 0.5
    held_out, parent = (truth.select_cell_types([name]).values for name in ("P2", "P1"))
    assert (inferred != held_out).sum() < 0.8 * (parent != held_out).sum()


@pytest.mark.parametrize(("input_name", "scale_factor"), [("counts", 1), ("signal", 0.013)])
def test_ciona_gives_about_as_many_changes_as_limma_voom(input_name, scale_factor):
    table = chromlineage.read_signal(require_shared_data("ciona/counts.tsv.gz"))
    inputs = {input_name: replace(table, values=table.values * scale_factor)}
    normalized = chromlineage.levels(require_shared_data("ciona/samples_control.tsv"), **inputs)
    tree = Lineage.from_edges([("heart_6hpf", "heart_10hpf"), ("heart_10hpf", "heart_18hpf")])
    branch_table = chromlineage.branches(normalized.calls, tree, normalized.levels).branches
    assert (branch_table["gains"] + branch_table["losses"]).tolist() == pytest.approx([9710, 1051], rel=0.3)
