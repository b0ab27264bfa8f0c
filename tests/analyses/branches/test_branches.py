"""Gains, losses and ancestral states of `branches`, against simulated ground truth."""

import json
from dataclasses import replace

import numpy as np
import pytest

import chromlineage
from chromlineage import InputError, Lineage, SettingError
from chromlineage.io.tables.groups import read_memberships
from chromlineage.simulation.branching import build_complete_lineage, compute_edge_differences, simulate_branching
from support import TEST_DATA, make_calls, read_tsv, require_shared_data, run_command


def build_change_matrix(result, study):
    """Return `result.changes` as a matrix of loci × edges, with 1 for a gain and -1 for a loss."""
    changes = np.zeros((len(study.calls.loci), len(study.lineage) - 1), dtype=int)
    edges = [study.lineage.names.index(child) - 1 for child in result.changes["child"]]
    rows = study.calls.loci.ids.get_indexer(result.changes["id"])
    changes[rows, edges] = np.where(result.changes["change"] == "gained", 1, -1)
    return changes


def make_pattern_calls(cell_types, **loci_by_pattern):
    """Build calls from keywords such as `p011=300`: 300 loci that are open in the second and third cell type."""
    rows = [[digit == "1" for digit in pattern[1:]] for pattern in loci_by_pattern]
    return make_calls(np.repeat(rows, list(loci_by_pattern.values()), axis=0), list(cell_types))


@pytest.mark.parametrize("tree", [13, build_complete_lineage(3, 1), build_complete_lineage(10, 10)], ids=str)
def test_changes_without_levels_equal_call_differences(tree):
    study = simulate_branching(tree, 3000, seed=7)
    result = chromlineage.branches(study.calls, study.lineage, permutations=0)
    assert (build_change_matrix(result, study) == compute_edge_differences(study.lineage, study.calls)).all()
    assert result.changes[["log2_fold_change", "q"]].isna().all(axis=None)


def test_gains_in_three_siblings_are_not_assigned_to_their_sampled_parent():
    result = chromlineage.branches(
        make_pattern_calls("pabc", p1111=500, p0111=300), Lineage.from_edges(["pa", "pb", "pc"])
    )
    assert result.branches["gains"].tolist() == [300] * 3
    assert result.calls.select_cell_types(["p"]).values.sum() == 500


def test_losses_attributable_to_depth_have_zero_probability_and_warn(caplog):
    result = chromlineage.branches(make_pattern_calls("abc", p111=500, p110=500), Lineage.from_edges(["ab", "bc"]))
    assert result.changes["probability"].tolist() == [0] * 500
    assert result.counts["few_calls"] == ["c"]
    assert "far fewer calls" in caplog.text


def test_progenitor_probabilities_are_calibrated():
    study = simulate_branching(build_complete_lineage(31, 2), 8000, seed=3)
    sampled_calls = study.calls.select_cell_types(sorted(study.lineage.names)[:1] + sorted(study.lineage.names)[7:])
    progenitors = chromlineage.branches(sampled_calls, study.lineage).progenitors
    assert sorted(progenitors.cell_types) == sorted(study.lineage.names)[1:7]
    probabilities, truth = progenitors.values, study.true_calls.select_cell_types(progenitors.cell_types).values
    assert ((probabilities > 0.5) == truth).mean() > 0.94
    for in_bin in (probabilities < 0.1, (probabilities > 0.1) & (probabilities < 0.9), probabilities > 0.9):
        assert probabilities[in_bin].mean() == pytest.approx(truth[in_bin].mean(), abs=0.15)


def test_a_chain_of_unsampled_nodes_is_one_branch_and_keeps_its_changes():
    tree = Lineage.from_edges(["ta", "ax", "xy", "yz", "zb", "yu", "uv"])
    result = chromlineage.branches(make_pattern_calls("ab", p11=500, p01=300, p10=200), tree)
    assert result.branches[["parent", "child", "via", "gains", "losses"]].values.tolist() == [
        ["a", "b", "x > y > z", 300, 200]
    ]
    assert result.progenitors.cell_types == ("x", "y", "z")
    unchanged, gained, lost = result.progenitors.values[[0, 500, 800]]
    assert unchanged.min() > 0.9
    assert gained[0] < 0.5 < gained[2] > gained[1] > gained[0]
    assert lost[0] > lost[1] > lost[2] < 0.5 < lost[0]


def test_unsampled_root_with_two_subtrees_gives_undirected_differences():
    tree = Lineage.from_edges(["rx", "xa", "rb"])
    result = chromlineage.branches(make_pattern_calls("ab", p11=500, p01=300, p10=200), tree)
    rows = result.branches.set_index("child")
    assert rows[["parent", "via", "differences", "differences_group"]].to_dict("split")["data"] == [
        ["r", ".", 300, "differs:b"] if child == "b" else ["r", "x", 200, "differs:a"] for child in rows.index
    ]
    assert rows[["gains", "losses"]].isna().all(axis=None)
    assert result.changes["group"].value_counts().to_dict() == {"differs:b": 300, "differs:a": 200}
    assert set(result.changes["id"][result.changes["group"] == "differs:a"]) == set(result.calls.loci.ids[800:])


