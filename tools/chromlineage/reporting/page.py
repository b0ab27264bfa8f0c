"""Render the report as one self-contained HTML file.

Text and figures are static HTML and SVG. Tables and the other data of the scripts are embedded in compressed form, and
decompressed on demand.
"""

from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files
from urllib.parse import urlencode

from chromlineage.analyses.sections import Block, DetailsBlock, Link, Plot, Section, TableBlock, TabsBlock, Widget
from chromlineage.plotting.text import escape_markup
from chromlineage.reporting.document import ReportDocument
from chromlineage.reporting.store import PageDataStore

_SCRIPTS = (
    "store",
    "downloads",
    "route",
    "figures",
    "tables",
    "loci",
    "search",
    "locus_plot",
    "lookup",
    "explorer",
    "main",
)
_CONTENT_SECURITY_POLICY = (
    "default-src 'none'; img-src data: blob:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
)
_MAX_VISIBLE_WARNINGS = 5  # the others are collapsed, so that the findings stay in the viewport


def render_report_html(document: ReportDocument) -> str:
    store, headline_plots = PageDataStore(), document.headline_plots
    sections = [
        replace(section, blocks=[block for block in section.blocks if block not in headline_plots])
        for section in document.sections
    ]
    nonempty_sections = [section for section in sections if section.blocks]
    links = "".join(
        f'<a href="#{section.key}">{escape_markup(section.title)}</a>'
        for section in nonempty_sections
        if not section.is_detail
    )
    links += "".join(
        [f'<a href="#{section.key}">Details and methods</a>' for section in nonempty_sections if section.is_detail][:1]
    )
    figures = "".join(_render_block(plot, store) for plot in headline_plots)
    body = "\n".join(_render_section(section, store) for section in nonempty_sections)
    findings, details = (
        "".join(_render_findings(section) for section in sections if section.is_detail == is_detail)
        for is_detail in (False, True)
    )
    # There is no space for the details below a missing or portrait figure.
    if not headline_plots or headline_plots[0].figure.height > headline_plots[0].figure.width:
        findings, details = findings + details, ""
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_CONTENT_SECURITY_POLICY}">
<link rel="icon" href="data:,">
<title>{escape_markup(document.title)}</title>
<style>{_read_asset("report.css")}</style>
</head>
<body>
<nav aria-label="Sections"><a href="#findings">Findings</a>{links}</nav>
<main>
<section id="findings"><header><h1>{escape_markup(document.title)}</h1>\
<p>{escape_markup(document.subtitle)}</p></header>
{_render_warnings(document.warnings)}
<noscript><p class="warning">Tables, the look-up and the groups' own figures need JavaScript.</p></noscript>
<div class="story"><div>{findings}</div><div class="aside"><div class="leads">{figures}</div>{details}</div></div>
</section>
{body}
</main>
{"".join(store.elements)}
<script type="module">{"".join(_read_asset(f"{name}.js") for name in _SCRIPTS)}</script>
</body>
</html>
"""


def _read_asset(name: str) -> str:
    return files("chromlineage.reporting").joinpath("assets", name).read_text(encoding="utf-8")


def _render_warnings(warnings: Sequence[str]) -> str:
    items = [f"<li>{escape_markup(warning)}</li>" for warning in warnings]
    visible_items, collapsed_items = "".join(items[:_MAX_VISIBLE_WARNINGS]), "".join(items[_MAX_VISIBLE_WARNINGS:])
    details_html = (
        f"<details><summary>{len(items) - _MAX_VISIBLE_WARNINGS} more</summary><ul>{collapsed_items}</ul></details>"
        if collapsed_items
        else ""
    )
    return (
        f'<div class="warning" role="note" aria-label="Warnings"><ul>{visible_items}</ul>{details_html}</div>'
        if items
        else ""
    )


def _render_findings(section: Section) -> str:
    if not section.findings:
        return ""
    title = escape_markup(section.title) + "." * (not section.title.endswith("?"))
    title = f'<a href="#{section.key}">{title}</a>' if section.blocks else title
    items = "".join(f"<li>{''.join(map(_render_fragment, sentence))}</li>" for sentence in section.highlights)
    css_class = "finding detail" if section.is_detail else "finding"
    text = f"<p><strong>{title}</strong> {escape_markup(' '.join(section.findings))}</p>"
    return f'<div class="{css_class}">{text}{f"<ul>{items}</ul>" if items else ""}</div>'


def _render_fragment(fragment: str | Link) -> str:
    if isinstance(fragment, str):
        return escape_markup(fragment)
    section_id = "look-up" if "find" in fragment.target else "explore"
    return f'<a href="#{section_id}&amp;{escape_markup(urlencode(fragment.target))}">{escape_markup(fragment.text)}</a>'


def _render_section(section: Section, store: PageDataStore) -> str:
    title, blocks = f"<h2>{escape_markup(section.title)}</h2>", _render_blocks(section.blocks, store)
    if section.is_detail:
        return f'<section id="{section.key}"><details><summary>{title}</summary>{blocks}</details></section>'
    return f'<section id="{section.key}">{title}{blocks}</section>'


def _render_blocks(blocks: Sequence[Block], store: PageDataStore) -> str:
    return f'<div class="blocks">{"".join(_render_block(block, store) for block in blocks)}</div>'


def _render_block(block: Block, store: PageDataStore) -> str:
    match block:
        case Plot():
            figure = block.figure
            grids = (
                f' data-grids="{store.store_value(figure.grids)}" data-axis="{block.group_axis}"'
                if figure.grids
                else ""
            )
            return (
                f'<figure data-name="{escape_markup(block.name)}" data-set="{block.group_set}"{grids} '
                f'data-numbers="{store.store_value(list(figure.data.items()))}" '
                f'style="--width:{figure.width:g};--height:{figure.height:g}">'
                f'<h3>{escape_markup(block.title)}</h3><div class="drawing">{figure.to_svg()}</div>'
                f"<figcaption>{escape_markup(block.caption)}</figcaption></figure>"
            )
        case TableBlock():
            return f'<div class="table" data-table="{store.store_value(block)}"></div>'
        case Widget():
            return f'<div class="{block.widget_type}" data-widget="{store.store_value(block.data)}"></div>'
        case DetailsBlock():
            return (
                f"<details><summary>{escape_markup(block.title)}</summary>"
                f"{_render_blocks(block.blocks, store)}</details>"
            )
        case TabsBlock():
            return _render_tabs(block, store)
    return f"<p>{escape_markup(block)}</p>"


def _render_tabs(block: TabsBlock, store: PageDataStore) -> str:
    panels = {name: _render_blocks(blocks, store) for name, blocks in block.tabs.items()}
    buttons = "".join(
        f'<button data-view="{store.store_value(panel)}" aria-pressed="{str(name == block.selected).lower()}">'
        f"{escape_markup(name)}</button>"
        for name, panel in panels.items()
        if len(panels) > 1
    )
    tab_bar = f'<div class="choices"><span>{escape_markup(block.label)}</span>{buttons}</div>' if buttons else ""
    return f'<div class="switch">{tab_bar}<div class="view">{panels[block.selected]}</div></div>'
