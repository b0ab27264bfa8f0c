"""Report section on the goodness of fit of the lineage."""

import numpy as np

from chromlineage.analyses.branches.result import BranchesResult
from chromlineage.analyses.sections import (
    Plot,
    ReportStudy,
    Section,
    TableBlock,
    format_count,
    join_names,
    select_display_columns,
)
from chromlineage.plotting.axes import Axis
from chromlineage.plotting.charts import ReferenceLine, plot_histogram, plot_point_ranges
from chromlineage.plotting.colors import BLUE, LINE_COLOR, RED, Palette
from chromlineage.stats.multiple_testing import DEFAULT_FDR

TREE_FIT_SECTION = Section("tree-fit", "Does the tree fit?", is_detail=True)


def add_tree_test(section: Section, study: ReportStudy, result: BranchesResult) -> None:
    if (tree_test := result.tree_test) is None or (p_value := result.tree_p) is None:
        return
    if tree_test["length"].nunique() == 1:
        section.findings.append("The tree cannot be tested: every arrangement of these cell types on it fits equally.")
        return
    is_input_tree = tree_test["tree"] == "given"
    observed_length, permuted_lengths = (
        float(tree_test.loc[is_input_tree, "length"].iloc[0]),
        tree_test.loc[~is_input_tree, "length"].to_numpy(),
    )
    comparison = (
        f"{int((permuted_lengths > observed_length).sum()):,} "
        f"of {format_count(len(permuted_lengths), 'shuffled tree')} (p = {p_value:.2g})"
    )
    if p_value <= DEFAULT_FDR:
        section.findings.append(f"The lineage fits the data: it beats {comparison}.")
    elif result.cell_type_count < 6 or (permuted_lengths > observed_length).all():
        limiting_factor = "cell types" if result.cell_type_count < 6 else "shuffles"
        section.findings.append(
            f"The lineage beats {comparison}, but with so few {limiting_factor} the test cannot say much."
        )
    else:
        conclusion = f"The lineage fits the data no better than chance: it beats only {comparison}."
        (section.findings if "warnings" in result.summary() else section.warnings).append(conclusion)
    axis = Axis.from_linear_range(
        "Tree length (shorter fits better)", tree_test["length"].min(), tree_test["length"].max()
    )
    counts, bin_edges = np.histogram(permuted_lengths, 50, (axis.low, axis.high))
    figure = plot_histogram(
        axis,
        "Shuffled trees",
        bin_edges,
        counts,
        LINE_COLOR,
        ReferenceLine(observed_length, f"Given tree, p = {p_value:.2g}", RED),
    )
    caption = "The length of the given tree, and of the same tree with the cell types shuffled over its nodes."
    section.blocks.append(Plot("tree_test", "The tree against shuffled ones", caption, figure))


def add_misplaced_cell_types(section: Section, study: ReportStudy, result: BranchesResult) -> None:
    if (table := result.cell_types).empty:
        return
    in_tree = table[table["in_tree"]]
    misplaced = in_tree[in_tree["misplaced"]].sort_values("misfit", ascending=False, kind="stable")
    sentences = {}
    for name, partner, best_node in zip(
        misplaced["cell_type"], misplaced["swapped_with"], misplaced["better_place"], strict=True
    ):
        if partner != ".":
            pair = join_names(sorted([name, partner]))
            sentences[pair] = f"{pair} may be swapped: each fits the other's place on the tree. Check these samples."
        else:
            sentences[name] = (
                f"{name} looks misplaced: it fits better beside {best_node}. Check the sample and the tree."
            )
    if "warnings" not in result.summary():  # release 0.1.0 did not save its warnings
        section.warnings += sentences.values()
    # A negative result is informative only for a user-supplied tree whose length depends on the arrangement.
    is_testable = result.tree_test is not None and result.tree_test["length"].nunique() > 1
    if misplaced.empty and is_testable:
        section.findings.append("No cell type looks swapped or misplaced.")
    if is_testable or in_tree["misfit"].any():
        axis = Axis.from_linear_range("Misfit", min(in_tree["misfit"].min(), 0), max(in_tree["misfit"].max(), 1.2))
        palette = Palette("", ["Fits its place", "Misplaced"], [BLUE, RED])
        misfits, color_indices = in_tree["misfit"].to_numpy(float), in_tree["misplaced"].to_numpy(int)
        stems = np.c_[np.zeros(len(misfits)), misfits]
        figure = plot_point_ranges(list(in_tree["cell_type"]), axis, misfits, stems, palette, color_indices, 1)
        caption = "How much better each cell type would fit elsewhere on the tree. Above the dashed line it is flagged."
        section.blocks.append(Plot("misfit", "Misplaced cell types", caption, figure))
    columns = {"cell_type": "Cell type", "in_tree": "In your tree file", "misplaced": "Misplaced", "misfit": "Misfit"}
    columns |= {"better_place": "Better place", "swapped_with": "Swapped with", "most_similar": "Most similar"}
    if result.corrected_call_count is not None:  # only the model of release 0.1.0 estimated errors
        columns |= {"miss_rate": "Share of loci missed", "false_rate": "Share of calls false"}
    sorted_table = table.sort_values("misplaced", ascending=False, kind="stable")
    section.blocks.append(TableBlock("Cell types on the tree", select_display_columns(sorted_table, columns)))
