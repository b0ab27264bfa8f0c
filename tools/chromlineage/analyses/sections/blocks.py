"""The document model of the report: sections and their blocks, which are rendered as HTML and as PDF."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd

from chromlineage.plotting.figure import Figure


@dataclass(frozen=True, eq=False)
class Plot:
    """A figure with its title and caption. `name` is the stem of its file names.

    If `group_set` is the key of a `GroupSet`, a click on a row, column or count opens that group in the explorer.
    """

    name: str
    title: str
    caption: str
    figure: Figure
    group_set: str = ""
    group_axis: Literal["row", "column"] = "row"


@dataclass(frozen=True, eq=False)
class TableBlock:
    """A sortable table. The column names of `frame` are the displayed headers.

    `links` maps a column name to the group of `group_set` that each of its cells links to. `open_mask` is boolean,
    shape (row_count, cell_type_count), and enables filtering by cell type.
    """

    title: str
    frame: pd.DataFrame
    caption: str = ""
    group_set: str = ""
    links: Mapping[str, Sequence[str]] = field(default_factory=dict)
    open_mask: pd.DataFrame | None = None


@dataclass(frozen=True, eq=False)
class TabsBlock:
    """Tabs, of which the page displays one at a time. `pdf_tabs` selects those that the PDF includes."""

    label: str
    tabs: Mapping[str, Sequence[Block]]
    selected: str
    pdf_tabs: Literal["selected", "all"] = "selected"


@dataclass(frozen=True, eq=False)
class DetailsBlock:
    """Blocks that are collapsed by default, rendered as an HTML `details` element."""

    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True, eq=False)
class Widget:
    """A component that the page's script builds from `data`, which may contain arrays, figures and tables."""

    widget_type: str
    data: Mapping[str, Any]


Block = Plot | TableBlock | TabsBlock | DetailsBlock | Widget | str


@dataclass(frozen=True)
class Link:
    """A hyperlink within the page. `target` has the keys `set` and `group`, or the key `find` with a gene name."""

    text: str
    target: Mapping[str, str]

    def __str__(self) -> str:
        return self.text


Sentence = Sequence[str | Link]


@dataclass(eq=False)
class Section:
    """A section of the report. Its `warnings`, `findings` and list of `highlights` are rendered at the top of the page.

    If `is_detail`, the section is collapsed by default and its findings come last.
    """

    key: str
    title: str
    blocks: list[Block] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    highlights: list[Sentence] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    is_detail: bool = False

    def add_tab(self, label: str, title: str, blocks: Sequence[Block]) -> None:
        """Add `blocks` as a tab of the section's only block, a `TabsBlock`. A duplicate `title` is numbered."""
        tabs = {
            tab_title: tab_blocks
            for block in self.blocks
            if isinstance(block, TabsBlock)
            for tab_title, tab_blocks in block.tabs.items()
        }
        tabs[title + (f" ({len(tabs) + 1})" if title in tabs else "")] = blocks
        self.blocks = [TabsBlock(label, tabs, next(iter(tabs)), pdf_tabs="all")]


def iter_plots(blocks: Iterable[Block], *, all_tabs: bool) -> Iterator[Plot]:
    for block in blocks:
        if isinstance(block, Plot):
            yield block
        elif isinstance(block, DetailsBlock):
            yield from iter_plots(block.blocks, all_tabs=all_tabs)
        elif isinstance(block, TabsBlock):
            for tab_title in block.tabs if all_tabs or block.pdf_tabs == "all" else [block.selected]:
                yield from iter_plots(block.tabs[tab_title], all_tabs=all_tabs)


def to_plain_text(sentence: Sentence) -> str:
    return "".join(map(str, sentence))


def select_display_columns(frame: pd.DataFrame, titles: Mapping[str, str]) -> pd.DataFrame:
    """Return the columns of `frame` that are keys of `titles`, renamed to their titles."""
    return frame[list(titles)].rename(columns=dict(titles))
