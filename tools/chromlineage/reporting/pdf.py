"""Render the findings and the main figures as one PDF, for viewers that do not display HTML."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from chromlineage.analyses.sections import Plot, iter_plots, to_plain_text
from chromlineage.plotting.canvas import PAGE_WIDTH, Canvas
from chromlineage.plotting.colors import FOREGROUND_COLOR, GAIN_COLOR, MUTED_COLOR
from chromlineage.plotting.figure import Figure, render_pdf
from chromlineage.plotting.text import wrap_text
from chromlineage.reporting.document import ReportDocument

_MARGIN, _A4_WIDTH, _A4_HEIGHT = 30, 587, 834  # in points; the page size excludes the margin that `Canvas` adds
_CONTENT_WIDTH, _CONTENT_HEIGHT = _A4_WIDTH - 2 * _MARGIN, _A4_HEIGHT - 2 * _MARGIN
_BODY_FONT_SIZE, _GAP = 9, 12
_MIN_SCALE = 0.75  # the smallest scale at which 6 pt text is legible
_MIN_CAPTION_WIDTH = 230


@dataclass(frozen=True, eq=False)
class _PageElement:
    """A paragraph, or a figure with its caption. A non-empty `title` becomes a PDF bookmark."""

    figure: Figure
    title: str = ""
    is_text: bool = False


def render_report_pdf(document: ReportDocument) -> bytes:
    """Fill A4 pages greedily. A page is enlarged only for a figure that would need a scale below `_MIN_SCALE`."""
    pending_elements, pages = list(_iter_page_elements(document)), []
    while pending_elements:
        pages.append(_fill_page(pending_elements))
    return render_pdf(pages)


def _iter_page_elements(document: ReportDocument) -> Iterator[_PageElement]:
    yield _draw_paragraph(document.subtitle, MUTED_COLOR, document.title, 16)
    yield from (_draw_paragraph(f"Check: {warning}", GAIN_COLOR) for warning in document.warnings)
    for section in document.sections:
        if section.findings:
            yield _draw_paragraph(" ".join(section.findings), FOREGROUND_COLOR, section.title)
            yield from (
                _draw_paragraph(to_plain_text(sentence), FOREGROUND_COLOR, bullet=True)
                for sentence in section.highlights
            )
    # The methods precede the diagnostics, so that they do not end up alone on the last page.
    for section in sorted(document.sections, key=lambda section: section.is_detail and section.key != "methods"):
        paragraphs = [block for block in section.blocks if isinstance(block, str)]
        yield from (
            _draw_paragraph(text, FOREGROUND_COLOR, "" if index else section.title)
            for index, text in enumerate(paragraphs)
        )
        yield from map(_draw_captioned_plot, iter_plots(section.blocks, all_tabs=False))
    yield from map(_draw_captioned_plot, document.group_file_plots)


def _draw_paragraph(
    text: str, color: str, title: str = "", title_size: float = 10.5, *, bullet: bool = False
) -> _PageElement:
    canvas = Canvas()
    canvas.extend_bounds(0, 0, PAGE_WIDTH - 10, 0)
    _draw_wrapped_text(canvas, title, title_size, FOREGROUND_COLOR, PAGE_WIDTH - 70, bold=True)
    canvas.draw_text(2, _BODY_FONT_SIZE * 0.75, "•" * bullet, size=_BODY_FONT_SIZE)
    canvas.bottom *= not bullet
    _draw_wrapped_text(canvas, text, _BODY_FONT_SIZE, color, PAGE_WIDTH - 20, left=10 * bullet)
    return _PageElement(canvas.to_figure(), title, is_text=True)


def _draw_wrapped_text(
    canvas: Canvas, text: str, font_size: float, color: str, width: float, left: float = 0, *, bold: bool = False
) -> None:
    for line in wrap_text(text, width, font_size):
        canvas.draw_text(left, max(canvas.bottom, 0) + font_size * 0.75, line, size=font_size, color=color, bold=bold)


def _draw_captioned_plot(plot: Plot) -> _PageElement:
    canvas, width = Canvas(), min(max(plot.figure.width, _MIN_CAPTION_WIDTH), PAGE_WIDTH - 10)
    _draw_wrapped_text(canvas, plot.title, 10, FOREGROUND_COLOR, width / 1.1, bold=True)
    _draw_wrapped_text(canvas, plot.caption, 8, MUTED_COLOR, width)
    canvas.draw_figure(plot.figure, 0, canvas.bottom + 4)
    return _PageElement(canvas.to_figure(), plot.title)


def _fill_page(pending_elements: list[_PageElement]) -> tuple[Sequence[str], Figure]:
    """Lay out one page in rows, removing its elements from `pending_elements`. Return its bookmarks and its figure.

    A figure that does not fit is skipped, and a later one may take the remaining space.
    """
    canvas, titles = Canvas(), []
    left = top = bottom = 0.0
    has_skipped = False
    for element in list(pending_elements):
        width, height = element.figure.width, element.figure.height
        fits_in_row = 0 < left <= _CONTENT_WIDTH - width * _MIN_SCALE and top + height <= _CONTENT_HEIGHT
        x, y = (left, top) if fits_in_row else (0, bottom + _GAP * bool(bottom and element.title) - 4 * element.is_text)
        scale = min(1, (_CONTENT_WIDTH - x) / width, (_CONTENT_HEIGHT - y) / height)
        if bottom and (scale < (1 if element.is_text else _MIN_SCALE) or (has_skipped and element.is_text)):
            if element.is_text:
                break
            has_skipped = True
            continue
        scale = scale if scale >= _MIN_SCALE else 1
        canvas.draw_figure(element.figure, _MARGIN + x, _MARGIN + y, scale)
        left, top, bottom = x + width * scale + _GAP, y, max(bottom, y + height * scale)
        titles += [element.title] * bool(element.title)
        pending_elements.remove(element)
    canvas.extend_bounds(0, 0, max(_A4_WIDTH, canvas.right + _MARGIN), max(_A4_HEIGHT, canvas.bottom + _MARGIN))
    return titles, canvas.to_figure()
