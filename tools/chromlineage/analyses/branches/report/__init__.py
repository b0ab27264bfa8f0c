"""Report sections for `branches`: differential accessibility along each branch."""

import pandas as pd

from chromlineage.analyses.branches.report.tree_fit import TREE_FIT_SECTION, add_misplaced_cell_types, add_tree_test
from chromlineage.analyses.branches.result import BranchesResult
from chromlineage.analyses.levels.report import TEST_CITATIONS, describe_test
from chromlineage.analyses.sections import (
    GroupAnnotations,
    GroupingSpec,
    Link,
    Plot,
    ReportStudy,
    Section,
    SectionPart,
    Sentence,
    TableBlock,
    ToolReport,
    format_percent,
    join_names,
    select_display_columns,
)
from chromlineage.core.lineage import Lineage
from chromlineage.plotting.branch_tree import BranchChangeCounts, plot_branch_changes
from chromlineage.plotting.text import truncate_label
from chromlineage.plotting.trees import DisplayTree
from chromlineage.stats.multiple_testing import DEFAULT_FDR

_CHANGE_TITLES = {"gains": "Gained", "losses": "Lost", "differences": "More open on this side"}
_MAX_HIGHLIGHTS = 4
_MIN_HIGHLIGHT_FRACTION = 0.05  # a highlighted branch has at least this fraction of the largest branch's change count


def _add_changes(section: Section, study: ReportStudy, result: BranchesResult) -> None:
    if (table := result.branches).empty:
        return
    annotations = next((study.group_annotations[group_set] for group_set in study.get_output_group_sets(result)), None)
    # Only non-empty groups get a link.
    group_names = annotations.group_set.names if annotations else ()
    table = table.assign(
        **{
            column: table[column].where(table[column].isin(group_names), "")
            for column in map(_get_group_column, _CHANGE_TITLES)
        }
    )
    section.blocks += [_plot_branch_tree(result, table, annotations), _build_table_block(table, annotations)]
    if not section.findings:
        section.findings, section.highlights = _summarize_findings(result, table, annotations)
    # Release 0.1.0 did not save its warnings, so derive the most important one again.
    if "warnings" not in result.summary() and (low_count_cell_types := result.cell_types_with_few_calls):
        section.warnings.append(
            f"Some losses in {join_names(low_count_cell_types)} may be missed peaks, given their few calls."
        )


def build_branch_lineage(result: BranchesResult) -> Lineage:
    """Return the tree of the result's branches, in which a chain of unsampled nodes is one branch."""
    return Lineage.from_edges(zip(result.branches["parent"], result.branches["child"], strict=True))


def _get_group_column(change_type: str) -> str:
    return f"{change_type}_group"


def _plot_branch_tree(result: BranchesResult, table: pd.DataFrame, annotations: GroupAnnotations | None) -> Plot:
    lineage = build_branch_lineage(result)
    tree = DisplayTree(lineage, tuple(result.cell_types["cell_type"]) or lineage.names)
    rows = table.set_index("child").reindex(list(lineage.names))
    names_by_group, caption_suffix = {}, ""
    if annotations and annotations.motifs:
        names_by_group, caption_suffix = (
            annotations.motifs,
            f", with the motifs most enriched in them (q < {DEFAULT_FDR})",
        )
    elif annotations and annotations.genes:
        names_by_group, caption_suffix = annotations.genes, ", with the genes near which they gather most"

    def collect_counts(change_type: str) -> BranchChangeCounts:
        groups = list(rows[_get_group_column(change_type)].fillna(""))
        labels = [
            ", ".join(truncate_label(name, 14) for name in names_by_group.get(group, [])[: 2 - tree.is_large])
            for group in groups
        ]
        return BranchChangeCounts(rows[change_type].to_numpy(float), groups, labels)

    caption = f"The loci that each cell type has gained (+) and lost (−) since its parent{caption_suffix}."
    if (table["via"] != ".").any():
        caption += " A chain of unsampled nodes is drawn as one branch."
    if table["differences"].notna().any():
        caption += " At an unsampled top node with two lines, a gain on one cannot be told from a loss on the other."
    figure = plot_branch_changes(tree, *map(collect_counts, _CHANGE_TITLES))
    return Plot(
        "branches", "Gains and losses on each branch", caption, figure, annotations.group_set.key if annotations else ""
    )


