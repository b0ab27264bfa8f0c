"""Lineage trees with nodes colored by cluster, by value or by edge support."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from chromlineage.core.arrays import Array, BoolArray, FloatArray, IntArray
from chromlineage.core.lineage import NO_COLUMN, Lineage
from chromlineage.core.names import sort_naturally
from chromlineage.plotting.axes import draw_legend, draw_title
from chromlineage.plotting.canvas import PAGE_WIDTH, Canvas
from chromlineage.plotting.colors import (
    FOREGROUND_COLOR,
    GAIN_COLOR,
    LINE_COLOR,
    MUTED_COLOR,
    WHITE,
    ColorScale,
    Palette,
    choose_contrasting_color,
)
from chromlineage.plotting.data import DataColumn
from chromlineage.plotting.figure import Figure
from chromlineage.plotting.text import FONT_SIZE, SMALL_FONT_SIZE, measure_text_width, truncate_label
from chromlineage.plotting.tree_layout import TreeLayout, compute_tree_layout

LABEL_GAP = 2.5
_UNSAMPLED_DASH_PATTERN = "1.6 1.2"
_OFF_TREE_LABEL = "Not in your tree file:"
WEAK_SUPPORT_THRESHOLD = 0.7


@dataclass(frozen=True)
class DisplayTree:
    """A lineage and the cell types that have data. The other nodes are drawn as unsampled."""

    lineage: Lineage
    cell_types: tuple[str, ...]

    @cached_property
    def columns(self) -> IntArray:
        return self.lineage.map_nodes_to_columns(self.cell_types)

    @cached_property
    def sampled(self) -> BoolArray:
        return np.asarray(self.columns != NO_COLUMN)

    @property
    def is_large(self) -> bool:
        return len(self.lineage) > 30

    @property
    def radius(self) -> float:
        return 4.3 if self.is_large else 6.0

    @property
    def font_size(self) -> float:
        return SMALL_FONT_SIZE if self.is_large else FONT_SIZE

    @property
    def labels(self) -> list[str]:
        return [truncate_label(name) for name in self.lineage.names]

    def tabulate_nodes(self) -> dict[str, DataColumn]:
        """Return the Node and Parent columns, the first of every per-node source data table."""
        names = self.lineage.names
        return {"Node": DataColumn.from_strings(names), "Parent": DataColumn(self.lineage.parents, names)}

    def compute_layout(self, label_widths: Sequence[float], radius: float, row_height: float) -> TreeLayout:
        # A small tree has a larger font, so it may be wider and scaled down. Above 100 nodes, width grows as sqrt(n).
        max_width = PAGE_WIDTH * (
            max(1, math.sqrt(len(self.lineage) / 100)) if self.is_large else FONT_SIZE / SMALL_FONT_SIZE
        )
        return compute_tree_layout(self.lineage, np.array(label_widths) + LABEL_GAP, radius, row_height, max_width)


def draw_edges(canvas: Canvas, layout: TreeLayout) -> None:
    canvas.draw_path("".join(layout.edges), LINE_COLOR, 0.8)


def draw_node_label(canvas: Canvas, tree: DisplayTree, x: float, y: float, label: str, is_sampled: bool) -> None:
    canvas.draw_text(
        x + LABEL_GAP,
        y,
        label,
        size=tree.font_size,
        color=FOREGROUND_COLOR if is_sampled else MUTED_COLOR,
        italic=not is_sampled,
    )


@lru_cache(maxsize=2)
def _compute_default_layout(tree: DisplayTree) -> TreeLayout:
    row_height = 2 * tree.radius + (4 if tree.is_large else 9)
    return tree.compute_layout(
        [measure_text_width(label, tree.font_size) for label in tree.labels], tree.radius, row_height
    )


def _draw_nodes(
    canvas: Canvas, tree: DisplayTree, layout: TreeLayout, fills: Sequence[str], tooltips: Sequence[str]
) -> None:
    for x, y, fill, tooltip, label, is_sampled in zip(
        layout.x, layout.y, fills, tooltips, tree.labels, tree.sampled, strict=True
    ):
        _draw_node_marker(canvas, x, y, tree.radius, fill, tooltip, is_sampled)
        draw_node_label(canvas, tree, x + tree.radius, y, label, is_sampled)


def _draw_node_marker(
    canvas: Canvas, x: float, y: float, radius: float, fill: str, tooltip: str, is_sampled: bool
) -> None:
    if is_sampled:
        canvas.draw_circle(x, y, radius, fill, tooltip, stroke="#444", stroke_width=0.5)
    else:
        canvas.draw_circle(
            x,
            y,
            radius * 0.8,
            WHITE,
            tooltip,
            stroke=MUTED_COLOR,
            stroke_width=0.6,
            stroke_dasharray=_UNSAMPLED_DASH_PATTERN,
        )
        if fill != WHITE:
            canvas.draw_circle(x, y, radius * 0.42, fill, tooltip)


def _draw_off_tree_cell_types(canvas: Canvas, tree: DisplayTree, layout: TreeLayout, fills: Mapping[str, str]) -> None:
    """Draw the cell types that are not in the tree, in rows below it. `fills` maps their names to colors."""
    if not fills:
        return
    start_x = x = measure_text_width(_OFF_TREE_LABEL, tree.font_size) + 6
    y = canvas.bottom + 7 + tree.radius
    canvas.draw_text(0, y, _OFF_TREE_LABEL, size=tree.font_size, color=MUTED_COLOR)
    for name in sort_naturally(fills):
        width = 2 * tree.radius + LABEL_GAP + measure_text_width(truncate_label(name), tree.font_size)
        if x > start_x and x + width > max(layout.right, 240):
            x, y = start_x, y + 2 * tree.radius + 3
        _draw_node_marker(canvas, x + tree.radius, y, tree.radius, fills[name], name, True)
        draw_node_label(canvas, tree, x + 2 * tree.radius, y, truncate_label(name), True)
        x += width + 8


def _draw_unsampled_legend(canvas: Canvas, tree: DisplayTree, x: float, y: float) -> None:
    if not tree.sampled.all():
        _draw_node_marker(canvas, x + 4, y, 4.3, WHITE, "", False)
        canvas.draw_text(x + 11, y, "Not sampled", color=MUTED_COLOR, italic=True)


def plot_cluster_tree(tree: DisplayTree, clusters: Mapping[str, str], colors: Mapping[str, str]) -> Figure:
    """Plot the tree with each node colored by its cluster, and each sampled node labeled with the cluster number."""
    canvas, layout, names = Canvas(), _compute_default_layout(tree), tree.lineage.names
    draw_edges(canvas, layout)
    # No data support the cluster of a subtree without samples, so its nodes are not colored.
    clusters = {
        name: clusters[name]
        for node, name in enumerate(names)
        if name in clusters and tree.sampled[tree.lineage.get_subtree(node)].any()
    }
    fills = [colors[clusters[name]] if name in clusters else WHITE for name in names]
    tooltips = [f"{name}: cluster {clusters[name]}" if name in clusters else name for name in names]
    _draw_nodes(canvas, tree, layout, fills, tooltips)
    for node in np.flatnonzero(tree.sampled):
        label = clusters.get(names[node], "")
        font_size = tree.font_size * (0.88 if len(label) > 1 else 1)
        canvas.draw_text(
            layout.x[node],
            layout.y[node],
            label,
            size=font_size,
            anchor="middle",
            color=choose_contrasting_color(fills[node]),
        )
    legend_y = canvas.bottom + 8
    palette = Palette("Cell type cluster", list(colors), list(colors.values()))
    right, _ = draw_legend(canvas, palette, 0, legend_y, max(layout.right - 60, 120))
    _draw_unsampled_legend(canvas, tree, right + 6, legend_y + 13.25)
    codes = np.array([list(colors).index(clusters[name]) if name in clusters else -1 for name in names])
    return canvas.to_figure({**tree.tabulate_nodes(), "Cluster": DataColumn(codes, list(colors))})


def plot_value_tree(tree: DisplayTree, titles: Sequence[str], values: Array, color_scale: ColorScale) -> Figure:
    """Plot the tree with nodes colored by `values`, shape (groups, cell types). Each group is a figure variant."""
    canvas, layout = Canvas(len(titles)), _compute_default_layout(tree)
    draw_edges(canvas, layout)
    placeholders = canvas.add_string_placeholders(color_scale.colors, color_scale.get_color_indices(values))
    fills = [WHITE if column == NO_COLUMN else placeholders[column] for column in tree.columns]
    _draw_nodes(canvas, tree, layout, fills, tree.lineage.names)
    on_tree = set(tree.lineage.names)
    off_tree_fills = {
        name: placeholder
        for name, placeholder in zip(tree.cell_types, placeholders, strict=True)
        if name not in on_tree
    }
    _draw_off_tree_cell_types(canvas, tree, layout, off_tree_fills)
    draw_title(canvas, titles, 0, canvas.top - 10)
    legend_y = canvas.bottom + 8
    right, _ = draw_legend(canvas, color_scale, 0, legend_y, max(layout.right - 60, 150))
    _draw_unsampled_legend(canvas, tree, right + 12, legend_y + 13)
    labels = color_scale.labels if isinstance(color_scale, Palette) else None
    return canvas.to_figure(
        {"Cell type": DataColumn.from_strings(tree.cell_types), color_scale.title: DataColumn(values, labels)}
    )


def plot_support_tree(tree: DisplayTree, support: FloatArray) -> Figure:
    """Plot the `support` of each node's incoming edge as a percentage in the node. Weak edges are dashed."""
    canvas, layout = Canvas(), _compute_default_layout(tree)
    is_weak = support < WEAK_SUPPORT_THRESHOLD
    canvas.draw_path("".join(np.array(layout.edges)[is_weak]), GAIN_COLOR, 0.8, "2 1.5")
    canvas.draw_path("".join(np.array(layout.edges)[~is_weak]), MUTED_COLOR, 0.9)
    for node, (x, y, label, is_sampled) in enumerate(zip(layout.x, layout.y, tree.labels, tree.sampled, strict=True)):
        fill = "#fde0b8" if is_weak[node] else "#dbe8f4"
        canvas.draw_circle(
            x,
            y,
            tree.radius,
            fill,
            stroke="#444",
            stroke_width=0.5,
            stroke_dasharray=None if is_sampled else _UNSAMPLED_DASH_PATTERN,
        )
        draw_node_label(canvas, tree, x + tree.radius, y, label, is_sampled)
        if np.isfinite(support[node]):
            canvas.draw_text(x, y, f"{100 * support[node]:.0f}", size=tree.radius * 1.05, anchor="middle")
    legend_y = canvas.bottom + 8
    labels = [f"{WEAK_SUPPORT_THRESHOLD:.0%} or more", "Less (dashed edge)"]
    draw_legend(
        canvas, Palette("Support for the edge into a node (%)", labels, ["#dbe8f4", "#fde0b8"]), 0, legend_y, PAGE_WIDTH
    )
    return canvas.to_figure({**tree.tabulate_nodes(), "Support": DataColumn(support)})
