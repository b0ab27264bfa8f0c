"""Distributions of signal and chromatin states over a group's loci, per cell type. Each group is a figure variant."""

from collections.abc import Callable, Sequence

import numpy as np

from chromlineage.core.arrays import Array, FloatArray
from chromlineage.plotting.axes import (
    Axis,
    compute_column_width,
    draw_column_labels,
    draw_legend,
    draw_title,
    draw_y_axis,
)
from chromlineage.plotting.canvas import Canvas
from chromlineage.plotting.charts import PLOT_HEIGHT
from chromlineage.plotting.colors import (
    BLUE,
    FOREGROUND_COLOR,
    MUTED_COLOR,
    OPEN_FRACTION_RAMP,
    WHITE,
    ColorRamp,
    Palette,
)
from chromlineage.plotting.data import DataColumn
from chromlineage.plotting.figure import Figure

_QUARTILE_TITLES = ("Lower quartile", "Median", "Upper quartile")


def _draw_cell_type_axes(canvas: Canvas, titles: Sequence[str], cell_types: Sequence[str], axis: Axis) -> float:
    """Draw the axis, the labels and the title, and return the column width."""
    column_width = compute_column_width(len(cell_types), target_total_width=240, max_width=34)
    draw_y_axis(canvas, axis, 0, 0, column_width * len(cell_types), PLOT_HEIGHT)
    draw_column_labels(canvas, cell_types, 0, PLOT_HEIGHT, column_width)
    draw_title(canvas, titles, 0, -13)
    return column_width


def plot_violins(
    titles: Sequence[str],
    cell_types: Sequence[str],
    axis: Axis,
    densities: FloatArray,
    quartiles: FloatArray,
    means: FloatArray,
    ramp: ColorRamp,
    inverse_transform: Callable[[FloatArray], FloatArray],
) -> Figure:
    """Plot violins of equal width, colored by mean signal.

    `densities` has shape (groups, cell types, grid points), on a uniform grid along `axis`. `quartiles` has shape
    (groups, cell types, 3). `inverse_transform` converts axis values back to signal values.
    """
    canvas = Canvas(len(titles))
    column_width = _draw_cell_type_axes(canvas, titles, cell_types, axis)
    half_widths = densities / np.maximum(densities.max(axis=2, keepdims=True), 1e-12) * column_width * 0.45
    box_half_width = f"{min(column_width * 0.09, 1.2):.2f}"
    grid_ys = np.linspace(PLOT_HEIGHT, 0, densities.shape[2])
    fills = canvas.add_string_placeholders(ramp.colors, ramp.get_color_indices(means))
    # Trim each violin to its visible density; otherwise its outline would extend along the whole axis.
    is_visible = half_widths > column_width * 0.004
    grid_bounds = np.stack(
        [is_visible.argmax(axis=2) - 1, len(grid_ys) - is_visible[:, :, ::-1].argmax(axis=2)], axis=2
    )
    grid_bounds = np.where(is_visible.any(axis=2, keepdims=True), np.clip(grid_bounds, 0, len(grid_ys) - 1), 0)
    for column, fill in enumerate(fills):
        grid_indices = np.clip(np.arange(len(grid_ys)), grid_bounds[:, column, :1], grid_bounds[:, column, 1:])
        outline_xs = canvas.add_length_placeholders(np.take_along_axis(half_widths[:, column], grid_indices, axis=1))
        outline = list(zip(outline_xs, canvas.add_length_placeholders(grid_ys[grid_indices]), strict=True))
        path = "L".join([*(f"{x} {y}" for x, y in outline), *(f"-{x} {y}" for x, y in reversed(outline))])
        lower_quartile, median, upper_quartile = canvas.add_length_placeholders(
            np.nan_to_num(PLOT_HEIGHT * (1 - axis.normalize_values(quartiles[:, column])), nan=PLOT_HEIGHT)
        )
        (median_radius,) = canvas.add_length_placeholders(
            np.isfinite(quartiles[:, column, 1:2]) * min(column_width * 0.12, 1.3)
        )
        with canvas.open_group(cell_types[column], transform=f"translate({(column + 0.5) * column_width:.2f} 0)"):
            canvas.add_element(
                "path", d=f"M{path}z", fill=fill, stroke=MUTED_COLOR, stroke_width=0.4, stroke_linejoin="round"
            )
            canvas.add_element(
                "path",
                d=f"M-{box_half_width} {lower_quartile}V{upper_quartile}H{box_half_width}V{lower_quartile}z",
                fill=WHITE,
                stroke=FOREGROUND_COLOR,
                stroke_width=0.3,
            )
            canvas.add_element("circle", cy=median, r=median_radius, fill=FOREGROUND_COLOR)
    canvas.draw_line([(0, PLOT_HEIGHT), (column_width * len(cell_types), PLOT_HEIGHT)])
    draw_legend(canvas, ramp, 0, canvas.bottom + 6, 0)
    data = {"Cell type": DataColumn.from_strings(cell_types), "Mean": DataColumn(means)}
    return canvas.to_figure(
        data
        | {name: DataColumn(inverse_transform(quartiles[:, :, index])) for index, name in enumerate(_QUARTILE_TITLES)}
    )


