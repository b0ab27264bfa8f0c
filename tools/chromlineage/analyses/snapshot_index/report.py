"""The report on `snapshot-index`: the index sets, and their sizes."""

import numpy as np

from chromlineage.analyses.result import Result
from chromlineage.analyses.sections import (
    GroupingSpec,
    GroupSet,
    Plot,
    ReportStudy,
    Section,
    SectionPart,
    ToolReport,
    build_track_panels,
    draw_group_heatmaps,
    draw_panel_heatmaps,
    format_count,
    format_percent,
)
from chromlineage.analyses.snapshot_index.result import SnapshotIndexResult
from chromlineage.plotting.axes import Axis
from chromlineage.plotting.charts import DataSeries, ReferenceLine, plot_scatter
from chromlineage.plotting.colors import CALL_PALETTE, LINE_COLOR
from chromlineage.plotting.heatmap import HeatmapPanel

INDEX_SETS_SECTION = Section("index-sets", "Index sets", is_detail=True)


def add_index_heatmap(section: Section, study: ReportStudy, result: Result) -> None:
    """Add the heatmap of the index sets or rescued sets of `result`, unless a rescue has replaced them."""
    for group_set in study.displayed_group_sets:
        if group_set.source_result is result and group_set.key.startswith(("index_sets", "rescued_sets")):
            section.blocks += _plot_index_heatmap(study, group_set)


def _plot_index_heatmap(study: ReportStudy, group_set: GroupSet) -> list[Plot]:
    digit_count, source_result = len(group_set.names[0]) // 2 + 1, group_set.source_result
    results = (
        [source_result] if isinstance(source_result, SnapshotIndexResult) else study.get_results(SnapshotIndexResult)
    )
    orders = {tuple(result.index_order) for result in results if len(result.index_order) == digit_count}
    if not group_set.has_indices or len(orders) != 1:
        return draw_group_heatmaps(study, group_set)
    order = list(orders.pop())
    patterns = np.array([list(name[::2]) for name in group_set.names]) == "1"
    panels = [
        HeatmapPanel(patterns.astype(int), order, CALL_PALETTE, "Index"),
        *build_track_panels(study, group_set, order),
    ]
    return draw_panel_heatmaps(study, group_set, "map", panels)


def _add_set_sizes(section: Section, study: ReportStudy, result: SnapshotIndexResult) -> None:
    section.findings.append(
        f"An index set is all loci with exactly the same calls. Of {result.set_count:,}, "
        f"the {result.abundant_set_count:,} with at least {format_count(result.min_size, 'locus')} "
        f"hold{'s' * (result.abundant_set_count == 1)} {format_percent(result.abundant_fraction or 0)} of the loci."
    )
    if result.sizes.empty:
        return
    min_size, size_table = result.min_size, result.sizes.sort_values("size", ascending=False)
    sizes, cumulative_counts, is_abundant = (
        size_table["size"].to_numpy(),
        size_table["sets"].cumsum().to_numpy(),
        size_table["abundant"].to_numpy(),
    )
    series = [
        DataSeries("Rare", sizes[~is_abundant], cumulative_counts[~is_abundant], LINE_COLOR),
        DataSeries("Abundant", sizes[is_abundant], cumulative_counts[is_abundant]),
    ]
    x_axis = Axis.from_log_range("Loci in the set", 1, max(sizes[0], min_size))
    y_axis = Axis.from_log_range("Sets of at least this size", 1, cumulative_counts[-1])
    figure = plot_scatter(x_axis, y_axis, series, ReferenceLine(min_size, f"Threshold: {min_size:,}"))
    caption = "How many sets each threshold would keep. Sets below the one used are rare, and get no group."
    section.blocks.append(Plot("set_sizes", "Sizes of all index sets", caption, figure))


REPORT = ToolReport[SnapshotIndexResult](
    position=100,
    sections=[
        SectionPart(710, INDEX_SETS_SECTION, add_index_heatmap),
        SectionPart(720, INDEX_SETS_SECTION, _add_set_sizes),
    ],
    groupings=[GroupingSpec(70, "groups.tsv", "index_sets", "index set", "Index sets")],
    describe_methods=lambda result: (
        "Loci with the same pattern of calls form an index set (Xiang et al. 2023); "
        f"sets of at least {result.min_size} loci were kept."
    ),
)
