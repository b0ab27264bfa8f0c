"""Line plots, scatter plots, histograms, bar charts and point-range plots."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chromlineage.core.arrays import Array
from chromlineage.plotting.axes import (
    Axis,
    compute_column_width,
    draw_column_labels,
    draw_legend,
    draw_x_axis,
    draw_y_axis,
)
from chromlineage.plotting.canvas import PAGE_WIDTH, Canvas
from chromlineage.plotting.colors import BLUE, MUTED_COLOR, Palette
from chromlineage.plotting.data import DataColumn
from chromlineage.plotting.figure import Figure
from chromlineage.plotting.text import format_number, measure_max_text_width, measure_text_width

PLOT_WIDTH, PLOT_HEIGHT = 190.0, 120.0
_DASH_PATTERNS = ("", "3 1.5", "1 1.2", "4 1 1 1")
_MAX_MARKERS = 40


@dataclass(frozen=True, eq=False)
class DataSeries:
    label: str
    x: Array
    y: Array
    color: str = BLUE


@dataclass(frozen=True)
class ReferenceLine:
    """A labeled vertical line at the data coordinate `x`."""

    x: float
    label: str
    color: str = MUTED_COLOR


def _draw_axes(canvas: Canvas, x_axis: Axis, y_axis: Axis, left: float, width: float) -> None:
    draw_y_axis(canvas, y_axis, left, 0, width, PLOT_HEIGHT)
    draw_x_axis(canvas, x_axis, left, PLOT_HEIGHT, width)


def _draw_reference_line(
    canvas: Canvas, reference_line: ReferenceLine | None, x_axis: Axis, left: float, width: float
) -> None:
    if reference_line:
        x, half_width = (
            left + width * float(x_axis.normalize_values(reference_line.x)),
            measure_text_width(reference_line.label) / 2,
        )
        canvas.draw_line([(x, -3), (x, PLOT_HEIGHT)], reference_line.color, 0.8, "2.5 1.5")
        label_x = min(max(x, left + half_width), left + width - half_width)
        canvas.draw_text(label_x, -8, reference_line.label, anchor="middle", color=reference_line.color)


def _compute_coordinates(
    series: DataSeries, x_axis: Axis, y_axis: Axis, left: float, width: float
) -> list[tuple[float, float]]:
    is_finite = np.isfinite(np.asarray(series.y, float))
    x, y = (
        left + width * x_axis.normalize_values(series.x[is_finite]),
        PLOT_HEIGHT * (1 - y_axis.normalize_values(series.y[is_finite])),
    )
    return list(zip(x.tolist(), y.tolist(), strict=True))


def _draw_marker(canvas: Canvas, x: float, y: float, series_index: int, color: str) -> None:
    """Draw a dot, a ring or a square. Their sizes are nested, so that coinciding series all remain visible."""
    if series_index == 2:
        canvas.draw_rect(x - 3, y - 3, 6, 6, "none", stroke=color)
    else:
        canvas.draw_circle(
            x, y, 2.4 if series_index else 1.4, "none" if series_index else color, stroke=color, stroke_width=0.7
        )


def _tabulate_series(x_axis: Axis, panels: Sequence[tuple[Axis, Sequence[DataSeries]]]) -> dict[str, DataColumn]:
    """Return the source data of `panels`, which must all have the same series and x values."""
    first_panel_series = panels[0][1]
    return {
        "Series": DataColumn.from_strings([series.label for series in first_panel_series for _ in series.x]),
        x_axis.title: DataColumn(np.concatenate([series.x for series in first_panel_series])),
        **{
            axis.title: DataColumn(np.concatenate([series.y for series in panel_series]))
            for axis, panel_series in panels
        },
    }


def plot_lines(
    x_axis: Axis, panels: Sequence[tuple[Axis, Sequence[DataSeries]]], reference_line: ReferenceLine | None = None
) -> Figure:
    """Plot `panels` side by side with a common legend. Series differ in both color and dash pattern."""
    canvas, left = Canvas(), 0.0
    width = min(PLOT_WIDTH, PAGE_WIDTH / len(panels) - 44)
    for y_axis, all_series in panels:
        left += bool(left) * (26 + measure_max_text_width(label for _, label in y_axis.ticks))
        _draw_axes(canvas, x_axis, y_axis, left, width)
        _draw_reference_line(canvas, reference_line, x_axis, left, width)
        for index, series in reversed(list(enumerate(all_series))):
            if points := _compute_coordinates(series, x_axis, y_axis, left, width):
                canvas.draw_line(points, series.color, 1.1, _DASH_PATTERNS[index % len(_DASH_PATTERNS)])
            for x, y in points if len(points) <= _MAX_MARKERS else ():
                _draw_marker(canvas, x, y, index, series.color)
        left += width + 4
    x, y = 0.0, canvas.bottom + 10
    for index, series in enumerate(panels[0][1] if len(panels[0][1]) > 1 else ()):
        canvas.draw_line([(x, y), (x + 16, y)], series.color, 1.1, _DASH_PATTERNS[index % len(_DASH_PATTERNS)])
        _draw_marker(canvas, x + 8, y, index, series.color)
        canvas.draw_text(x + 19, y, series.label)
        x += measure_text_width(series.label) + 30
    return canvas.to_figure(_tabulate_series(x_axis, panels))


def plot_scatter(
    x_axis: Axis,
    y_axis: Axis,
    all_series: Sequence[DataSeries],
    reference_line: ReferenceLine | None = None,
    *,
    diagonal: bool = False,
) -> Figure:
    """Plot `all_series` as points. `diagonal` adds the identity line, and assumes equal axis ranges."""
    canvas, width = Canvas(), PLOT_HEIGHT * 1.2 if diagonal else PLOT_WIDTH
    _draw_axes(canvas, x_axis, y_axis, 0, width)
    _draw_reference_line(canvas, reference_line, x_axis, 0, width)
    if diagonal:
        canvas.draw_line([(0, PLOT_HEIGHT), (width, 0)], MUTED_COLOR, 0.6, "2.5 1.5")
    for series in all_series:
        for x, y in _compute_coordinates(series, x_axis, y_axis, 0, width):
            canvas.draw_circle(x, y, 1.7, series.color, fill_opacity=0.75)
    if len(all_series) > 1:
        palette = Palette("", [series.label for series in all_series], [series.color for series in all_series])
        draw_legend(canvas, palette, 0, canvas.bottom + 6, PAGE_WIDTH)
    return canvas.to_figure(_tabulate_series(x_axis, [(y_axis, all_series)]))


def plot_histogram(
    x_axis: Axis, y_title: str, edges: Array, counts: Array, color: str, reference_line: ReferenceLine | None = None
) -> Figure:
    """Plot precomputed `counts`; bin i spans `edges[i]` to `edges[i + 1]`."""
    canvas, y_axis = Canvas(), Axis.from_linear_range(y_title, 0, float(counts.max()), integer_ticks=True)
    _draw_axes(canvas, x_axis, y_axis, 0, PLOT_WIDTH)
    edge_positions, heights = PLOT_WIDTH * x_axis.normalize_values(edges), PLOT_HEIGHT * y_axis.normalize_values(counts)
    for left, right, height, count in zip(edge_positions[:-1], edge_positions[1:], heights, counts, strict=True):
        if count:
            gap = (right - left) * 0.08 if right - left > 2 else 0
            canvas.draw_rect(
                left + gap, PLOT_HEIGHT - height, max(right - left - 2 * gap, 0.4), height, color, format_number(count)
            )
    _draw_reference_line(canvas, reference_line, x_axis, 0, PLOT_WIDTH)
    return canvas.to_figure({"From": DataColumn(edges[:-1]), "To": DataColumn(edges[1:]), y_title: DataColumn(counts)})


def _draw_categorical_axes(
    canvas: Canvas, names: Sequence[str], y_axis: Axis, palette: Palette, max_column_width: float, title: str = ""
) -> float:
    """Draw the axes with one labeled column per name, and return the column width."""
    column_width = compute_column_width(len(names), target_total_width=240, max_width=max_column_width)
    draw_y_axis(canvas, y_axis, 0, 0, column_width * len(names), PLOT_HEIGHT)
    canvas.draw_line([(0, PLOT_HEIGHT), (column_width * len(names), PLOT_HEIGHT)])
    labels_bottom = draw_column_labels(canvas, names, 0, PLOT_HEIGHT, column_width)
    canvas.draw_text(column_width * len(names) / 2, labels_bottom + 7, title, anchor="middle")
    if len(palette.labels) > 1:
        draw_legend(canvas, palette, 0, -17, PAGE_WIDTH)
    return column_width


def plot_bars(names: Sequence[str], y_axis: Axis, values: Array, palette: Palette) -> Figure:
    """Plot grouped bars. `values` has shape (names, categories of `palette`)."""
    canvas = Canvas()
    column_width = _draw_categorical_axes(canvas, names, y_axis, palette, 34)
    bar_width, heights = column_width * 0.76 / values.shape[1], PLOT_HEIGHT * y_axis.normalize_values(values)
    for row, column in np.argwhere(values > 0).tolist():
        height, tooltip = heights[row, column], f"{names[row]}: {format_number(values[row, column])}"
        canvas.draw_rect(
            (row + 0.12) * column_width + column * bar_width,
            PLOT_HEIGHT - height,
            bar_width,
            height,
            palette.fills[column],
            tooltip,
        )
    return canvas.to_figure(
        {"Name": DataColumn.from_strings(names), **dict(zip(palette.labels, map(DataColumn, values.T), strict=True))}
    )


def plot_point_ranges(
    names: Sequence[str],
    y_axis: Axis,
    values: Array,
    ranges: Array,
    palette: Palette,
    categories: Array,
    threshold: float,
    title: str = "",
) -> Figure:
    """Plot a point and its range per name, colored by `categories`, with a dashed line at `threshold`."""
    canvas = Canvas()
    column_width = _draw_categorical_axes(canvas, names, y_axis, palette, 20, title)
    threshold_y = PLOT_HEIGHT * (1 - float(y_axis.normalize_values(threshold)))
    canvas.draw_line([(0, threshold_y), (column_width * len(names), threshold_y)], MUTED_COLOR, 0.8, "2.5 1.5")
    point_ys, range_ys = (
        PLOT_HEIGHT * (1 - y_axis.normalize_values(values)),
        PLOT_HEIGHT * (1 - y_axis.normalize_values(ranges)),
    )
    for row in np.flatnonzero(np.isfinite(values)).tolist():
        x, color = (row + 0.5) * column_width, palette.fills[categories[row]]
        canvas.draw_line([(x, range_ys[row, 0]), (x, range_ys[row, 1])], color, 1)
        canvas.draw_circle(x, point_ys[row], 2.2, color, f"{names[row]}: {format_number(values[row])}")
    data = {title or "Name": DataColumn.from_strings(names), y_axis.title: DataColumn(values)}
    data |= {
        "From": DataColumn(ranges[:, 0]),
        "To": DataColumn(ranges[:, 1]),
        "Verdict": DataColumn(categories, palette.labels),
    }
    return canvas.to_figure(data)
