"""An SVG canvas in points, with y pointing down. Its bounding box expands to fit the drawing, so nothing is clipped."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Literal

import numpy as np

from chromlineage.core.arrays import Array, IntArray
from chromlineage.plotting.colors import FOREGROUND_COLOR
from chromlineage.plotting.data import DataColumn
from chromlineage.plotting.figure import (
    LENGTH_PLACEHOLDER,
    LENGTH_UNITS_PER_POINT,
    PLACEHOLDER_DELIMITER,
    STRING_PLACEHOLDER,
    Figure,
    HeatmapGrid,
)
from chromlineage.plotting.text import FONT_SIZE, escape_markup, measure_text_width

Anchor = Literal["start", "middle", "end"]
MARGIN = 4
PAGE_WIDTH = 520  # two columns of a journal: 183 mm
_ANCHOR_FRACTIONS = {"start": 0.0, "middle": 0.5, "end": 1.0}
_HALF_CAP_HEIGHT = 0.36


class Placeholder(str):
    """A token in an SVG element for a value that differs between the variants of a figure."""


class Canvas:
    def __init__(self, variant_count: int = 1) -> None:
        self.left = self.top = math.inf
        self.right = self.bottom = -math.inf
        self.grids: list[HeatmapGrid] = []
        self._elements: list[str] = []
        self._placeholder_values: list[IntArray] = [np.empty((variant_count, 0), np.int32)]
        self._placeholder_count = 0
        self._string_indices: dict[str, int] = {}

    def to_figure(self, data: Mapping[str, DataColumn] | None = None) -> Figure:
        """Return the drawing as a `Figure`, with `data` as its source data."""
        left, top = math.floor(self.left - MARGIN), math.floor(self.top - MARGIN)
        view_box = (left, top, math.ceil(self.right + MARGIN) - left, math.ceil(self.bottom + MARGIN) - top)
        return Figure(
            "".join(self._elements),
            view_box,
            np.hstack(self._placeholder_values),
            list(self._string_indices),
            self.grids,
            data or {},
        )

    def add_length_placeholders(self, lengths: Array) -> list[Placeholder]:
        """Return a placeholder per column of `lengths`, shape (variants, columns).

        The bounding box is not updated: the caller must ensure that it contains every variant.
        """
        return self._add_placeholders(LENGTH_PLACEHOLDER, np.rint(np.nan_to_num(lengths) * LENGTH_UNITS_PER_POINT))

    def add_string_placeholders(self, strings: Sequence[str], codes: Array) -> list[Placeholder]:
        """Return a placeholder for a color or text per column of `codes`, which are indices into `strings`."""
        string_indices = np.array(
            [self._string_indices.setdefault(string, len(self._string_indices)) for string in strings]
        )
        return self._add_placeholders(STRING_PLACEHOLDER, string_indices[codes])

    def _add_placeholders(self, placeholder_type: str, values: Array) -> list[Placeholder]:
        first_column, self._placeholder_count = self._placeholder_count, self._placeholder_count + values.shape[1]
        self._placeholder_values.append(values.astype(np.int32))
        return [
            Placeholder(f"{PLACEHOLDER_DELIMITER}{placeholder_type}{column}{PLACEHOLDER_DELIMITER}")
            for column in range(first_column, self._placeholder_count)
        ]

    def extend_bounds(self, left: float, top: float, right: float, bottom: float) -> None:
        self.left, self.right = min(self.left, left, right), max(self.right, left, right)
        self.top, self.bottom = min(self.top, top, bottom), max(self.bottom, top, bottom)

    def add_element(self, tag: str, tooltip: str = "", **attributes: float | str | None) -> None:
        """Append an SVG element with an optional tooltip, without extending the bounding box."""
        self._elements.append(
            f"<{tag}{_format_attributes(attributes)}>{_format_tooltip(tooltip)}</{tag}>"
            if tooltip
            else f"<{tag}{_format_attributes(attributes)}/>"
        )

    @contextmanager
    def open_group(self, tooltip: str = "", **attributes: float | str | None) -> Iterator[None]:
        self._elements.append(f"<g{_format_attributes(attributes)}>{_format_tooltip(tooltip)}")
        yield
        self._elements.append("</g>")

    @contextmanager
    def link_to_locus_group(self, group: str) -> Iterator[None]:
        """Wrap the enclosed elements in a link to the locus group named `group`, for the HTML report."""
        with self.open_group(data_group=escape_markup(group) or None):
            yield

    def draw_rect(
        self, x: float, y: float, width: float, height: float, fill: str, tooltip: str = "", stroke: str = ""
    ) -> None:
        self.extend_bounds(x, y, x + width, y + height)
        outline: dict[str, float | str] = {"stroke": stroke, "stroke_width": 0.5} if stroke else {}
        self.add_element("rect", tooltip, x=x, y=y, width=width, height=height, fill=fill, **outline)

    def draw_circle(
        self, x: float, y: float, radius: float, fill: str, tooltip: str = "", **style: float | str | None
    ) -> None:
        self.extend_bounds(x - radius, y - radius, x + radius, y + radius)
        self.add_element("circle", tooltip, cx=x, cy=y, r=radius, fill=fill, **style)

    def draw_line(
        self, points: Sequence[tuple[float, float]], color: str = FOREGROUND_COLOR, width: float = 0.5, dash: str = ""
    ) -> None:
        xs, ys = zip(*points, strict=True)
        self.extend_bounds(min(xs), min(ys), max(xs), max(ys))
        self.draw_path("M" + "L".join(f"{x:.2f} {y:.2f}" for x, y in points), color, width, dash)

    def draw_path(self, path: str, color: str = FOREGROUND_COLOR, width: float = 0.5, dash: str = "") -> None:
        self.add_element("path", d=path, fill="none", stroke=color, stroke_width=width, stroke_dasharray=dash or None)

    def draw_text(
        self,
        x: float,
        y: float,
        text: str,
        *,
        size: float = FONT_SIZE,
        anchor: Anchor = "start",
        color: str = FOREGROUND_COLOR,
        bold: bool = False,
        italic: bool = False,
        rotated: bool = False,
        width: float | None = None,
    ) -> None:
        """Draw `text` at (x, y), centered perpendicular to its baseline.

        `rotated` text reads from bottom to top. If `text` is a placeholder, pass its maximum width as `width`.
        """
        if not text:
            return
        length = measure_text_width(text, size, bold) if width is None else width
        anchor_offset, half_height, baseline_offset = (
            length * _ANCHOR_FRACTIONS[anchor],
            size * 0.6,
            size * _HALF_CAP_HEIGHT,
        )
        attributes: dict[str, float | str | None]
        if rotated:
            self.extend_bounds(x - half_height, y + anchor_offset, x + half_height, y + anchor_offset - length)
            attributes = {"transform": f"translate({x + baseline_offset:.2f} {y:.2f})rotate(-90)"}
        else:
            self.extend_bounds(x - anchor_offset, y - half_height, x - anchor_offset + length, y + half_height)
            attributes = {"x": x, "y": y + baseline_offset}
        attributes |= {
            "font_size": None if size == FONT_SIZE else size,
            "text_anchor": None if anchor == "start" else anchor,
            "fill": None if color == FOREGROUND_COLOR else color,
            "font_weight": "bold" if bold else None,
            "font_style": "italic" if italic else None,
        }
        self._elements.append(f"<text{_format_attributes(attributes)}>{_escape_content(text)}</text>")

    def draw_figure(self, figure: Figure, x: float, y: float, scale: float = 1) -> None:
        """Embed `figure` with its top left corner at (x, y)."""
        self.extend_bounds(x, y, x + figure.width * scale, y + figure.height * scale)
        self._elements.append(
            f'<g transform="translate({x:.2f} {y:.2f})scale({scale:.4g})">{figure.to_svg(unit="")}</g>'
        )


def _escape_content(text: str) -> str:
    return text if isinstance(text, Placeholder) else escape_markup(text)


def _format_tooltip(text: str) -> str:
    return f"<title>{_escape_content(text)}</title>" if text else ""


@lru_cache(maxsize=1 << 12, typed=True)
def _format_length(value: float) -> str:
    return format(round(value, 2), "g")


def _format_attributes(attributes: dict[str, float | str | None]) -> str:
    """Format SVG attributes. Strings are not escaped: they must be generated values (colors, paths) or pre-escaped."""
    return "".join(
        f' {name.replace("_", "-")}="{value if isinstance(value, str) else _format_length(value)}"'
        for name, value in attributes.items()
        if value is not None
    )
