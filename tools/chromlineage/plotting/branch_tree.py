"""The lineage tree annotated with the number of loci gained and lost on each branch."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from chromlineage.core.arrays import FloatArray
from chromlineage.plotting.axes import draw_legend
from chromlineage.plotting.canvas import PAGE_WIDTH, Canvas
from chromlineage.plotting.colors import FOREGROUND_COLOR, GAIN_COLOR, LOSS_COLOR, MUTED_COLOR, WHITE, Palette
from chromlineage.plotting.data import DataColumn
from chromlineage.plotting.figure import Figure
from chromlineage.plotting.text import FONT_SIZE, format_number, measure_max_text_width, measure_text_width
from chromlineage.plotting.trees import LABEL_GAP, DisplayTree, draw_edges

AnnotationLine = list[tuple[str, str, str]]  # spans of (text, color, linked locus group)

LegendLabels = tuple[str, str, str, str]  # the title, and the labels for gains, losses and unsampled nodes
_LINEAGE_LEGEND = "Loci since the parent", "Gained", "Lost", "Not sampled, so inferred"


@dataclass(frozen=True, eq=False)
class BranchChangeCounts:
    """Changes of one type, such as gains. Per node: the locus count, the locus group's name and an annotation."""

    counts: FloatArray
    groups: Sequence[str]
    notes: Sequence[str]

    def format_span(self, node: int, count_format: str, color: str) -> tuple[str, str, str]:
        return f"{count_format.format(self.counts[node])} {self.notes[node]}".strip(), color, self.groups[node]


def plot_branch_changes(
    tree: DisplayTree,
    gains: BranchChangeCounts,
    losses: BranchChangeCounts,
    differences: BranchChangeCounts,
    *,
    legend: LegendLabels = _LINEAGE_LEGEND,
) -> Figure:
    """Plot a pie chart of gains and losses on each node, with an area proportional to the changes from its parent.

    Unknown counts are NaN. `differences` is shown instead where the direction of change is unknown.
    """
    canvas = Canvas()
    radius, font_size, line_height = (8.0, 5.5, 6.5) if tree.is_large else (11.0, FONT_SIZE, 8.5)
    annotations = [_build_annotation_lines(node, gains, losses, differences) for node in range(len(tree.lineage))]
    if is_single_line := tree.is_large and not any([*gains.notes, *losses.notes]):
        annotations = [[list(chain(*node_lines))] if node_lines else [] for node_lines in annotations]
    widths = [
        max(
            measure_text_width(label, tree.font_size, bold=True),
            measure_max_text_width(("  ".join(text for text, *_ in line) for line in node_lines), font_size),
        )
        for label, node_lines in zip(tree.labels, annotations, strict=True)
    ]
    layout = tree.compute_layout(widths, radius, 2 * radius + 3 if is_single_line else 3 * line_height + 3)
    draw_edges(canvas, layout)
    totals = np.nan_to_num(gains.counts + losses.counts)
    max_total = max(int(totals.max()), 1)
    for node, (x, y, label, is_sampled) in enumerate(zip(layout.x, layout.y, tree.labels, tree.sampled, strict=True)):
        if totals[node]:
            _draw_pie(
                canvas, x, y, max(radius * math.sqrt(totals[node] / max_total), 1.5), gains.counts[node] / totals[node]
            )
        else:
            canvas.draw_circle(x, y, 2, WHITE, stroke=FOREGROUND_COLOR, stroke_width=0.6)
        left = x + LABEL_GAP + max(radius * math.sqrt(totals[node] / max_total), 2)
        top, color = y - line_height * len(annotations[node]) / 2, FOREGROUND_COLOR if is_sampled else MUTED_COLOR
        canvas.draw_text(left, top, label, size=tree.font_size, color=color, bold=is_sampled, italic=not is_sampled)
        for line_number, line in enumerate(annotations[node], start=1):
            span_x = left
            for text, color, group in line:
                with canvas.link_to_locus_group(group):
                    canvas.draw_text(span_x, top + line_number * line_height, text, size=font_size, color=color)
                span_x += measure_text_width(f"{text}  ", font_size)
    _draw_change_legend(canvas, tree, radius, max_total, legend)
    changes_by_title = {legend[1]: gains, legend[2]: losses, "More open on this side": differences}
    return canvas.to_figure(
        tree.tabulate_nodes() | {title: DataColumn(changes.counts) for title, changes in changes_by_title.items()}
    )


def _build_annotation_lines(
    node: int, gains: BranchChangeCounts, losses: BranchChangeCounts, differences: BranchChangeCounts
) -> list[AnnotationLine]:
    if not np.isnan(gains.counts[node]):
        return [[gains.format_span(node, "+{:,.0f}", GAIN_COLOR)], [losses.format_span(node, "−{:,.0f}", LOSS_COLOR)]]
    return (
        []
        if np.isnan(differences.counts[node])
        else [[differences.format_span(node, "{:,.0f} more open here", MUTED_COLOR)]]
    )


def _draw_pie(canvas: Canvas, x: float, y: float, radius: float, gain_fraction: float) -> None:
    canvas.draw_circle(x, y, radius, GAIN_COLOR if gain_fraction > 0.995 else LOSS_COLOR)
    if 0 < gain_fraction <= 0.995:
        angle = 2 * math.pi * gain_fraction
        arc_end = f"{x + radius * math.sin(angle):.2f} {y - radius * math.cos(angle):.2f}"
        arc = f"A{radius:.2f} {radius:.2f} 0 {int(gain_fraction > 0.5)} 1 {arc_end}"
        canvas.add_element("path", d=f"M{x:.2f} {y:.2f}v{-radius:.2f}{arc}z", fill=GAIN_COLOR)


def _draw_change_legend(
    canvas: Canvas, tree: DisplayTree, radius: float, max_total: float, legend: LegendLabels
) -> None:
    title, *change_labels, unsampled_label = legend
    legend_y = canvas.bottom + 12
    right, _ = draw_legend(canvas, Palette(title, change_labels, [GAIN_COLOR, LOSS_COLOR]), 0, legend_y, PAGE_WIDTH)
    magnitude = 10 ** math.floor(math.log10(max_total))
    reference_count = max(factor * magnitude for factor in (1, 2, 5) if factor * magnitude <= max_total)
    x, y, label = right + 6 + radius, legend_y + 13.25, f"{format_number(reference_count)} in all"
    canvas.draw_circle(
        x, y, radius * math.sqrt(reference_count / max_total), "none", stroke=MUTED_COLOR, stroke_width=0.5
    )
    canvas.draw_text(x + radius + 3, y, label)
    if not tree.sampled.all():
        canvas.draw_text(
            x + radius + 16 + measure_text_width(label), y, unsampled_label, color=MUTED_COLOR, italic=True
        )
