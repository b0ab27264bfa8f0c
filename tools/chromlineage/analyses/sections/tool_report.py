"""What an analysis contributes to the report. Its `report.py` declares that as `REPORT`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from chromlineage.analyses.result import Result
from chromlineage.analyses.sections.blocks import Section
from chromlineage.core.caching import cached_on_instance
from chromlineage.core.grouping import NO_GROUP_NAME

if TYPE_CHECKING:
    from chromlineage.analyses.sections.study import ReportStudy


@dataclass(frozen=True)
class SectionPart[ToolResult]:
    """A tool's contribution to a section.

    `add_content` adds one result's blocks and findings to the page's copy of the empty `section`. Parts run by
    ascending `position`, and several results of a tool by ascending `rank_result`. Several tools may add to one
    section, which takes the position of its first part. Positions from 700 are for detail sections.
    """

    position: int
    section: Section
    add_content: Callable[[Section, ReportStudy, ToolResult], None]
    rank_result: Callable[[ReportStudy, ToolResult], int] = lambda study, result: 0


@dataclass(frozen=True)
class GroupingSpec:
    """A groups `file` of a tool, which the page lists by ascending `position`. See `GroupSet` for the other fields."""

    position: int
    file: str
    key: str
    noun: str
    title: str


@dataclass(frozen=True, kw_only=True)
class ToolReport[ToolResult]:
    """The sections, groupings and methods of one tool.

    Attributes
    ----------
    position
        Orders the tools in the methods and the warnings.
    describe_methods
        Returns the tool's sentences of the methods paragraph.
    citations
        Maps a short citation, such as "Stephens 2017", to the full reference, listed if that paragraph cites it.
    size_columns
        For a tool that takes groups: maps the attribute name of a result table to its column of group sizes.
    requires_same_tree
        Whether a result is excluded if its tree differs from the report's.
    is_differential
        Whether the tool's groups are differentially accessible loci, which are displayed with depth-normalized calls.
    other_groups_prefix
        For results on groups that are not in the report, a prefix that distinguishes their figure names.
    """

    position: int = 1000
    sections: Sequence[SectionPart[ToolResult]] = ()
    groupings: Sequence[GroupingSpec] = ()
    describe_methods: Callable[[ToolResult], str] = lambda result: ""
    citations: Mapping[str, str] = field(default_factory=dict)
    size_columns: Mapping[str, str] = field(default_factory=dict)
    requires_same_tree: bool = False
    is_differential: bool = False
    other_groups_prefix: str = ""


@cached_on_instance
def get_tool_report(result: Result) -> ToolReport[Any]:
    """Return the `REPORT` of the module `report` beside the result's class, or an empty one if there is none."""
    module_name = type(result).__module__.removesuffix("result") + "report"
    return import_module(module_name).REPORT if find_spec(module_name) else ToolReport()


@cached_on_instance
def get_group_sizes(result: Result) -> dict[str, int]:
    """Return the size of each input group of `result`, from the first non-empty table of its `size_columns`."""
    for attribute, column in get_tool_report(result).size_columns.items():
        if (table := getattr(result, attribute)) is not None and len(table):
            sizes = table[table["group"] != NO_GROUP_NAME].drop_duplicates("group")
            return dict(zip(sizes["group"], sizes[column].tolist(), strict=True))
    return {}
