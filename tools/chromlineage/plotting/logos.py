"""Sequence logos."""

from collections.abc import Sequence

import numpy as np

from chromlineage.core.arrays import FloatArray
from chromlineage.plotting.canvas import PAGE_WIDTH, Canvas
from chromlineage.plotting.colors import BLUE, GREEN, GRID_COLOR, LINE_COLOR, MUTED_COLOR, ORANGE, RED
from chromlineage.plotting.data import DataColumn
from chromlineage.plotting.figure import Figure
from chromlineage.plotting.text import SMALL_FONT_SIZE, measure_max_text_width, truncate_label

_LETTER_WIDTH, _LOGO_HEIGHT, _MAX_BITS = 6.0, 22.0, 2
# Glyph outlines of A, C, G and T in a 100 × 100 box. Scaled text would render differently between viewers.
_GLYPHS = (
    (GREEN, "M0 100L38 0H62L100 100H77L69 77H31L23 100ZM37 59H63L50 22Z"),
    (BLUE, "M95 28A50 50 0 1 0 95 72L75 63A28 31 0 1 1 75 37Z"),
    (ORANGE, "M94 26A50 50 0 1 0 98 64V47H52V65H74A28 31 0 1 1 74 35Z"),
    (RED, "M0 0H100V19H62V100H38V19H0Z"),
)


def draw_logo(canvas: Canvas, bits: FloatArray, x: float, y: float, letter_width: float = _LETTER_WIDTH) -> None:
    """Draw a sequence logo on a 2-bit scale, tallest letter on top. `bits` has shape (positions, 4), in ACGT order."""
    canvas.extend_bounds(x, y, x + letter_width * len(bits), y + _LOGO_HEIGHT)
    for position, heights in enumerate(bits * (_LOGO_HEIGHT / _MAX_BITS)):
        top = y + _LOGO_HEIGHT
        for base in np.argsort(heights, kind="stable"):
            top -= heights[base]
            if heights[base] > 0.15:
                matrix = (
                    f"{letter_width * 0.0094:.4f} 0 0 {heights[base] / 100:.4f} "
                    f"{x + position * letter_width:.2f} {top:.2f}"
                )
                color, outline = _GLYPHS[base]
                canvas.add_element("path", d=outline, fill=color, fill_rule="evenodd", transform=f"matrix({matrix})")


def plot_logo(bits: FloatArray) -> Figure:
    canvas = Canvas()
    draw_logo(canvas, bits, 0, 0)
    return canvas.to_figure()


def plot_logo_table(rows: Sequence[tuple[str, Sequence[tuple[str, str, FloatArray]]]]) -> Figure:
    """Plot a row of sequence logos per group. Each of `rows` is (group, motifs), and each motif (name, note, bits)."""
    canvas, column_count = Canvas(), max(len(motifs) for _, motifs in rows)
    left = measure_max_text_width((truncate_label(group) for group, _ in rows), bold=True) + 20
    column_width = min((PAGE_WIDTH - left) / column_count, 150)
    for row, (group, motifs) in enumerate(rows):
        top = row * (_LOGO_HEIGHT + 21)
        if row:
            canvas.draw_line([(0, top - 16), (left + column_count * column_width - 14, top - 16)], GRID_COLOR, 0.4)
        canvas.draw_text(0, top + _LOGO_HEIGHT / 2, truncate_label(group), bold=True)
        for tick in range(_MAX_BITS + 1):
            y = top + _LOGO_HEIGHT * (1 - tick / _MAX_BITS)
            canvas.draw_line([(left - 4, y), (left - 2, y)], LINE_COLOR)
            canvas.draw_text(left - 5.5, y, str(tick), size=5, anchor="end", color=MUTED_COLOR)
        canvas.draw_line([(left - 2, top), (left - 2, top + _LOGO_HEIGHT)], LINE_COLOR)
        for column, (name, note, bits) in enumerate(motifs):
            x, label = left + column * column_width, truncate_label(name, 18)
            canvas.draw_text(x, top - 7, label)
            canvas.draw_text(
                x + measure_max_text_width([label]) + 4, top - 6.7, note, size=SMALL_FONT_SIZE, color=MUTED_COLOR
            )
            draw_logo(canvas, bits, x, top, min(_LETTER_WIDTH, (column_width - 14) / len(bits)))
    return canvas.to_figure(
        _tabulate_logos([(group, name, bits) for group, motifs in rows for name, _, bits in motifs])
    )


def _tabulate_logos(logos: Sequence[tuple[str, str, FloatArray]]) -> dict[str, DataColumn]:
    heights = np.concatenate([bits for _, _, bits in logos])
    return {
        "Group": DataColumn.from_strings([group for group, _, bits in logos for _ in bits]),
        "Motif": DataColumn.from_strings([name for _, name, bits in logos for _ in bits]),
        "Position": DataColumn(np.concatenate([np.arange(1, len(bits) + 1) for _, _, bits in logos])),
        **{f"{base} (bits)": DataColumn(heights[:, index]) for index, base in enumerate("ACGT")},
    }