def test_command_writes_changes_as_a_valid_groups_file(tmp_path):
    run_command("branches", "--calls", TEST_DATA / "calls.tsv", "--tree", TEST_DATA / "tree.csv", "-o", tmp_path)
    members = read_memberships(
        tmp_path / "changes.tsv", chromlineage.read_calls(TEST_DATA / "calls.tsv").loci
    ).members()
    table = read_tsv(tmp_path / "branches.tsv")
    for change_type in ("gains", "losses"):
        assert [len(members.get(group, ())) for group in table[f"{change_type}_group"]] == table[change_type].tolist()
        assert (
            json.loads((tmp_path / "summary.json").read_text())["counts"][change_type] == table[change_type].sum() > 0
        )
    assert chromlineage.read_signal(tmp_path / "progenitors.tsv").cell_types == ("preT",)
    assert read_tsv(tmp_path / "cell_types.tsv").query("not in_tree")["cell_type"].tolist() == ["Microglia"]


def test_output_is_invariant_to_input_order_and_thread_count(tmp_path):
    study = simulate_branching(40, 20_000)
    calls = study.calls.select_cell_types(study.lineage.names[3:])
    rng = np.random.default_rng(0)
    shuffled = calls.take(rng.permutation(len(calls.loci))).select_cell_types(
        rng.permutation(calls.cell_types).tolist()
    )

    def collect_sorted_lines(result):
        result.save(tmp_path)
        return {name: sorted((tmp_path / name).read_bytes().splitlines()) for name in result.files()}

    original_result = chromlineage.branches(calls, study.lineage, permutations=50, threads=1)
    shuffled_result = chromlineage.branches(shuffled, study.lineage, permutations=50, threads=3)
    assert collect_sorted_lines(original_result) == collect_sorted_lines(shuffled_result)
    assert original_result.summary() == shuffled_result.summary()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("cell_type_count", [2, 3, 4, 9])
@pytest.mark.parametrize("case", ["closed", "open", "identical", "empty column", "one locus", "random"])
def test_degenerate_calls_give_a_result(cell_type_count, case):
    values = np.random.default_rng(cell_type_count).random((50, cell_type_count)) < {"closed": 0, "open": 1}.get(
        case, 0.4
    )
    values = {"identical": values[:, [0] * cell_type_count], "one locus": ~values[:1]}.get(case, values)
    values[:, 1] &= case != "empty column"
    tree = build_complete_lineage(cell_type_count, 2)
    calls = make_calls(values, tree.names)
    result = chromlineage.branches(calls, tree, permutations=20)
    assert result.counts["misplaced"] == []
    assert result.cell_types[["misfit"]].notna().all(axis=None)
    assert (len(result.changes) == 0) == (result.counts["gains"] + result.counts["losses"] == 0)
    assert len(result.changes) == 0 or case not in ("closed", "open", "identical")
    assert len(chromlineage.infer_tree(calls, root=tree.names[0]).tree) == cell_type_count


def test_a_wide_star_does_not_overflow():
    study = simulate_branching(build_complete_lineage(201, 201), 1000)
    result = chromlineage.branches(
        study.calls.select_cell_types(study.lineage.names[1:]), study.lineage, permutations=9
    )
    assert ((result.progenitors.values[:, 0] > 0.5) == study.true_calls.values[:, 0]).mean() > 0.98
    assert result.counts["tree_p"] == 1


def test_invalid_inputs_raise_errors():
    calls = make_pattern_calls("ab", p01=5)
    with pytest.raises(InputError, match="only for 'a'; at least 2 cell types"):
        chromlineage.branches(calls, Lineage.from_edges(["ax"]))
    with pytest.raises(SettingError, match="permutations"):
        chromlineage.branches(calls, Lineage.from_edges(["ab"]), permutations=10**6)


def test_immgen_b_cell_gains_are_enriched_for_ebf1_and_a_swap_is_detected():
    sheet, tree = require_shared_data("immgen/samples.tsv"), require_shared_data("immgen/tree.csv")
    calls = chromlineage.binarize(sheet, chromlineage.master_list(sheet).loci).calls
    result = chromlineage.branches(calls, tree)
    assert result.counts["misplaced"] == []
    assert result.counts["tree_p"] == 0.001
    regions = chromlineage.enrichment(
        calls, result.changes, regions=[require_shared_data("mm10/ebf1_proB.bed")]
    ).regions
    top_row = regions.sort_values("p").iloc[0]
    assert (top_row["group"], top_row["ratio"] > 2.5, top_row["q"] < 1e-50) == ("gained:B.FrE.BM", True, True)
    assert regions.set_index("group")["ratio"]["gained:preT.DN3.Th"] < 1.1

    swap = {"B.MZ.Sp": "T.4.Nve.Sp", "T.4.Nve.Sp": "B.MZ.Sp"}
    swapped = replace(calls, cell_types=tuple(swap.get(name, name) for name in calls.cell_types))
    flagged = chromlineage.branches(swapped, tree).cell_types.query("misplaced")
    assert dict(zip(flagged["cell_type"], flagged["swapped_with"], strict=True)) == swap
