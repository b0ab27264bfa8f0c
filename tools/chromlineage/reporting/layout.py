"""Build the sections in order, from the parts that the analyses and the report itself declare."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import Any

from chromlineage.analyses.result import Result
from chromlineage.analyses.sections import ReportStudy, Section, SectionPart, get_tool_report


def build_sections(
    study: ReportStudy, results: Iterable[Result], report_parts: Sequence[SectionPart[None]] = ()
) -> list[Section]:
    """Run the parts of each of `results`, and once each of `report_parts`, which belong to no result."""
    parts: list[tuple[SectionPart[Any], Result | None]] = [
        *((part, result) for result in results for part in get_tool_report(result).sections),
        *((part, None) for part in report_parts),
    ]
    sections: dict[str, Section] = {}
    for part, result in sorted(parts, key=lambda pair: (pair[0].position, pair[0].rank_result(study, pair[1]))):
        part.add_content(sections.setdefault(part.section.key, deepcopy(part.section)), study, result)
    return list(sections.values())
