"""The building blocks of the report's sections. Only `reporting` and the analyses' `report` modules import them."""

from chromlineage.analyses.sections.blocks import (
    Block,
    DetailsBlock,
    Link,
    Plot,
    Section,
    Sentence,
    TableBlock,
    TabsBlock,
    Widget,
    iter_plots,
    select_display_columns,
    to_plain_text,
)
from chromlineage.analyses.sections.formatting import (
    format_count,
    format_percent,
    format_q_value,
    format_sentence,
    join_names,
)
from chromlineage.analyses.sections.group_annotations import GroupAnnotations
from chromlineage.analyses.sections.group_heatmaps import (
    GROUPS_SECTION,
    add_group_set,
    build_track_panels,
    draw_group_heatmaps,
    draw_panel_heatmaps,
)
from chromlineage.analyses.sections.group_sets import GroupSet, build_signal_ramp, is_change_grouping
from chromlineage.analyses.sections.motifs import (
    compute_motif_bits,
    get_test_tables,
    select_nonredundant_motifs,
    select_significant,
)
from chromlineage.analyses.sections.quality import QUALITY_SECTION, draw_bars, sort_by_cell_type
from chromlineage.analyses.sections.study import ReportStudy
from chromlineage.analyses.sections.tool_report import (
    GroupingSpec,
    SectionPart,
    ToolReport,
    get_group_sizes,
    get_tool_report,
)

__all__ = [
    "GROUPS_SECTION",
    "QUALITY_SECTION",
    "Block",
    "DetailsBlock",
    "GroupAnnotations",
    "GroupSet",
    "GroupingSpec",
    "Link",
    "Plot",
    "ReportStudy",
    "Section",
    "SectionPart",
    "Sentence",
    "TableBlock",
    "TabsBlock",
    "ToolReport",
    "Widget",
    "add_group_set",
    "build_signal_ramp",
    "build_track_panels",
    "compute_motif_bits",
    "draw_bars",
    "draw_group_heatmaps",
    "draw_panel_heatmaps",
    "format_count",
    "format_percent",
    "format_q_value",
    "format_sentence",
    "get_group_sizes",
    "get_test_tables",
    "get_tool_report",
    "is_change_grouping",
    "iter_plots",
    "join_names",
    "select_display_columns",
    "select_nonredundant_motifs",
    "select_significant",
    "sort_by_cell_type",
    "to_plain_text",
]
