"""Signal around the loci of a group: a mean profile above a heatmap, per cell type."""

import math
from collections.abc import Sequence

import numpy as np

from chromlineage.core.arrays import FloatArray
from chromlineage.plotting.axes import Axis, draw_legend, draw_title, draw_y_axis
from chromlineage.plotting.canvas import PAGE_WIDTH, Canvas
from chromlineage.plotting.colors import LINE_COLOR, RED, ColorRamp
from chromlineage.plotting.data import DataColumn
from chromlineage.plotting.figure import Figure
from chromlineage.plotting.heatmap import draw_heatmap_cells
from chromlineage.plotting.text import SMALL_FONT_SIZE, format_number, measure_max_text_width, truncate_label

_PROFILE_HEIGHT, _HEATMAP_HEIGHT, _PANEL_GAP = 38.0, 110.0, 7.0
_LEVELS_PER_COLOR = 4  # coarser quantization reduces the SVG size of noisy heatmaps


def plot_signal_profiles(
    title: str, cell_types: Sequence[str], flank: int, means: FloatArray, heatmaps: FloatArray, ramp: ColorRamp
) -> Figure:
    """Plot `means`, shape (cell types, bins), above `heatmaps`, shape (cell types, rows, bins), over ±`flank` bp."""
    canvas, labels = Canvas(), [truncate_label(name, 26) for name in cell_types]
    panel_width = max(measure_max_text_width(labels, SMALL_FONT_SIZE), min(64, 400 / len(labels)), 42)
    row_count = math.ceil(len(labels) / max(1, (PAGE_WIDTH - 30) // (panel_width + _PANEL_GAP)))
    column_count = math.ceil(len(labels) / row_count)
    axis = Axis.from_linear_range("Mean", min(float(means.min()), 0), float(means.max()))
    axis = Axis(axis.title, axis.low, axis.high, [axis.ticks[0], axis.ticks[-1]])
    for index, label in enumerate(labels):
        x, top = (
            index % column_count * (panel_width + _PANEL_GAP),
            index // column_count * (_PROFILE_HEIGHT + _HEATMAP_HEIGHT + 36),
        )
        heatmap_top = top + _PROFILE_HEIGHT + 6
        if not x:
            draw_y_axis(canvas, axis, 0, top, 0, _PROFILE_HEIGHT)
            canvas.draw_text(
                -8, heatmap_top + _HEATMAP_HEIGHT / 2, "Loci, strongest first", anchor="middle", rotated=True
            )
        canvas.draw_text(x + panel_width / 2, top - 6, label, size=SMALL_FONT_SIZE, anchor="middle")
        canvas.draw_rect(x, top, panel_width, _PROFILE_HEIGHT, "none", stroke=LINE_COLOR)
        xs = x + panel_width * (np.arange(means.shape[1]) + 0.5) / means.shape[1]
        canvas.draw_line(
            list(zip(xs, top + _PROFILE_HEIGHT * (1 - axis.normalize_values(means[index])), strict=True)), RED, 0.9
        )
        draw_heatmap_cells(
            canvas,
            ramp.get_color_indices(heatmaps[index]) // _LEVELS_PER_COLOR * _LEVELS_PER_COLOR,
            ramp.colors,
            x,
            heatmap_top,
            panel_width,
            _HEATMAP_HEIGHT,
        )
        canvas.draw_rect(x, heatmap_top, panel_width, _HEATMAP_HEIGHT, "none", stroke=LINE_COLOR)
        canvas.draw_text(x, heatmap_top + _HEATMAP_HEIGHT + 6, format_number(-flank / 1000), size=SMALL_FONT_SIZE)
        canvas.draw_text(
            x + panel_width / 2, heatmap_top + _HEATMAP_HEIGHT + 6, "0", size=SMALL_FONT_SIZE, anchor="middle"
        )
        canvas.draw_text(
            x + panel_width,
            heatmap_top + _HEATMAP_HEIGHT + 6,
            f"+{format_number(flank / 1000)}",
            size=SMALL_FONT_SIZE,
            anchor="end",
        )
    center_x = (column_count * (panel_width + _PANEL_GAP) - _PANEL_GAP) / 2
    canvas.draw_text(center_x, canvas.bottom + 6, "Distance from the centre of the locus (kb)", anchor="middle")
    draw_title(canvas, [title], 0, -20)
    draw_legend(canvas, ramp, 0, canvas.bottom + 5, 0)
    cell_type_indices, bin_indices = np.indices(means.shape).reshape(2, -1)
    distances = flank * ((2 * bin_indices + 1) / means.shape[1] - 1)
    data = {"Cell type": DataColumn(cell_type_indices, cell_types), "Distance (bp)": DataColumn(distances)}
    return canvas.to_figure({**data, "Mean": DataColumn(means.ravel())})