def _build_table_block(table: pd.DataFrame, annotations: GroupAnnotations | None) -> TableBlock:
    titles = {change_type: title for change_type, title in _CHANGE_TITLES.items() if table[change_type].notna().any()}
    frame = select_display_columns(table, {"parent": "Parent", "child": "Child", **titles})
    for heading, names in {"Genes": annotations.genes, "Motifs": annotations.motifs}.items() if annotations else ():
        for change_type in [change_type for change_type in titles if names]:
            frame[f"{heading} of {change_type}"] = [
                ", ".join(names.get(group, ())) for group in table[_get_group_column(change_type)]
            ]
    if (table["via"] != ".").any():
        frame["Through"] = table["via"]
    links = {title: list(table[_get_group_column(change_type)]) for change_type, title in titles.items()}
    caption = "A count leads to its loci, with their genes and motifs." if annotations else ""
    return TableBlock("Branches", frame, caption, annotations.group_set.key if annotations else "", links)


def _summarize_findings(
    result: BranchesResult, table: pd.DataFrame, annotations: GroupAnnotations | None
) -> tuple[list[str], list[Sentence]]:
    change_counts = table[list(_CHANGE_TITLES)].sum(axis=1)
    if not change_counts.any():
        return ["No locus opens or closes on any branch."], []
    top_rows = (
        change_counts[change_counts >= _MIN_HIGHLIGHT_FRACTION * change_counts.max()]
        .nlargest(_MAX_HIGHLIGHTS)
        .index.sort_values()
    )
    findings = ["A locus is gained if it is more open in a cell type than in its parent, and lost if less."]
    if result.input_type in ("counts", "tracks") and not result.has_replicates:
        findings.append("Without replicates, that includes whatever else differs between two samples.")
    if len(top_rows) < len(table):
        percentage, verb = (
            format_percent(change_counts[top_rows].sum() / change_counts.sum()),
            "has" if len(top_rows) == 1 else "have",
        )
        findings.append(f"Of {len(table)} branches, {len(top_rows)} {verb} {percentage} of the changes:")
    return findings, [_describe_branch(row, table, annotations) for _, row in table.loc[top_rows].iterrows()]


def _describe_branch(row: pd.Series, table: pd.DataFrame, annotations: GroupAnnotations | None) -> Sentence:
    fragments: list[str | Link] = []
    siblings = table["child"][(table["parent"] == row["parent"]) & (table["child"] != row["child"])]
    phrases = {
        "gains": "gained",
        "losses": "lost",
        "differences": f"more open than on the side of {join_names(siblings)}",
    }
    for change_type, phrase in phrases.items():
        if row[change_type] > 0:
            text, group = f"{row[change_type]:,.0f} {phrase}", row[_get_group_column(change_type)]
            fragments.append("; " if fragments else f"{row['parent']} → {row['child']}: ")
            fragments += (
                [annotations.group_set.make_link(group, text), *annotations.describe_group(group)]
                if annotations and group
                else [text]
            )
    return [*fragments, "."]


def _describe_methods(result: BranchesResult) -> str:
    test = f" The tree was tested against {result.permutation_count} shuffles." if result.tree_p is not None else ""
    if result.input_type is None:  # release 0.1.0
        return f"Gains and losses were inferred with a two-state model on the tree that allows for wrong calls.{test}"
    changes = (
        "the differences between the calls of a cell type and of its parent."
        if result.input_type == "calls"
        else "changes of level between a cell type and its parent, "
        + describe_test(result.input_type, result.has_replicates)
    )
    unsampled = " Unsampled nodes were inferred from the samples around them." if result.progenitor_count else ""
    return f"Gains and losses are {changes}{unsampled}{test}"


REPORT = ToolReport[BranchesResult](
    position=120,
    sections=[
        SectionPart(100, Section("branches", "Changes along the lineage"), _add_changes),
        SectionPart(810, TREE_FIT_SECTION, add_tree_test),
        SectionPart(820, TREE_FIT_SECTION, add_misplaced_cell_types),
    ],
    groupings=[GroupingSpec(30, "changes.tsv", "branches", "change", "Changes on branches")],
    describe_methods=_describe_methods,
    citations=TEST_CITATIONS,
    requires_same_tree=True,
    is_differential=True,
)
