"""The report on `master-list`: the peaks of each sample."""

import pandas as pd

from chromlineage.analyses.master_list.result import MasterListResult
from chromlineage.analyses.sections import (
    QUALITY_SECTION,
    Plot,
    ReportStudy,
    Section,
    SectionPart,
    ToolReport,
    draw_bars,
    sort_by_cell_type,
)

_METHOD_DESCRIPTIONS = {
    "summit": "Loci are windows of {window} bp around the best of overlapping summits (George et al. 2021).",
    "union": "Loci are the union of all peaks (Xiang et al. 2023).",
    "iterative": "Loci are windows of {window} bp around summits, chosen best first so that none overlap.",
}


def add_peak_counts(section: Section, study: ReportStudy, samples: pd.DataFrame) -> None:
    """Plot the column `peaks` of `samples`, unless an earlier result has added this plot."""
    if len(samples) and not any(isinstance(block, Plot) and block.name == "peaks" for block in section.blocks):
        samples = sort_by_cell_type(study, samples)
        names = samples["cell_type"]
        labels = names.where(~names.duplicated(keep=False), names + " (" + samples["replicate"] + ")")
        caption = "A sample with far fewer peaks than its relatives may be shallow, and will seem to lose loci."
        section.blocks.append(
            draw_bars("peaks", "Peaks per sample", caption, samples["peaks"].set_axis(labels), "Peaks")
        )


REPORT = ToolReport[MasterListResult](
    position=30,
    sections=[
        SectionPart(
            1030, QUALITY_SECTION, lambda section, study, result: add_peak_counts(section, study, result.samples)
        )
    ],
    describe_methods=lambda result: _METHOD_DESCRIPTIONS[result.method].format(window=result.window),
)
