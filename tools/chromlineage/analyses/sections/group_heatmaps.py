"""The heatmaps of a grouping, and the section on locus clusters and user-supplied groups."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from chromlineage.analyses.sections.blocks import Plot, Section, Sentence
from chromlineage.analyses.sections.formatting import format_count, format_percent, join_names
from chromlineage.analyses.sections.group_annotations import GroupAnnotations
from chromlineage.analyses.sections.group_sets import GroupSet
from chromlineage.analyses.sections.study import ReportStudy
from chromlineage.analyses.summarize.group_summary import find_modal_states
from chromlineage.plotting.colors import OPEN_FRACTION_RAMP
from chromlineage.plotting.heatmap import HeatmapPanel, is_within_page_width, plot_heatmap

GROUPS_SECTION = Section("groups", "Groups of loci")
_MAX_HIGHLIGHTS = 5
_LINEAGE_NOTE = " A lineage is a cell type with all its descendants."


def add_group_set(section: Section, study: ReportStudy, group_set: GroupSet) -> None:
    """Add the heatmaps and the finding of `group_set`. Only the section's first grouping gets highlights."""
    if section.findings:
        section.highlights.append([_format_finding(group_set), "."])
    else:
        section.findings = [_format_finding(group_set) + _format_highlights_intro(group_set)]
        section.highlights = _build_highlights(study.group_annotations[group_set])
    section.blocks += draw_group_heatmaps(study, group_set)


def draw_group_heatmaps(study: ReportStudy, group_set: GroupSet) -> list[Plot]:
    """Draw group × cell type heatmaps: the fraction of open loci, then the signal and the states."""
    plots = []
    if not group_set.open_fractions.empty:
        cell_types = study.sort_cell_types(group_set.open_fractions.columns)
        panel = HeatmapPanel(group_set.open_fractions[cell_types].to_numpy(), cell_types, OPEN_FRACTION_RAMP)
        plots.append(_draw_heatmap(study, group_set, "openness", "share of open loci", [panel]))
    return plots + draw_panel_heatmaps(study, group_set, "tracks", build_track_panels(study, group_set))


def draw_panel_heatmaps(study: ReportStudy, group_set: GroupSet, suffix: str, panels: list[HeatmapPanel]) -> list[Plot]:
    """Draw `panels` as one figure if they fit the page width, and otherwise as one figure per panel."""
    if is_within_page_width(panels):
        return (
            [_draw_heatmap(study, group_set, suffix, join_names(panel.title.lower() for panel in panels), panels)]
            if panels
            else []
        )
    suffixes = [suffix, *(panel.title.split()[-1].lower() for panel in panels[1:])]
    return [
        _draw_heatmap(study, group_set, panel_suffix, panel.title.lower(), [panel])
        for panel_suffix, panel in zip(suffixes, panels, strict=True)
    ]


def _draw_heatmap(
    study: ReportStudy, group_set: GroupSet, suffix: str, quantity: str, panels: list[HeatmapPanel]
) -> Plot:
    # An index encodes the cell types in which its set is open, so these row labels omit the group title.
    labels = (
        dict(zip(group_set.names, group_set.labels, strict=True)) if group_set.has_indices else group_set.display_names
    )
    figure = plot_heatmap(group_set.names, panels, sizes=group_set.sizes, display_labels=labels)
    order_note = ", in index order" if group_set.has_indices else ""
    caption = f"The {quantity} for each {group_set.noun} (rows{order_note}) and cell type (columns)."
    caption += _LINEAGE_NOTE * any(" lineage" in label for label in labels.values())
    caption += study.get_calls_note(group_set) * ("open" in quantity)
    caption += study.signal_note * ("signal" in quantity)
    return Plot(f"{group_set.key}_{suffix}", f"{group_set.title}: {quantity}", caption, figure, group_set.key)


def build_track_panels(
    study: ReportStudy, group_set: GroupSet, first_cell_types: Sequence[str] = ()
) -> list[HeatmapPanel]:
    """Build the available panels of mean signal and most frequent state. `first_cell_types` are the first columns."""

    def sort_columns(table: pd.DataFrame) -> pd.DataFrame:
        return table[
            [
                name
                for name in dict.fromkeys([*first_cell_types, *study.sort_cell_types(table.columns)])
                if name in table
            ]
        ]

    panels = []
    if study.signal:
        means = sort_columns(group_set.mean_signal)
        panels.append(
            HeatmapPanel(
                means.to_numpy(),
                list(means.columns),
                group_set.build_mean_signal_ramp(study.signal_scale),
                "Mean signal",
            )
        )
    if study.states and group_set.state_counts is not None:
        states = sort_columns(pd.DataFrame(find_modal_states(group_set.state_counts), columns=study.states.cell_types))
        codes, palette = study.state_palette.remove_unused_categories(states.to_numpy())
        panels.append(HeatmapPanel(codes, list(states.columns), palette, "Most frequent state"))
    return panels


def _format_finding(group_set: GroupSet) -> str:
    is_grouped = np.zeros(len(group_set.grouping.loci), bool)
    is_grouped[np.concatenate(list(group_set.grouping.rows.values()))] = True
    loci_text = f"{format_count(int(is_grouped.sum()), 'locus')} ({format_percent(is_grouped.mean())})"
    groups_text = format_count(len(group_set.names), "group")
    if group_set.source_result is None:
        return f"You gave {groups_text} of {loci_text} in all"
    return f"{loci_text} fall into {groups_text} of loci that open together"


def _format_highlights_intro(group_set: GroupSet) -> str:
    if len(group_set.names) <= _MAX_HIGHLIGHTS:
        return ":"
    return ". The largest:" if group_set.open_fractions.empty else ". Those that most set cell types apart:"


def _build_highlights(annotations: GroupAnnotations) -> list[Sentence]:
    group_set = annotations.group_set
    top_groups = [
        (group_set.names[index], int(group_set.sizes[index])) for index in group_set.ranked_indices[:_MAX_HIGHLIGHTS]
    ]
    return [
        [
            "Open in " * (name in group_set.titles),
            group_set.make_link(name),
            f": {format_count(size, 'locus')}",
            *annotations.describe_group(name),
            ".",
        ]
        for name, size in top_groups
    ]
