"""The `Figure` class and its export to SVG, PDF and PNG."""

import io
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from chromlineage.core.arrays import Array, IntArray
from chromlineage.core.errors import require_choice
from chromlineage.core.spec.figure_formats import FIGURE_FORMATS
from chromlineage.plotting.colors import FOREGROUND_COLOR
from chromlineage.plotting.data import DataColumn, build_data_frame
from chromlineage.plotting.text import FONT_FAMILY, FONT_SIZE, escape_markup

PLACEHOLDER_DELIMITER = "\x00"  # `escape_markup` replaces this character, so user text cannot inject a placeholder
LENGTH_PLACEHOLDER, STRING_PLACEHOLDER = "n", "w"
LENGTH_UNITS_PER_POINT = 10
PNG_DPI = 300
_MAX_PIXELS = 40_000_000
_POINTS_PER_INCH = 72


@dataclass(frozen=True, eq=False)
class HeatmapGrid:
    """The geometry and values of a heatmap panel, for the report's tooltips. The field names are JSON keys."""

    box: tuple[float, float, float, float]
    rows: Sequence[str]
    columns: Sequence[str]
    values: Array
    title: str
    labels: Sequence[str] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Figure:
    """A vector graphic with dimensions in points. Notebooks display it as SVG.

    A per-group figure is rendered once, as a template with placeholders for the values that differ between its
    variants. Row i of `placeholder_values` fills the template for variant i: placeholder `n3` reads column 3 as a
    length in tenths of a point, and placeholder `w3` reads it as an index into `strings`.

    Attributes
    ----------
    elements
        The SVG elements, with placeholders.
    view_box
        The left, top, width and height, in points.
    placeholder_values
        Shape (variant_count, placeholder_count).
    strings
        The colors and text that string placeholders refer to.
    grids
        The geometry and values of each heatmap panel.
    data
        The columns of `table`, by title.
    """

    elements: str
    view_box: tuple[float, float, float, float]
    placeholder_values: IntArray
    strings: Sequence[str] = ()
    grids: Sequence[HeatmapGrid] = ()
    data: Mapping[str, DataColumn] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Figure of {self.width:.0f} × {self.height:.0f} pt>"

    @property
    def width(self) -> float:
        return self.view_box[2]

    @property
    def height(self) -> float:
        return self.view_box[3]

    @property
    def table(self) -> pd.DataFrame:
        """The source data of the figure, with one row per heatmap cell, bar, point or node."""
        return build_data_frame(self.data)

    def select_variant(self, index: int) -> Figure:
        data = {title: column.select_variant(index) for title, column in self.data.items()}
        return replace(self, placeholder_values=self.placeholder_values[index : index + 1], data=data)

    def to_svg_template(self, unit: str = "pt") -> str:
        """Return the SVG document with its placeholders unfilled."""
        left, top, width, height = self.view_box
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}{unit}" height="{height:g}{unit}" '
            f'viewBox="{left:g} {top:g} {width:g} {height:g}" font-family="{FONT_FAMILY}" font-size="{FONT_SIZE:g}" '
            f'fill="{FOREGROUND_COLOR}" text-rendering="geometricPrecision">'
            f'<rect x="{left:g}" y="{top:g}" width="{width:g}" height="{height:g}" fill="#fff"/>{self.elements}</svg>'
        )

    def to_svg(self, unit: str = "pt") -> str:
        """Return the SVG document of the first variant, with its width and height in `unit`."""
        parts, row = self.to_svg_template(unit).split(PLACEHOLDER_DELIMITER), self.placeholder_values[0].tolist()
        for index in range(1, len(parts), 2):
            value = row[int(parts[index][1:])]
            parts[index] = (
                escape_markup(self.strings[value])
                if parts[index][0] == STRING_PLACEHOLDER
                else f"{value / LENGTH_UNITS_PER_POINT:g}"
            )
        return "".join(parts)

    def to_pdf(self) -> bytes:
        """Return a one-page PDF with the font embedded, so that the text is editable."""
        return render_pdf([((), self)])

    def to_png(self, dpi: float = PNG_DPI) -> bytes:
        """Return a PNG at `dpi`, or at a lower resolution if the image would exceed 40 million pixels."""
        import vl_convert

        max_dpi = _POINTS_PER_INCH * (_MAX_PIXELS / (self.width * self.height)) ** 0.5
        return vl_convert.svg_to_png(self.to_svg(unit=""), ppi=min(dpi, max_dpi))

    def save(self, path: str | os.PathLike[str], file_format: str | None = None) -> None:
        """Write the figure to a file.

        Parameters
        ----------
        path
            The output file.
        file_format
            "svg", "pdf" or "png". If None, the extension of `path` determines the format.
        """
        file_format = file_format or Path(path).suffix.lower().lstrip(".")
        require_choice("the format of a figure", file_format, FIGURE_FORMATS)
        Path(path).write_bytes(
            self.to_svg().encode() if file_format == "svg" else self.to_pdf() if file_format == "pdf" else self.to_png()
        )

    def _repr_svg_(self) -> str:
        return self.to_svg()


def render_pdf(pages: Sequence[tuple[Sequence[str], Figure]]) -> bytes:
    """Return one PDF from (titles, figure) pairs, with a page per figure and a bookmark per title."""
    import vl_convert
    from pypdf import PdfReader, PdfWriter

    writer, output = PdfWriter(), io.BytesIO()
    for page_index, (titles, figure) in enumerate(pages):
        page_pdf = vl_convert.svg_to_pdf(figure.to_svg(unit=""))  # vl-convert maps one SVG pixel to one point
        (page,) = PdfReader(io.BytesIO(page_pdf)).pages
        _sort_resources(page)
        writer.add_page(page)
        for title in titles:
            writer.add_outline_item(title=title, page_number=page_index)
    writer.write(output)
    return output.getvalue()


def _sort_resources(pdf_object: Any) -> None:
    """Sort the resource dictionaries in place. vl-convert's order is random, so the bytes would not be reproducible."""
    resources = pdf_object.get("/Resources")
    for resource_type, reference in resources.get_object().items() if resources else ():
        if isinstance(entries := reference.get_object(), dict):
            for name in sorted(entries):
                entries[name] = entries.pop(name)
                if resource_type == "/XObject":
                    _sort_resources(entries[name])
