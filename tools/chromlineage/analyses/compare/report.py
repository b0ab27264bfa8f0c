"""Report section for `compare`: differential accessibility between conditions."""

import numpy as np
import pandas as pd

from chromlineage.analyses.compare.result import CompareResult
from chromlineage.analyses.levels.report import TEST_CITATIONS, describe_test
from chromlineage.analyses.sections import (
    Block,
    GroupAnnotations,
    GroupingSpec,
    Link,
    Plot,
    ReportStudy,
    Section,
    SectionPart,
    Sentence,
    TableBlock,
    TabsBlock,
    ToolReport,
    format_count,
    join_names,
    select_display_columns,
)
from chromlineage.core.memberships import format_condition_group
from chromlineage.core.names import make_file_stems
from chromlineage.plotting.branch_tree import BranchChangeCounts, plot_branch_changes
from chromlineage.plotting.text import truncate_label

_DIRECTION_TITLES = {"up": "More open", "down": "Less open"}
_INTERACTION_NOUNS = {
    "gain_fails": "failed gain",
    "loss_fails": "failed loss",
    "gain_appears": "new gain",
    "loss_appears": "new loss",
}
_INTERACTION_TITLES = dict(
    zip(_INTERACTION_NOUNS, ("Failed gains", "Failed losses", "New gains", "New losses"), strict=True)
)
_MAX_HIGHLIGHTS = 3


def _add_conditions(section: Section, study: ReportStudy, result: CompareResult) -> None:
    if (cell_type_summary := result.cell_types).empty:
        return
    reference, branch_summary = result.reference, result.branches
    annotations = {
        group_set.noun: study.group_annotations[group_set] for group_set in study.get_output_group_sets(result)
    }
    cell_type_annotations, branch_annotations = annotations.get("difference"), annotations.get("altered change")
    stems = make_file_stems(cell_type_summary["condition"])
    plots_by_condition: dict[str, list[Block]] = {
        condition: [plot]
        for condition, stem in stems.items()
        if (
            plot := _plot_condition_tree(
                study,
                cell_type_summary[cell_type_summary["condition"] == condition],
                stem,
                reference,
                cell_type_annotations,
            )
        )
    }
    section.blocks += (
        [TabsBlock("Condition", plots_by_condition, next(iter(plots_by_condition)), "all")]
        if plots_by_condition
        else []
    )
    columns = {"cell_type": "Cell type", "condition": "Condition", "samples": "Samples"}
    columns |= {"reference_samples": f"Samples of {reference}"}
    section.blocks.append(
        _build_table_block("In each cell type", cell_type_summary, columns, _DIRECTION_TITLES, cell_type_annotations)
    )
    if not branch_summary.empty:
        columns = {"parent": "Parent", "child": "Child", "condition": "Condition"}
        section.blocks.append(
            _build_table_block("On each branch", branch_summary, columns, _INTERACTION_TITLES, branch_annotations)
        )
    highlights = [
        *_describe_largest_changes(cell_type_summary, _DIRECTION_TITLES, cell_type_annotations),
        *_describe_largest_changes(branch_summary, _INTERACTION_TITLES, branch_annotations),
    ]
    comparison = f"{join_names(stems)} against {reference}"
    section.findings = [
        f"The largest differences of {comparison}:" if highlights else f"No locus differs in {comparison}."
    ]
    section.highlights = highlights


def _list_group_names(table: pd.DataFrame, change_type: str) -> list[str]:
    """Return each row's group name for `change_type`, or "" where the count is 0."""
    rows = zip(table["child" if "child" in table else "cell_type"], table["condition"], table[change_type], strict=True)
    return [format_condition_group(change_type, name, condition) if size else "" for name, condition, size in rows]


