"""The section for results on groups of loci that are not in the report. They contribute figures but no findings."""

from dataclasses import replace

from chromlineage.analyses.sections import (
    Block,
    DetailsBlock,
    Plot,
    ReportStudy,
    Section,
    TableBlock,
    TabsBlock,
    get_tool_report,
)
from chromlineage.reporting.layout import build_sections

_NOTE = (
    "These results were made from other groups of loci than those above, even where a name is the same. "
    "To see those groups too, give the report their result, or their file as its groups."
)


def build_other_groups_section(study: ReportStudy) -> Section:
    unmatched_study = ReportStudy(study.unmatched_results, lineage=study.lineage, colors=study.colors)
    blocks = [
        _mark_as_other_groups(block, prefix)
        for prefix in sorted({get_tool_report(result).other_groups_prefix for result in study.unmatched_results})
        for section in build_sections(
            unmatched_study,
            [result for result in study.unmatched_results if get_tool_report(result).other_groups_prefix == prefix],
        )
        for block in section.blocks
    ]
    return Section("other-groups", "Results on other groups", [_NOTE, *blocks] if blocks else [], is_detail=True)


def _mark_as_other_groups(block: Block, name_prefix: str) -> Block:
    match block:
        case Plot():
            return replace(block, name=name_prefix + block.name, title=f"{block.title} (other groups)")
        case TableBlock():
            return replace(block, title=f"{block.title} (other groups)")
        case DetailsBlock():
            return replace(block, blocks=[_mark_as_other_groups(child, name_prefix) for child in block.blocks])
        case TabsBlock():
            tabs = {
                tab_title: [_mark_as_other_groups(child, name_prefix) for child in tab_blocks]
                for tab_title, tab_blocks in block.tabs.items()
            }
            return replace(block, tabs=tabs)
    return block
