"""The report on `binarize`: the peaks of each sample, and the agreement of replicates."""

from chromlineage.analyses.binarize.result import BinarizeResult
from chromlineage.analyses.master_list.report import add_peak_counts
from chromlineage.analyses.sections import (
    QUALITY_SECTION,
    ReportStudy,
    Section,
    SectionPart,
    ToolReport,
    draw_bars,
    sort_by_cell_type,
)


def _add_replicate_agreement(section: Section, study: ReportStudy, result: BinarizeResult) -> None:
    if len(pairs := sort_by_cell_type(study, result.replicates)):
        labels = pairs["cell_type"] + " (" + pairs["replicate_a"] + " vs " + pairs["replicate_b"] + ")"
        caption = "Of the loci open in either of two replicates, the share that is open in both."
        section.blocks.append(
            draw_bars(
                "replicates", "Replicate agreement", caption, pairs["jaccard"].set_axis(labels), "Jaccard index", 1
            )
        )


def _describe_methods(result: BinarizeResult) -> str:
    criterion = "a peak overlaps it" if result.threshold is None else f"its value reaches {result.threshold}"
    min_replicates = result.min_replicates or "half of them, and at least two,"
    replicate_clause = (
        f"; with replicates, {min_replicates} must agree" if result.sample_count != result.cell_type_count else ""
    )
    return f"A locus is open in a sample when {criterion}{replicate_clause}."


REPORT = ToolReport[BinarizeResult](
    position=40,
    sections=[
        SectionPart(
            1020, QUALITY_SECTION, lambda section, study, result: add_peak_counts(section, study, result.samples)
        ),
        SectionPart(1050, QUALITY_SECTION, _add_replicate_agreement),
    ],
    describe_methods=_describe_methods,
)
