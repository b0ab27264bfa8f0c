"""Differential accessibility between conditions, against simulated effects."""

import numpy as np
import pandas as pd
import pytest

import chromlineage
from chromlineage import InputError, Lineage, SettingError
from planted import (
    CHANGED_COUNT,
    GAINED_ROWS,
    LOCUS_COUNT,
    LOST_ROWS,
    get_group_rows,
    simulate_parent_child_means,
    simulate_replicate_counts,
)
from support import TEST_DATA, read_tsv, run_command


def run_compare(tree=None, reference="wt", **means):
    """Simulate replicates and run `compare`. Each key of `means` is a cell type and a condition, such as `b_ko`."""
    counts = simulate_replicate_counts(np.random.default_rng(1), **means)
    sheet = pd.DataFrame([(name, *name.split("_")[:2]) for name in counts.columns[4:]])
    sheet.columns = ["sample", "cell_type", "condition"]
    normalized = chromlineage.levels(sheet, counts=counts, reference="wt")
    return chromlineage.compare(normalized.levels, tree and Lineage.from_edges(tree), reference=reference)


@pytest.fixture
def means():
    return simulate_parent_child_means(np.random.default_rng(0))


def test_fourfold_effects_are_detected_only_in_the_affected_cell_type(means):
    baseline, altered = means
    result = run_compare(a_wt=baseline, a_ko=baseline, b_wt=baseline, b_ko=altered)
    up, down = (get_group_rows(result.differences, f"{change}:b in ko") for change in ("up", "down"))
    true_positives = len(up & GAINED_ROWS) + len(down & LOST_ROWS)
    assert true_positives > 0.85 * 2 * CHANGED_COUNT
    assert true_positives > 0.93 * len(result.differences)
    assert result.cell_types[["up", "down"]].values.tolist() == [[0, 0], [len(up), len(down)]]
    reversed_result = run_compare(reference="ko", a_wt=baseline, a_ko=baseline, b_wt=baseline, b_ko=altered)
    assert get_group_rows(reversed_result.differences, "down:b in wt") == up


def test_changes_fail_or_appear_only_on_branches_with_an_interaction(means):
    baseline, altered = means
    result = run_compare(
        ["ax", "xb", "ac", "ad"],
        a_wt=baseline,
        a_ko=baseline,
        b_wt=altered,
        b_ko=baseline,
        c_wt=baseline,
        c_ko=altered,
        d_wt=altered,
        d_ko=altered,
    )
    expected_rows = {
        "gain_fails:b": GAINED_ROWS,
        "loss_fails:b": LOST_ROWS,
        "gain_appears:c": GAINED_ROWS,
        "loss_appears:c": LOST_ROWS,
    }
    true_positives = [
        len(get_group_rows(result.changes, f"{group} in ko") & rows) for group, rows in expected_rows.items()
    ]
    assert min(true_positives) > 0.55 * CHANGED_COUNT
    assert sum(true_positives) > 0.95 * len(result.changes)
    assert result.branches["parent"].tolist() == ["a"] * 3


def test_equal_effects_in_parent_and_child_give_no_interaction(means):
    baseline, altered = means
    branch_fold_changes = np.random.default_rng(2).choice([1, 6], LOCUS_COUNT, p=[0.9, 0.1])
    result = run_compare(
        ["ab"], a_wt=baseline, a_ko=altered, b_wt=baseline * branch_fold_changes, b_ko=altered * branch_fold_changes
    )
    assert len(result.differences) > 3 * CHANGED_COUNT
    assert len(result.changes) <= 3


def test_cell_type_missing_from_one_condition_is_excluded(means, caplog):
    baseline, altered = means
    result = run_compare(["ab", "bc"], a_wt=baseline, b_wt=baseline, b_ko=altered, c_ko=altered)
    assert result.cell_types["cell_type"].tolist() == ["b"]
    assert result.branches.empty
    assert "'c in ko' cannot be compared" in caplog.text


def test_invalid_inputs_raise_errors(means):
    with pytest.raises(InputError, match="has one condition"):
        run_compare(a_wt=means[0], b_wt=means[1])
    with pytest.raises(SettingError, match="'WT' is not the condition of any sample; the conditions are 'ko', 'wt'"):
        run_compare(reference="WT", a_wt=means[0], a_ko=means[1])


@pytest.mark.parametrize(
    "inputs",
    [
        ["--counts", TEST_DATA / "counts.tsv", "--samples", TEST_DATA / "condition_samples.tsv"],
        ["--samples", TEST_DATA / "knockout_samples.tsv"],
    ],
    ids=["counts", "tracks"],
)
def test_run_finds_the_knockout_motif_and_analyses_the_lineage_in_the_reference(tmp_path, inputs):
    motif_arguments = "--motifs", TEST_DATA / "motifs.jaspar", "--genome", TEST_DATA / "genome.fa.gz"
    run_command(
        "run", *inputs, *motif_arguments, "--tree", TEST_DATA / "tree.csv", "--reference", "wild_type", "-o", tmp_path
    )
    for step, group in {"compare": "down:B", "branches": "gained:CLP"}.items():
        motifs = read_tsv(tmp_path / f"enrichment-{step}" / "motifs.tsv").query("motif_name == 'EBF-like' and q < 1e-4")
        assert motifs["group"].str.startswith(group).any()
    assert "wild_type" in (tmp_path / "figures" / "condition_knockout.svg").read_text()
    if "--counts" not in inputs:
        assert (tmp_path / "quantify" / "signal.tsv").read_bytes() == (TEST_DATA / "signal.tsv").read_bytes()
