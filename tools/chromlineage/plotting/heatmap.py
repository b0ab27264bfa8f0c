"""Multi-panel heatmaps with common rows."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from chromlineage.core.arrays import Array, FloatArray, IntArray
from chromlineage.plotting.axes import (
    Axis,
    choose_label_font_size,
    compute_column_width,
    draw_column_labels,
    draw_legend,
)
from chromlineage.plotting.canvas import PAGE_WIDTH, Canvas
from chromlineage.plotting.colors import (
    FOREGROUND_COLOR,
    LINE_COLOR,
    MUTED_COLOR,
    WHITE,
    ColorScale,
    Palette,
    choose_contrasting_color,
)
from chromlineage.plotting.data import DataColumn
from chromlineage.plotting.figure import Figure, HeatmapGrid
from chromlineage.plotting.text import SMALL_FONT_SIZE, measure_max_text_width, measure_text_width, truncate_label

_PANEL_GAP = 10
_CLUSTER_BAR_HEIGHT = 8
_TARGET_MAX_HEIGHT, _MIN_ROW_HEIGHT = 480, 0.45
_MAX_LABELED_ROWS = 90
_SIZE_BAR_WIDTH = 40


@dataclass(frozen=True, eq=False)
class HeatmapPanel:
    """One heatmap, with `values` of shape (rows, columns).

    `column_clusters` has a (label, color) pair per column. Cells with significant `q_values` are marked with a dot.
    """

    values: Array
    columns: Sequence[str]
    color_scale: ColorScale
    title: str = ""
    column_clusters: Sequence[tuple[str, str]] = ()
    q_values: FloatArray | None = None


def plot_heatmap(
    rows: Sequence[str],
    panels: Sequence[HeatmapPanel],
    *,
    row_title: str = "Group",
    column_title: str = "Cell type",
    sizes: IntArray | None = None,
    display_labels: Mapping[str, str] | None = None,
    q_threshold: float = 0,
) -> Figure:
    """Plot `panels` side by side.

    `sizes` is the locus count of each row, and `display_labels` maps row and column names to labels. If the rows
    exceed the page height, the row height is reduced and only every nth row is labeled.
    """
    canvas, display_labels = Canvas(), display_labels or {}
    column_width = compute_column_width(
        sum(len(panel.columns) for panel in panels), target_total_width=380, max_width=14
    )
    row_height = min(max(column_width * 0.85, 9), _TARGET_MAX_HEIGHT / len(rows))
    row_height = max(row_height, SMALL_FONT_SIZE * 1.12 if len(rows) <= _MAX_LABELED_ROWS else _MIN_ROW_HEIGHT)
    if all(len(panel.columns) <= 6 for panel in panels):  # widen the columns so that short labels need no rotation
        column_width = max(
            column_width, min(measure_max_text_width(name for panel in panels for name in panel.columns) + 4, 26)
        )
    panel_widths = [
        max(len(panel.columns) * column_width, measure_text_width(panel.title, bold=True)) + _PANEL_GAP
        for panel in panels
    ]
    *lefts, right = np.cumsum([0, *panel_widths]).tolist()
    for panel, left in zip(panels, lefts, strict=True):
        _draw_panel(canvas, rows, panel, left, column_width, row_height, q_threshold)
        draw_column_labels(
            canvas,
            [display_labels.get(name, name) for name in panel.columns],
            left,
            len(rows) * row_height,
            column_width,
        )
    _draw_legends(canvas, panels, lefts, right, f"q < {q_threshold}" if q_threshold else "")
    _draw_row_labels(canvas, [display_labels.get(name, name) for name in rows], row_height)
    if panels[0].column_clusters:
        canvas.draw_text(
            -3, -2 - _CLUSTER_BAR_HEIGHT / 2, "Cluster", size=SMALL_FONT_SIZE, anchor="end", color=MUTED_COLOR
        )
    if sizes is not None:
        # Without a cluster bar, the last panel's title is on the same line as the header of the size column.
        panels_right = (
            lefts[-1] + len(panels[-1].columns) * column_width if panels[-1].column_clusters else right - _PANEL_GAP
        )
        _draw_row_sizes(canvas, sizes, panels_right + 4, row_height)
    return canvas.to_figure(_tabulate_panels(rows, panels, row_title, column_title, sizes, display_labels))


def _tabulate_panels(
    rows: Sequence[str],
    panels: Sequence[HeatmapPanel],
    row_title: str,
    column_title: str,
    sizes: IntArray | None,
    display_labels: Mapping[str, str],
) -> dict[str, DataColumn]:
    """Return the source data, with a row per heatmap cell and a value column per distinct color scale title."""
    columns = list(dict.fromkeys(name for panel in panels for name in panel.columns))
    row, column = np.indices((len(rows), len(columns))).reshape(2, -1)
    data = {row_title: DataColumn(row, rows), column_title: DataColumn(column, columns)}
    for codes, names in ((row, rows), (column, columns)):
        if any(display_labels.get(name, name) != name for name in names):
            data["Label"] = DataColumn(codes, [display_labels.get(name, name) for name in names])
    if sizes is not None:
        data["Loci"] = DataColumn(sizes[row])
    if clusters_by_column := {
        name: cluster
        for panel in panels
        for name, (cluster, _) in zip(panel.columns, panel.column_clusters, strict=False)
    }:
        data["Cluster"] = DataColumn(column, [clusters_by_column.get(name, "") for name in columns])
    for panel in panels:
        labels = panel.color_scale.labels if isinstance(panel.color_scale, Palette) else None
        column_indices = [columns.index(name) for name in panel.columns]
        for title, values in ((panel.color_scale.title, panel.values), ("q", panel.q_values)):
            if values is not None:
                data_column = data.setdefault(
                    title, DataColumn(np.full(len(row), np.nan if labels is None else -1), labels)
                )
                data_column.values.reshape(len(rows), -1)[:, column_indices] = values
    return data


def is_within_page_width(panels: Sequence[HeatmapPanel]) -> bool:
    return sum(len(panel.columns) * SMALL_FONT_SIZE * 1.12 + _PANEL_GAP for panel in panels) <= PAGE_WIDTH


def _draw_panel(
    canvas: Canvas,
    rows: Sequence[str],
    panel: HeatmapPanel,
    left: float,
    column_width: float,
    row_height: float,
    q_threshold: float,
) -> None:
    box = (left, 0, len(panel.columns) * column_width, len(rows) * row_height)
    codes, colors = panel.color_scale.get_color_indices(panel.values), panel.color_scale.colors
    draw_heatmap_cells(canvas, codes, colors, *box)
    labels = panel.color_scale.labels if isinstance(panel.color_scale, Palette) else ()
    canvas.grids.append(HeatmapGrid(box, rows, panel.columns, panel.values, panel.color_scale.title, labels))
    _draw_cluster_bar(canvas, panel.column_clusters, left, column_width, box[3])
    for row, column in () if panel.q_values is None else np.argwhere(panel.q_values < q_threshold).tolist():
        canvas.draw_circle(
            left + (column + 0.5) * column_width,
            (row + 0.5) * row_height,
            1.1,
            choose_contrasting_color(colors[codes[row, column]]),
        )
    canvas.draw_rect(*box, "none", stroke=LINE_COLOR)
    canvas.draw_text(left, -7 - (_CLUSTER_BAR_HEIGHT + 2) * bool(panel.column_clusters), panel.title, bold=True)


def _draw_legends(
    canvas: Canvas, panels: Sequence[HeatmapPanel], lefts: Sequence[float], right: float, significance_label: str
) -> None:
    """Draw each panel's legend below it, shifted right to avoid overlap. Consecutive equal legends are drawn once."""
    min_x, y = 0.0, canvas.bottom + 8
    for index, (panel, left) in enumerate(zip(panels, lefts, strict=True)):
        if not index or panel.color_scale != panels[index - 1].color_scale:
            x = max(left, min_x)
            min_x = draw_legend(canvas, panel.color_scale, x, y, max(right - x, 110))[0] + 14
    if significance_label:
        canvas.draw_circle(min_x + 2, y + 13, 1.2, FOREGROUND_COLOR)
        canvas.draw_text(min_x + 7, y + 13, significance_label)