def plot_state_fractions(titles: Sequence[str], cell_types: Sequence[str], counts: Array, palette: Palette) -> Figure:
    """Plot the state fractions as stacked bars. `counts` has shape (groups, cell types, states)."""
    canvas, totals = Canvas(len(titles)), counts.sum(axis=2, keepdims=True)
    fractions = counts / np.where(totals > 0, totals, 1)
    column_width = _draw_cell_type_axes(canvas, titles, cell_types, Axis.from_linear_range("Share of loci", 0, 1))
    tops, bar_width = PLOT_HEIGHT * (1 - np.cumsum(fractions, axis=2)), f"{column_width * 0.8:.2f}"
    lefts = [f"{(column + 0.1) * column_width:.2f}" for column in range(len(cell_types))]

    def format_bar_path(top_ys: Sequence[str], bottom_ys: Sequence[str]) -> str:
        return "".join(
            f"M{x} {top}h{bar_width}V{bottom}h-{bar_width}z"
            for x, top, bottom in zip(lefts, top_ys, bottom_ys, strict=True)
        )

    baseline: Sequence[str] = [f"{PLOT_HEIGHT:g}"] * len(cell_types)
    lower_edges = baseline
    for state, (label, fill) in enumerate(zip(palette.labels, palette.fills, strict=True)):
        upper_edges = canvas.add_length_placeholders(tops[:, :, state])
        canvas.add_element("path", f"State {label}", d=format_bar_path(upper_edges, lower_edges), fill=fill)
        lower_edges = upper_edges
    canvas.draw_path(format_bar_path(lower_edges, baseline), MUTED_COLOR, 0.4)
    draw_legend(canvas, palette, 0, canvas.bottom + 6, max(column_width * len(cell_types), 180))
    count_columns = {
        f"Loci in state {label}": DataColumn(counts[:, :, state]) for state, label in enumerate(palette.labels)
    }
    return canvas.to_figure({"Cell type": DataColumn.from_strings(cell_types), **count_columns})


def plot_open_fractions(titles: Sequence[str], cell_types: Sequence[str], open_fractions: FloatArray) -> Figure:
    """Plot `open_fractions`, shape (groups, cell types), as bars. This replaces the tree figure if there is no tree."""
    canvas = Canvas(len(titles))
    column_width = _draw_cell_type_axes(
        canvas, titles, cell_types, Axis.from_linear_range(OPEN_FRACTION_RAMP.title, 0, 1)
    )
    for column, top in enumerate(canvas.add_length_placeholders(PLOT_HEIGHT * (1 - open_fractions))):
        path = f"M{(column + 0.1) * column_width:.2f} {PLOT_HEIGHT:g}V{top}h{column_width * 0.8:.2f}V{PLOT_HEIGHT:g}z"
        canvas.add_element("path", cell_types[column], d=path, fill=BLUE)
    return canvas.to_figure(
        {"Cell type": DataColumn.from_strings(cell_types), OPEN_FRACTION_RAMP.title: DataColumn(open_fractions)}
    )
