"""The report section of `summarize`: a heatmap of its profiles, if the report lacks the groups or the matrices."""

import pandas as pd

from chromlineage.analyses.sections import (
    GROUPS_SECTION,
    Plot,
    ReportStudy,
    Section,
    SectionPart,
    ToolReport,
    build_signal_ramp,
    get_group_sizes,
    join_names,
)
from chromlineage.analyses.summarize.result import SummarizeResult
from chromlineage.core.names import sort_naturally
from chromlineage.io.parsing.fields import MISSING_VALUES
from chromlineage.plotting.colors import OPEN_FRACTION_RAMP
from chromlineage.plotting.heatmap import HeatmapPanel, plot_heatmap


def _add_summary_heatmap(section: Section, study: ReportStudy, result: SummarizeResult) -> None:
    is_shown_already = study.find_input_group_set(result) and (study.calls or study.signal or study.states)
    if is_shown_already or (table := result.profiles) is None or table.empty:
        return
    labels, cell_types = study.get_display_names(result), study.sort_cell_types(table["cell_type"])
    wide_table = table.pivot(index="group", columns="cell_type").reindex(list(labels))
    panels = []
    if "open_share" in table:
        panels.append(
            HeatmapPanel(
                wide_table["open_share"][cell_types].to_numpy(float), cell_types, OPEN_FRACTION_RAMP, "Openness"
            )
        )
    if "mean_signal" in table:
        means = wide_table["mean_signal"][cell_types].to_numpy(float)
        panels.append(HeatmapPanel(means, cell_types, build_signal_ramp(means, None), "Mean signal"))
    if "state" in table:
        states = pd.Index(sort_naturally(set(table["state"]).difference(MISSING_VALUES)))
        codes = states.get_indexer(pd.Index(wide_table["state"][cell_types].to_numpy().ravel())).reshape(
            len(labels), -1
        )
        panels.append(HeatmapPanel(codes, cell_types, study.build_state_palette(list(states)), "Most frequent state"))
    sizes = pd.Series(get_group_sizes(result))[list(labels)].to_numpy()
    caption = f"The {join_names(panel.title.lower() for panel in panels)} of each group (rows) in each cell type."
    figure = plot_heatmap(list(labels), panels, sizes=sizes, display_labels=labels)
    section.blocks.append(Plot("group_summary", "Group summaries", caption, figure))


REPORT = ToolReport[SummarizeResult](
    sections=[SectionPart(330, GROUPS_SECTION, _add_summary_heatmap)],
    size_columns={"sizes": "size", "profiles": "size"},
)
