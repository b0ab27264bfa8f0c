"""The report section of `pseudobulk`: the number of cells per cell type."""

from chromlineage.analyses.pseudobulk.result import PseudobulkResult
from chromlineage.analyses.sections import QUALITY_SECTION, ReportStudy, Section, SectionPart, ToolReport, draw_bars


def _add_cell_counts(section: Section, study: ReportStudy, result: PseudobulkResult) -> None:
    if len(result.cells):
        cell_counts = result.cells.groupby("cell_type")["cells"].sum()[study.sort_cell_types(result.cells["cell_type"])]
        caption = "The fewer cells a cell type has, the fewer of its changes can be told from noise."
        section.blocks.append(draw_bars("cells", "Cells per cell type", caption, cell_counts, "Cells"))


REPORT = ToolReport[PseudobulkResult](
    position=10,
    sections=[SectionPart(1010, QUALITY_SECTION, _add_cell_counts)],
    describe_methods=lambda result: (
        f"The counts of {result.cell_count:,} single cells were summed into samples by cell type; "
        "cells of one sample were not treated as replicates."
    ),
)