def _plot_condition_tree(
    study: ReportStudy, table: pd.DataFrame, stem: str, reference: str, annotations: GroupAnnotations | None
) -> Plot | None:
    if (tree := study.build_tree(table["cell_type"])) is None or not tree.sampled.any():
        return None
    names_by_group = (annotations.motifs or annotations.genes) if annotations else {}

    def collect_counts(change_type: str) -> BranchChangeCounts:
        rows = (
            table.assign(group=_list_group_names(table, change_type))
            .set_index("cell_type")
            .reindex(list(tree.lineage.names))
        )
        groups = ["" if pd.isna(group) else group for group in rows["group"]]
        labels = [
            ", ".join(truncate_label(name, 14) for name in names_by_group.get(group_name, [])[:2])
            for group_name in groups
        ]
        return BranchChangeCounts(rows[change_type].to_numpy(float), groups, labels)

    condition, up, down = table["condition"].iloc[0], *map(collect_counts, _DIRECTION_TITLES)
    legend = f"Loci against {reference}", _DIRECTION_TITLES["up"], _DIRECTION_TITLES["down"], "Not compared"
    figure = plot_branch_changes(
        tree, up, down, BranchChangeCounts(np.full(len(up.counts), np.nan), up.groups, up.notes), legend=legend
    )
    caption = f"The loci that are more (+) and less (−) open in {condition} than in {reference}."
    return Plot(
        f"condition_{stem}",
        f"What {condition} changes",
        caption,
        figure,
        annotations.group_set.key if annotations else "",
    )


def _build_table_block(
    title: str,
    table: pd.DataFrame,
    columns: dict[str, str],
    change_titles: dict[str, str],
    annotations: GroupAnnotations | None,
) -> TableBlock:
    links = (
        {change_title: _list_group_names(table, change_type) for change_type, change_title in change_titles.items()}
        if annotations
        else {}
    )
    caption = "A count leads to its loci, with their genes and motifs." if annotations else ""
    return TableBlock(
        title,
        select_display_columns(table, columns | change_titles),
        caption,
        annotations.group_set.key if annotations else "",
        links,
    )


def _describe_largest_changes(
    table: pd.DataFrame, change_titles: dict[str, str], annotations: GroupAnnotations | None
) -> list[Sentence]:
    if annotations is None:
        return []
    sentences: list[Sentence] = []
    totals = table[list(change_titles)].sum(axis=1)
    for index in totals[totals > 0].nlargest(_MAX_HIGHLIGHTS).index:
        row_table = table.loc[[index]]
        location = " → ".join(
            row_table[column].iloc[0] for column in ("parent", "child", "cell_type") if column in row_table
        )
        fragments: list[str | Link] = []
        for change_type, title in change_titles.items():
            if group := _list_group_names(row_table, change_type)[0]:
                fragments.append("; " if fragments else f"{location} in {row_table['condition'].iloc[0]}: ")
                locus_count = row_table[change_type].iloc[0]
                text = (
                    format_count(locus_count, _INTERACTION_NOUNS[change_type])
                    if change_type in _INTERACTION_NOUNS
                    else f"{locus_count:,} {title.lower()}"
                )
                fragments += [annotations.group_set.make_link(group, text), *annotations.describe_group(group)]
        sentences.append([*fragments, "."])
    return sentences


REPORT = ToolReport[CompareResult](
    position=130,
    sections=[SectionPart(200, Section("conditions", "Conditions"), _add_conditions)],
    groupings=[
        GroupingSpec(40, "differences.tsv", "conditions", "difference", "Differences between conditions"),
        GroupingSpec(50, "changes.tsv", "altered_changes", "altered change", "Changes that a condition alters"),
    ],
    describe_methods=lambda result: (
        f"Conditions were compared with {result.reference} within each cell type, "
        f"{describe_test(result.input_type, result.has_replicates)} "
        "A gain or loss fails or appears where the same test shows its step to differ between the conditions."
    ),
    citations=TEST_CITATIONS,
    requires_same_tree=True,
    is_differential=True,
)
