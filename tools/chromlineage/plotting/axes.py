"""Axes, legends and titles."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from chromlineage.core.arrays import Array, FloatArray
from chromlineage.plotting.canvas import Canvas
from chromlineage.plotting.colors import (
    FOREGROUND_COLOR,
    GRID_COLOR,
    LINE_COLOR,
    RAMP_LEVEL_COUNT,
    ColorRamp,
    ColorScale,
    Palette,
)
from chromlineage.plotting.text import (
    FONT_SIZE,
    SMALL_FONT_SIZE,
    format_number,
    measure_max_text_width,
    measure_text_width,
    truncate_label,
)

TICK_LENGTH = 2.5
LEGEND_ROW_HEIGHT = 9.5
_MIN_COLOR_BAR_WIDTH = 72


@dataclass(frozen=True)
class Axis:
    """A linear or logarithmic scale from `low` to `high`, with `ticks` as (value, label) pairs."""

    title: str
    low: float
    high: float
    ticks: Sequence[tuple[float, str]]
    is_log: bool = False

    @classmethod
    def from_linear_range(
        cls, title: str, low: float, high: float, *, integer_ticks: bool = False, tight: bool = False
    ) -> Self:
        """Create a linear axis, extended to the enclosing ticks unless `tight`."""
        high = high if high > low else low + 1
        magnitude = 10 ** math.floor(math.log10((high - low) / 5))
        step = max(
            next(magnitude * factor for factor in (1, 2, 5, 10) if (high - low) / (magnitude * factor) <= 6),
            integer_ticks,
        )
        if not tight:
            low, high = math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step
        ticks = [
            multiple * step for multiple in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        ]
        return cls(title, low, high, [(tick, f"{round(tick, 10):,.10g}".replace("-", "−")) for tick in ticks])

    @classmethod
    def from_integer_range(cls, title: str, first: int, last: int) -> Self:
        """Create an axis for the integers from `first` to `last`, padded by 0.5 at each end."""
        return cls.from_linear_range(title, first - 0.5, last + 0.5, integer_ticks=True, tight=True)

    @classmethod
    def from_log_range(cls, title: str, low: float, high: float) -> Self:
        min_power = math.floor(math.log10(low))
        max_power = max(math.ceil(math.log10(high)), min_power + 1)
        ticks = [(10.0**power, format_number(10.0**power)) for power in range(min_power, max_power + 1)]
        return cls(title, 10.0**min_power, 10.0**max_power, ticks, is_log=True)

    def normalize_values(self, values: Array | float) -> FloatArray:
        """Map `values` to positions on the axis, clipped to [0, 1]."""
        clipped = np.clip(np.asarray(values, float), self.low, self.high)
        if self.is_log:
            return np.asarray(np.log(clipped / self.low) / math.log(self.high / self.low))
        return np.asarray((clipped - self.low) / (self.high - self.low))


def draw_y_axis(canvas: Canvas, axis: Axis, x: float, top: float, width: float, height: float) -> None:
    """Draw the ticks and title to the left of a plot area, and horizontal grid lines across it."""
    for value, label in axis.ticks:
        y = top + height * (1 - float(axis.normalize_values(value)))
        canvas.draw_line([(x, y), (x + width, y)], GRID_COLOR, 0.4)
        canvas.draw_line([(x - TICK_LENGTH, y), (x, y)])
        canvas.draw_text(x - TICK_LENGTH - 1.5, y, label, anchor="end")
    canvas.draw_line([(x, top), (x, top + height)])
    title_x = x - TICK_LENGTH - 9 - measure_max_text_width(label for _, label in axis.ticks)
    canvas.draw_text(title_x, top + height / 2, axis.title, anchor="middle", rotated=True)


def draw_x_axis(canvas: Canvas, axis: Axis, left: float, y: float, width: float) -> None:
    """Draw the ticks and title below a plot area. If the labels would overlap, only every nth tick is labeled."""
    positions = [left + width * float(axis.normalize_values(value)) for value, _ in axis.ticks]
    tick_spacing = min((next_x - previous_x for previous_x, next_x in pairwise(positions)), default=width)
    label_stride = math.ceil((measure_max_text_width(label for _, label in axis.ticks) + 4) / tick_spacing)
    canvas.draw_line([(left, y), (left + width, y)])
    for index, (x, (_, label)) in enumerate(zip(positions, axis.ticks, strict=True)):
        canvas.draw_line([(x, y), (x, y + TICK_LENGTH)])
        if index % label_stride == 0:
            canvas.draw_text(x, y + TICK_LENGTH + 5.5, label, anchor="middle")
    canvas.draw_text(left + width / 2, y + TICK_LENGTH + 16, axis.title, anchor="middle")


def compute_column_width(column_count: int, target_total_width: float = 300, max_width: float = 16) -> float:
    """Return `target_total_width / column_count`, clamped between the line height of a label and `max_width`."""
    return min(max(target_total_width / max(column_count, 1), SMALL_FONT_SIZE * 1.12), max_width)


def choose_label_font_size(spacing: float) -> float:
    return FONT_SIZE if spacing >= FONT_SIZE * 1.15 else SMALL_FONT_SIZE


def draw_column_labels(canvas: Canvas, names: Sequence[str], left: float, y: float, column_width: float) -> float:
    """Draw `names` below their columns, rotated if they are too wide, and return the y of their bottom edge."""
    labels, font_size = [truncate_label(name) for name in names], choose_label_font_size(column_width)
    label_width = measure_max_text_width(labels, font_size)
    is_rotated = label_width + 3 > column_width
    for column, label in enumerate(labels):
        x = left + (column + 0.5) * column_width
        canvas.draw_text(
            x,
            y + (3 if is_rotated else 7),
            label,
            size=font_size,
            anchor="end" if is_rotated else "middle",
            rotated=is_rotated,
        )
    return y + (3 + label_width if is_rotated else 11)


def draw_legend(canvas: Canvas, color_scale: ColorScale, x: float, y: float, max_width: float) -> tuple[float, float]:
    """Draw a titled color bar, or swatches wrapped at `max_width`, and return the right and bottom edges."""
    canvas.draw_text(x, y + 4, color_scale.title)
    right, bottom = (
        _draw_color_bar(canvas, color_scale, x, y + 10)
        if isinstance(color_scale, ColorRamp)
        else _draw_swatches(canvas, color_scale, x, y + (10 if color_scale.title else 0), max_width)
    )
    return max(right, x + measure_text_width(color_scale.title)), bottom


def _draw_color_bar(canvas: Canvas, ramp: ColorRamp, x: float, y: float) -> tuple[float, float]:
    limit_labels = (
        "≤" * (ramp.is_clipped and ramp.low < 0) + format_number(ramp.low),
        "≥" * ramp.is_clipped + format_number(ramp.high),
    )
    width = max(_MIN_COLOR_BAR_WIDTH, 4 * measure_max_text_width(limit_labels, SMALL_FONT_SIZE))
    for level, color in enumerate(ramp.colors[:RAMP_LEVEL_COUNT]):
        # Each rectangle overlaps the next one, so that no viewer shows a gap between them.
        canvas.draw_rect(
            x + level * width / RAMP_LEVEL_COUNT,
            y,
            min(2, RAMP_LEVEL_COUNT - level) * width / RAMP_LEVEL_COUNT,
            5.5,
            color,
        )
    canvas.draw_rect(x, y, width, 5.5, "none", stroke=LINE_COLOR)
    canvas.draw_text(x, y + 11.5, limit_labels[0], size=SMALL_FONT_SIZE)
    canvas.draw_text(x + width, y + 11.5, limit_labels[1], size=SMALL_FONT_SIZE, anchor="end")
    min_label_x = measure_text_width(limit_labels[0], SMALL_FONT_SIZE) + 4
    midpoint = float(f"{(ramp.low + ramp.high) / 2:.1g}")
    tick_values = np.array([midpoint]) if ramp.log_offset is None else ramp.log_offset * 10.0 ** np.arange(9)
    for label, offset in zip(map(format_number, tick_values), width * ramp.normalize_values(tick_values), strict=True):
        half_width = measure_text_width(label, SMALL_FONT_SIZE) / 2
        if (
            min_label_x <= offset - half_width
            and offset + half_width <= width - measure_text_width(limit_labels[1], SMALL_FONT_SIZE) - 4
        ):
            canvas.draw_line([(x + offset, y + 5.5), (x + offset, y + 7.5)], LINE_COLOR)
            canvas.draw_text(x + offset, y + 11.5, label, size=SMALL_FONT_SIZE, anchor="middle")
            min_label_x = offset + half_width + 4
    return x + width, y + 15.5


def _draw_swatches(canvas: Canvas, palette: Palette, x: float, y: float, max_width: float) -> tuple[float, float]:
    labels = [truncate_label(label) for label in palette.labels]
    column_width = measure_max_text_width(labels) + 16
    column_count = max(1, int(max_width // column_width))
    fits_one_row = sum(measure_text_width(label) + 16 for label in labels) <= max_width
    left, top, right = x, y, x
    for index, (label, fill) in enumerate(zip(labels, palette.fills, strict=True)):
        left, top = (
            (right, y)
            if fits_one_row
            else (x + index % column_count * column_width, y + index // column_count * LEGEND_ROW_HEIGHT)
        )
        canvas.draw_rect(left, top, 6.5, 6.5, fill, stroke=LINE_COLOR)
        canvas.draw_text(left + 9, top + 3.25, label, color=FOREGROUND_COLOR)
        right = max(right, left + measure_text_width(label) + 16)
    return right, top + LEGEND_ROW_HEIGHT


def draw_title(canvas: Canvas, titles: Sequence[str], x: float, y: float) -> None:
    """Draw the figure's title. `titles` has one entry per variant."""
    (placeholder,) = canvas.add_string_placeholders(titles, np.arange(len(titles))[:, None])
    canvas.draw_text(x, y, placeholder, size=8, bold=True, width=measure_max_text_width(titles, 8, bold=True))