def draw_heatmap_cells(
    canvas: Canvas, codes: IntArray, colors: Sequence[str], x: float, y: float, width: float, height: float
) -> None:
    """Draw `codes` as one path per color, run-length encoded by row, on a background of the most frequent color."""
    row_count, column_count = codes.shape
    background_code = int(np.bincount(codes.ravel()).argmax())
    canvas.draw_rect(x, y, width, height, colors[background_code])
    is_run_start = np.ones(codes.shape, bool)
    is_run_start[:, 1:] = codes[:, 1:] != codes[:, :-1]
    run_starts = np.flatnonzero(is_run_start)
    run_lengths, run_codes = np.diff(run_starts, append=codes.size), codes.ravel()[run_starts]
    transform = f"translate({x:.2f} {y:.2f})scale({width / column_count:.5f} {height / row_count:.5f})"
    with canvas.open_group(transform=transform, shape_rendering="crispEdges"):
        for code in np.unique(run_codes[run_codes != background_code]):
            row, column = np.divmod(run_starts[run_codes == code], column_count)
            runs = zip(column.tolist(), row.tolist(), run_lengths[run_codes == code].tolist(), strict=True)
            canvas.add_element("path", fill=colors[int(code)], d="".join(f"M{c} {r}h{n}v1h-{n}z" for c, r, n in runs))


