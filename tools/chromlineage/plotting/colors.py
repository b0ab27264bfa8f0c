"""Color scales that remain distinguishable under the common color vision deficiencies."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from chromlineage.core.arrays import Array, FloatArray, IntArray

FOREGROUND_COLOR = "#1a1a1a"
MUTED_COLOR = "#666666"
LINE_COLOR = "#9a9a9a"
GRID_COLOR = "#e6e6e6"
MISSING_COLOR = "#d9d9d9"
WHITE = "#ffffff"
BLUE, ORANGE, GREEN, PINK, SKY_BLUE, RED, YELLOW = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#f0e442",
)
GAIN_COLOR, LOSS_COLOR = "#c24e00", BLUE
# The Okabe-Ito palette, followed by colors that are distant from all preceding ones under each color vision
# deficiency. No palette is distinguishable beyond 12 colors, so figures also label clusters by number.
_CATEGORY_COLORS = (
    *(BLUE, ORANGE, GREEN, PINK, SKY_BLUE, RED, YELLOW),
    *("#222255", "#663311", "#cceeff", "#555555", "#ccddaa", "#ffaabb", "#004488", "#117733", "#999933"),
)
CATEGORY_COLOR_COUNT = len(_CATEGORY_COLORS)
RAMP_LEVEL_COUNT = 65  # odd, so that zero is white on a diverging ramp


def get_category_color(index: int) -> str:
    return _CATEGORY_COLORS[index % CATEGORY_COLOR_COUNT]


def parse_hex_color(color: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(color[1:]))


def choose_contrasting_color(background: str) -> str:
    """Return the text color, near-black or white, that contrasts better with the luminance of `background`."""
    red, green, blue = ((channel / 255) ** 2.2 for channel in parse_hex_color(background))
    return FOREGROUND_COLOR if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.24 else WHITE


@dataclass(frozen=True)
class ColorRamp:
    """A continuous color scale from `low` to `high`, interpolated linearly between the colors in `stops`."""

    title: str
    stops: Sequence[str]
    low: float = 0.0
    high: float = 1.0
    is_clipped: bool = False  # whether some values exceed `high`
    log_offset: float | None = None  # if set, the scale is linear in log(value + log_offset)

    @cached_property
    def colors(self) -> list[str]:
        """The color of each of the `RAMP_LEVEL_COUNT` levels, followed by `MISSING_COLOR`."""
        stops = np.array([parse_hex_color(stop) for stop in self.stops])
        positions = np.linspace(0, len(stops) - 1, RAMP_LEVEL_COUNT)
        interpolated = np.array([np.interp(positions, np.arange(len(stops)), channel) for channel in stops.T])
        return [*("#" + bytes(color).hex() for color in interpolated.T.round().astype(int).tolist()), MISSING_COLOR]

    def normalize_values(self, values: Array) -> FloatArray:
        """Map `values` to positions on the ramp, clipped to [0, 1]."""
        values, limits = np.clip(np.asarray(values, float), self.low, self.high), np.array([self.low, self.high])
        if self.log_offset is not None:
            values, limits = np.log(values + self.log_offset), np.log(limits + self.log_offset)
        return np.asarray((values - limits[0]) / ((limits[1] - limits[0]) or 1))

    def get_color_indices(self, values: Array) -> IntArray:
        fractions = self.normalize_values(values)
        return np.where(np.isnan(fractions), RAMP_LEVEL_COUNT, np.rint(fractions * (RAMP_LEVEL_COUNT - 1))).astype(
            np.int64
        )


@dataclass(frozen=True)
class Palette:
    """A categorical color scale. Values are indices into `labels`, and -1 is missing."""

    title: str
    labels: Sequence[str]
    fills: Sequence[str]

    @property
    def colors(self) -> list[str]:
        return [*self.fills, MISSING_COLOR]

    def get_color_indices(self, values: Array) -> IntArray:
        return np.where(np.asarray(values, int) < 0, len(self.fills), values).astype(np.int64)

    def remove_unused_categories(self, values: IntArray) -> tuple[IntArray, Palette]:
        """Return `values` recoded for a palette of only the categories that occur, and that palette."""
        used_codes = np.unique(values[values >= 0])
        reduced_palette = Palette(
            self.title,
            [self.labels[code] for code in used_codes.tolist()],
            [self.fills[code] for code in used_codes.tolist()],
        )
        return np.where(values < 0, -1, np.searchsorted(used_codes, values)), reduced_palette


ColorScale = ColorRamp | Palette
BLUES = ("#ffffff", "#cfe1f0", "#86b6dc", "#3a83bf", "#14508f", "#0a2555")
REDS = ("#ffffff", "#fde0b8", "#f9a65a", "#e2602b", "#a5262a", "#560d25")
# The tests are one-sided, for enrichment, so depletion has less saturated colors.
DIVERGING_COLORS = ("#a3c1dc", "#d3e2f0", "#ffffff", "#f0935a", "#a5262a")
OPEN_FRACTION_RAMP = ColorRamp("Share of loci open", BLUES)
CALL_PALETTE = Palette("Call", ("Closed", "Open"), ("#f2f2f2", "#1c3557"))
