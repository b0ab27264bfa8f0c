"""The report on `qda-rescue`: the rescued index sets, and the meta sets."""

from dataclasses import replace

import numpy as np

from chromlineage.analyses.qda_rescue.result import QdaRescueResult
from chromlineage.analyses.sections import (
    GroupingSpec,
    GroupSet,
    Plot,
    ReportStudy,
    Section,
    SectionPart,
    ToolReport,
    draw_group_heatmaps,
    format_count,
)
from chromlineage.analyses.snapshot_index.report import INDEX_SETS_SECTION, add_index_heatmap
from chromlineage.plotting.axes import Axis
from chromlineage.plotting.charts import DataSeries, plot_bars, plot_scatter
from chromlineage.plotting.colors import GAIN_COLOR, LOSS_COLOR, Palette

_MAX_HEATMAP_ROWS = 30


def _add_rescue(section: Section, study: ReportStudy, result: QdaRescueResult) -> None:
    section.findings.append(
        f"By their signal, {format_count(result.rescued_count, 'locus')} with rare calls were rescued into a set, "
        f"and sets of like signal merge into {format_count(result.meta_set_count, 'meta set')}."
    )
    if (overlaps := result.kmeans) is not None and len(overlaps):
        matched_count = ((overlaps["share_of_set"] > 0.5) & (overlaps["share_of_cluster"] > 0.5)).sum()
        section.findings.append(
            f"With k = {result.kmeans_cluster_count}, k-means on the signal gives {matched_count} of the "
            f"{format_count(len(overlaps), 'set')} a cluster that is mostly its own."
        )
    section.blocks += [*_plot_set_sizes(result), *_plot_changed_calls(study, result)]
    for group_set in study.get_output_group_sets(result):
        if not group_set.key.startswith("rescued_sets"):
            section.blocks += (_plot_added_loci if group_set.has_rescued_loci else draw_group_heatmaps)(
                study, group_set
            )


def _plot_added_loci(study: ReportStudy, group_set: GroupSet) -> list[Plot]:
    groups = list(group_set.grouping.rows.items())
    rows = dict(groups[index] for index in group_set.select_largest_groups(_MAX_HEATMAP_ROWS))
    largest_groups = replace(group_set, grouping=replace(group_set.grouping, rows=rows))
    note = " These are the sets to which the rescue added most. Added loci should look like the original ones."
    return [replace(plot, caption=plot.caption + note) for plot in draw_group_heatmaps(study, largest_groups)]


def _plot_set_sizes(result: QdaRescueResult) -> list[Plot]:
    if (sets := result.sets[result.sets["group"] != "."]).empty:
        return []
    sizes_before, sizes_after = (np.maximum(sets[column].to_numpy(), 1) for column in ("size_before", "size_after"))
    limits = min(sizes_before.min(), sizes_after.min()), max(sizes_before.max(), sizes_after.max())
    axes = [Axis.from_log_range(f"Loci {stage} rescue", *limits) for stage in ("before", "after")]
    figure = plot_scatter(axes[0], axes[1], [DataSeries("Sets", sizes_before, sizes_after)], diagonal=True)
    return [
        Plot(
            "rescue_sizes",
            "Set sizes before and after rescue",
            "Each point is a set. Those above the line grew.",
            figure,
        )
    ]


def _plot_changed_calls(study: ReportStudy, result: QdaRescueResult) -> list[Plot]:
    if (table := result.cell_types).empty:
        return []
    order = study.sort_cell_types(table["cell_type"])
    values = table.set_index("cell_type").loc[order, ["gained", "lost"]].to_numpy(float)
    palette = Palette("", ["Now open", "Now closed"], [GAIN_COLOR, LOSS_COLOR])
    figure = plot_bars(
        order, Axis.from_linear_range("Calls changed", 0, values.max(), integer_ticks=True), values, palette
    )
    return [Plot("rescue_calls", "Calls changed by rescue", "The calls that rescue changed in each cell type.", figure)]


REPORT = ToolReport[QdaRescueResult](
    position=110,
    sections=[
        SectionPart(700, INDEX_SETS_SECTION, add_index_heatmap),
        SectionPart(730, INDEX_SETS_SECTION, _add_rescue),
    ],
    groupings=[
        GroupingSpec(60, "groups.tsv", "rescued_sets", "rescued set", "Rescued sets"),
        GroupingSpec(80, "meta_groups.tsv", "meta_sets", "meta set", "Meta sets"),
        GroupingSpec(90, "rescued_loci.tsv", "rescued_loci", "group", "Original and added loci"),
        GroupingSpec(100, "kmeans_groups.tsv", "kmeans", "cluster", "Clusters of k-means"),
    ],
    describe_methods=lambda result: (
        f"Loci were classified again from their signal by quadratic discriminant analysis (form: {result.form}; "
        f"normalisation: {result.normalization}; rounds: {result.round_count}; Xiang et al. 2023), and sets of "
        "similar mean signal were merged into meta sets."
        + f" For comparison, the same signal was clustered by k-means (k = {result.kmeans_cluster_count})."
        * bool(result.kmeans_cluster_count)
    ),
    size_columns={"sets": "size_before"},
)
