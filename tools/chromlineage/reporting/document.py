"""Assemble the report: its sections in order, and its figures by name."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from chromlineage.analyses.levels.result import LevelsResult
from chromlineage.analyses.pseudobulk.result import PseudobulkResult
from chromlineage.analyses.sections import (
    GROUPS_SECTION,
    QUALITY_SECTION,
    GroupSet,
    Plot,
    ReportStudy,
    Section,
    SectionPart,
    format_count,
    format_sentence,
    iter_plots,
    to_plain_text,
)
from chromlineage.core.names import make_file_stems
from chromlineage.core.provenance import STUDY_TOOLS, collect_recorded_warnings
from chromlineage.core.samples import Sample
from chromlineage.plotting.canvas import PAGE_WIDTH
from chromlineage.plotting.figure import Figure
from chromlineage.reporting.explorer import add_explorer
from chromlineage.reporting.group_plots import draw_group_plots, draw_profile_plots, select_group_variants
from chromlineage.reporting.inputs import add_call_statistics, add_user_groups
from chromlineage.reporting.layout import build_sections
from chromlineage.reporting.lookup import add_lookup
from chromlineage.reporting.methods import build_methods_section
from chromlineage.reporting.other_groups import build_other_groups_section

_DEFINITIONS = "A locus is a stretch of DNA, and a call says whether it is open in a cell type."


@dataclass(frozen=True, eq=False)
class ReportDocument:
    """The content of a report, independent of the output format.

    `group_plots` maps a grouping's key to its figures, which have one variant per group. `group_file_plots` are the
    figures of single groups that `per_group` and `profiles` request as files.
    """

    title: str
    subtitle: str
    warnings: Sequence[str]
    sections: Sequence[Section]
    group_plots: Mapping[str, list[Plot]]
    group_file_plots: Sequence[Plot]

    @property
    def headline_plots(self) -> list[Plot]:
        """The figures next to the findings: the first figure, and the first of the next section if both fit."""
        plots_by_section = (
            [block for block in section.blocks if isinstance(block, Plot)]
            for section in self.sections
            if not section.is_detail
        )
        first_plots = [section_plots[0] for section_plots in plots_by_section if section_plots][:2]
        both_fit = sum(plot.figure.width for plot in first_plots) <= PAGE_WIDTH
        return (
            first_plots
            if both_fit and all(plot.figure.height <= PAGE_WIDTH for plot in first_plots[1:])
            else first_plots[:1]
        )

    @property
    def findings(self) -> list[str]:
        """One paragraph for each section that has findings."""
        return [
            " ".join([*section.findings, *map(to_plain_text, section.highlights)])
            for section in self.sections
            if section.findings
        ]

    def iter_all_plots(self, *, all_tabs: bool) -> Iterator[Plot]:
        for section in self.sections:
            yield from iter_plots(section.blocks, all_tabs=all_tabs)
        yield from self.group_file_plots

    def collect_figures(self) -> dict[str, Figure]:
        """Return the figures by file stem. Duplicate names, from repeated runs of a tool, get the suffix `~N`."""
        figures: dict[str, Figure] = {}
        for plot in self.iter_all_plots(all_tabs=True):
            name, occurrence = plot.name, 1
            while name in figures:
                occurrence += 1
                name = f"{plot.name}~{occurrence}"
            figures[name] = plot.figure
        return figures


def build_document(
    study: ReportStudy, title: str, samples: Sequence[Sample], per_group: int, profiles: int
) -> ReportDocument:
    """Build the report. The `per_group` and `profiles` largest groups of each grouping get figure files."""
    plots_by_grouping = {group_set.key: draw_group_plots(study, group_set) for group_set in study.displayed_group_sets}
    signal_profiles = draw_profile_plots(study, samples, profiles)
    file_plots = [
        plot
        for group_set in study.displayed_group_sets
        for plot in _iter_group_file_plots(group_set, plots_by_grouping[group_set.key], signal_profiles, per_group)
    ]
    report_parts: list[SectionPart[None]] = [
        SectionPart(310, GROUPS_SECTION, add_user_groups),
        SectionPart(
            600,
            Section("explore", "Explore a group"),
            lambda section, *_: add_explorer(section, study, plots_by_grouping, signal_profiles),
        ),
        SectionPart(610, Section("look-up", "Look up a gene or position"), add_lookup),
        SectionPart(1040, QUALITY_SECTION, add_call_statistics),
    ]
    sections = [
        *build_sections(study, study.results, report_parts),
        build_other_groups_section(study),
        build_methods_section(study),
    ]
    nonempty_sections = [section for section in sections if section.blocks or section.findings]
    return ReportDocument(
        title,
        _format_subtitle(study),
        _collect_warnings(study, sections),
        nonempty_sections,
        plots_by_grouping,
        file_plots,
    )


def _iter_group_file_plots(
    group_set: GroupSet, templates: list[Plot], signal_profiles: Mapping[tuple[GroupSet, int], Plot], group_count: int
) -> Iterator[Plot]:
    stems, largest_groups = make_file_stems(group_set.labels), group_set.select_largest_groups(group_count)
    for group_index, label in enumerate(group_set.labels):
        plots = select_group_variants(templates, group_index) if group_index in largest_groups else []
        for plot in [*plots, *filter(None, [signal_profiles.get((group_set, group_index))])]:
            name = f"{group_set.key}/{stems[label]}_{plot.name}"
            yield replace(plot, name=name, title=f"{label}: {plot.title.lower()}")


def _collect_warnings(study: ReportStudy, sections: Iterable[Section]) -> list[str]:
    """Return the warnings of the sections, the inputs and the steps, in an order independent of how the steps ran."""
    study_results = [result for result in study.results if result.tool in STUDY_TOOLS]
    step_warnings = [text for result in study.results if result not in study_results for text in result.warnings]
    input_warnings = {
        *collect_recorded_warnings(),
        *(text for result in study_results for text in result.warnings),
    }.difference(step_warnings)
    section_warnings = [text for section in sections for text in section.warnings]
    return list(dict.fromkeys(map(format_sentence, [*section_warnings, *sorted(input_warnings), *step_warnings])))


def _format_subtitle(study: ReportStudy) -> str:
    dimensions = [result.counts for result in study.results if {"loci", "cell_types"} <= set(result.counts)]
    if matrix := study.calls or study.signal or study.states:
        dimensions = [{"loci": len(matrix.loci), "cell_types": len(matrix.cell_types)}]
    if not dimensions:
        return _DEFINITIONS
    dimensions_text = (
        f"{format_count(dimensions[0]['loci'], 'locus')} in {format_count(dimensions[0]['cell_types'], 'cell type')}"
    )
    return f"{dimensions_text}{_describe_data_source(study)}. {_DEFINITIONS}"


def _describe_data_source(study: ReportStudy) -> str:
    for result in study.get_results(PseudobulkResult):
        return f", from {format_count(result.cell_count, 'single cell')}"
    for levels in study.get_results(LevelsResult):
        if levels.sample_count:
            return f", from the {levels.input_type} of {format_count(levels.sample_count, 'sample')}"
    return ""
