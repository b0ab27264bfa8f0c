"""The report on `check`: the sample QC."""

from chromlineage.analyses.check.result import SampleQcResult
from chromlineage.analyses.sections import (
    QUALITY_SECTION,
    ReportStudy,
    Section,
    SectionPart,
    TableBlock,
    ToolReport,
    format_count,
    select_display_columns,
)

_SAMPLE_COLUMNS = {
    "sample": "Sample",
    "cell_type": "Cell type",
    "status": "Verdict",
    "sites": "Open sites",
    "reads": "Reads",
    "overlap": "Overlap",
    "correlation": "Correlation",
    "closest": "Closest sample",
}


def _add_sample_table(section: Section, study: ReportStudy, result: SampleQcResult) -> None:
    if (table := result.sample_quality) is not None and len(table):
        caption = "Each sample against the others, the worst first. One that is left out has no part in the results."
        section.blocks.append(
            TableBlock("Samples", select_display_columns(table, _SAMPLE_COLUMNS).dropna(axis=1, how="all"), caption)
        )


REPORT = ToolReport[SampleQcResult](
    position=20,
    sections=[SectionPart(1000, QUALITY_SECTION, _add_sample_table)],
    describe_methods=lambda result: (
        f"After a comparison of all samples, {format_count(len(result.failed_replicates), 'failed replicate')} took no "
        "further part."
        if result.failed_replicates
        else ""
    ),
)
