"""The `report` tool."""

import os

from chromlineage.analyses.result import Result
from chromlineage.analyses.tool import tool
from chromlineage.core.errors import SettingError
from chromlineage.io.study.samples import list_sample_files, read_samples
from chromlineage.io.tracks.colors import read_colors
from chromlineage.reporting.document import build_document
from chromlineage.reporting.page import render_report_html
from chromlineage.reporting.result import ReportResult
from chromlineage.reporting.result_loading import load_results
from chromlineage.reporting.spec import ReportSpec, parse_formats
from chromlineage.reporting.study_loading import load_study


@tool(ReportSpec)
def report(spec: ReportSpec) -> ReportResult:
    """Draw the figures for the results of any tools, and render them as a self-contained HTML report.

    `results` are results of other tools or of `run`, as objects or as output directories. `calls`, `tree`, `signal` and
    `states` enable the per-group figures; a result of `run` supplies them. `colors` may be a dict.
    """
    if spec.profiles and spec.samples is None:
        raise SettingError(f"profiles={spec.profiles} requires samples, a sample sheet with signal tracks")
    sources = [spec.results] if isinstance(spec.results, str | os.PathLike | Result) else spec.results
    if not sources and spec.calls is None and spec.groups is None:
        raise SettingError("the report requires at least one of results, calls and groups")
    track_samples = read_samples(spec.samples, ["signal"]) if spec.profiles else []
    results = [result for source in sources for result in load_results(source)]
    state_colors = {} if spec.colors is None else read_colors(spec.colors)
    study = load_study(
        results, spec.calls, spec.groups, spec.tree, spec.signal, spec.states, state_colors, spec.cell_types
    )
    document = build_document(study, spec.title, track_samples, spec.per_group, spec.profiles)
    figures = document.collect_figures()
    return ReportResult(
        html=render_report_html(document),
        figures=figures,
        findings=[*document.warnings, *document.findings],
        _document=document,
        _group_sets=study.displayed_group_sets,
        _formats=parse_formats(spec.figures),
        _has_pdf=spec.pdf,
        inputs=list_sample_files(track_samples),
        counts={
            "figures": len(figures),
            "sections": [section.key for section in document.sections],
            "warnings": len(document.warnings),
        },
    )