def _draw_row_labels(canvas: Canvas, rows: Sequence[str], row_height: float) -> None:
    font_size = choose_label_font_size(row_height)
    label_stride = 1 if row_height >= SMALL_FONT_SIZE else math.ceil(14 / row_height / 5) * 5
    labeled_rows = range(label_stride - 1, len(rows), label_stride)
    for row in labeled_rows:
        y = (row + 0.5) * row_height
        canvas.draw_text(-3, y, truncate_label(rows[row]), size=font_size, anchor="end")
        if label_stride > 1:
            canvas.draw_line([(-2, y), (0, y)], LINE_COLOR)


def _draw_row_sizes(canvas: Canvas, sizes: IntArray, left: float, row_height: float) -> None:
    """Draw `sizes` as numbers, or as bars on a log scale if `row_height` is too small for text."""
    if row_height >= SMALL_FONT_SIZE:
        font_size, labels = choose_label_font_size(row_height), [f"{count:,}" for count in sizes]
        right = left + max(measure_max_text_width(labels, font_size), measure_text_width("Loci", SMALL_FONT_SIZE))
        canvas.draw_text(right, -6, "Loci", size=SMALL_FONT_SIZE, anchor="end", color=MUTED_COLOR)
        for row, label in enumerate(labels):
            canvas.draw_text(right, (row + 0.5) * row_height, label, size=font_size, anchor="end", color=MUTED_COLOR)
        return
    axis = Axis.from_log_range("", max(int(sizes.min()) - 1, 1), int(sizes.max()))
    step_path = "".join(
        f"H{left + length:.1f}v{row_height:.4f}" for length in _SIZE_BAR_WIDTH * axis.normalize_values(sizes)
    )
    canvas.add_element("path", d=f"M{left:.1f} 0{step_path}H{left:.1f}z", fill=LINE_COLOR)
    bottom = len(sizes) * row_height
    canvas.draw_text(left, -6, "Loci (log)", size=SMALL_FONT_SIZE, color=MUTED_COLOR)
    canvas.draw_line([(left, bottom), (left + _SIZE_BAR_WIDTH, bottom)], MUTED_COLOR)
    for value, label in axis.ticks:
        x = left + _SIZE_BAR_WIDTH * float(axis.normalize_values(value))
        canvas.draw_line([(x, bottom), (x, bottom + 2)], MUTED_COLOR)
        canvas.draw_text(x + 1, bottom + 3, label, size=SMALL_FONT_SIZE, anchor="end", color=MUTED_COLOR, rotated=True)


def _draw_cluster_bar(
    canvas: Canvas, column_clusters: Sequence[tuple[str, str]], left: float, column_width: float, panel_height: float
) -> None:
    x = left
    for (label, color), run in groupby(column_clusters):
        width = len(list(run)) * column_width
        canvas.draw_rect(x, -_CLUSTER_BAR_HEIGHT - 2, width, _CLUSTER_BAR_HEIGHT, color, stroke=WHITE)
        font_size = min(
            SMALL_FONT_SIZE, SMALL_FONT_SIZE * (width - 0.6) / max(measure_text_width(label, SMALL_FONT_SIZE), 1)
        )
        canvas.draw_text(
            x + width / 2,
            -2 - _CLUSTER_BAR_HEIGHT / 2,
            label,
            size=font_size,
            anchor="middle",
            color=choose_contrasting_color(color),
        )
        if x > left:
            canvas.draw_line([(x, 0), (x, panel_height)], LINE_COLOR, 0.4)
        x += width
