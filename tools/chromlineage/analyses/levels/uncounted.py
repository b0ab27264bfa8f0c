"""Tracks and peak scores: normal noise around the level, of a size that only replicates can tell."""

from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType

import numpy as np

from chromlineage.analyses.levels.fit import EVERY_LOCUS, Difference, Fit, Residuals
from chromlineage.analyses.levels.scaling import pilot_rows
from chromlineage.core.arrays import BoolArray, FloatArray, IntArray

_LEAST_VARIANCE = 0.1**2  # of a sample's level; the best replicates' strongest peaks are this close
# Without replicates, this share of the variance between two cell types is taken for noise. Against RNA-seq,
# a third does about as well.
_NOISE_SHARE = 0.5
# A missing peak lies this many standard deviations of the true changes below the floor: the mean of the
# outer twentieth of a normal distribution.
_MISSING_DEPTH = 2.06
_MEDIAN_SQUARE = 0.455  # of a standard normal variable
_TREND_CELLS = 10_000_000  # loci × samples from which noise is learnt; strong peaks are few, so it takes many
_TREND_STEP, _LEAST_PER_STEP = 0.25, 30  # in log2 units, and in loci
_POOLED = -1
_GAP_WEIGHT = 1e-6
_ROUNDING = 1e-3


class LevelFit(Fit):
    """`means` are levels. Their variance follows the height above the floor, group by group.

    With peaks that height is the strongest sample's, and the variance never rises with it. So a weak peak that
    replicates seldom repeat is noise, however far it is from no peak at all.
    """

    _trends: Mapping[int, tuple[FloatArray, FloatArray]] = MappingProxyType({})

    def _estimate(self, values: FloatArray) -> tuple[FloatArray, FloatArray]:
        if self.design.sizes.max() == 1:
            return values, values[:0]
        is_gap = np.isnan(values)
        weights = np.where(is_gap, np.float32(_GAP_WEIGHT), np.float32(1))
        means, batch_effects = self.design.solve(np.nan_to_num(values), weights)
        means[self.design.by_group @ ~is_gap == 0] = np.nan
        return means, batch_effects

    def _residuals(self, values: FloatArray, means: FloatArray, batch_effects: FloatArray) -> Residuals:
        """Replicates that all lack a peak, or of which one has a gap, say nothing about noise."""
        design, floors = self.design, self.levels.detection_limits.astype(np.float32)[:, None]
        is_telling = (design.by_group @ (values - floors) > _ROUNDING)[design.group]
        heights = np.array([self._height(values[design.members(group)]) for group in range(len(means))])
        squares = (values - means[design.group] - batch_effects[design.batch]) ** 2
        return Residuals(squares, (heights - self.floors[:, None])[design.group], is_telling * design.freedom[:, None])

    def _height(self, values: FloatArray) -> FloatArray:
        height: FloatArray = values.max(axis=0) if self.levels.evidence == "peaks" else values.mean(axis=0)
        return height

    def _variance(self, fitted: FloatArray) -> FloatArray:
        return np.stack(
            [self._variance_in(group, own) for group, own in zip(self.design.group.tolist(), fitted, strict=True)]
        )

    def _variance_in(self, group: int, heights: FloatArray) -> FloatArray:
        """Of one sample. A group without replicates borrows the trend of all that have them."""
        if (trend := self._trends.get(group, self._trends.get(_POOLED))) is None:
            return np.full(len(heights), _LEAST_VARIANCE, np.float32)
        return np.interp(heights, *trend).astype(np.float32)

    def _learn_variance(self) -> None:
        found = self._residuals_at(pilot_rows(self.levels.loci, _TREND_CELLS // len(self.levels.samples)))
        members = {group: self.design.members(group) for group in range(len(self.design.groups))}
        trends = {
            group: _trend(Residuals(*(part[samples] for part in found)), falls=self.levels.evidence == "peaks")
            for group, samples in [*members.items(), (_POOLED, np.flatnonzero(self.design.freedom))]
        }
        self._trends = {group: trend for group, trend in trends.items() if len(trend[0])}

    def difference(self, later: int, earlier: int) -> Difference:
        pair = [later, earlier]
        means = self.means[pair]
        height = self._height(means)
        sizes = self.design.sizes.astype(np.float32)
        variance = np.add(*(self._variance_in(own, height - self.floors[own]) / sizes[own] for own in pair))
        variance *= self.noise * self.design.inflation({later: 1, earlier: -1})
        if self.levels.evidence == "tracks":
            means[0] -= self._relative_depth(pair)
        found = self.inferred_difference(means, self.floors[pair], variance)
        return found if self.freedom is None else replace(found, freedom=self.freedom[found.rows])

    def inferred_difference(self, levels: FloatArray, floors: FloatArray, variance: FloatArray) -> Difference:
        is_seen = levels > floors[:, None] + _ROUNDING
        rows = np.flatnonzero((is_seen[0] | is_seen[1]) & ~np.isnan(levels[0] + levels[1]))
        levels, is_seen, variance = levels.take(rows, axis=1), is_seen.take(rows, axis=1), variance[rows]
        change, is_shared = levels[0] - levels[1], is_seen[0] & is_seen[1]
        spread = _median(change[is_shared] ** 2) / _MEDIAN_SQUARE
        if not self.has_replicates:
            variance = variance.clip(min=_NOISE_SHARE * spread)
        if self.levels.evidence == "peaks":
            # Where the shared peaks agree, a peak that is missing near the floor is depth.
            bottom = floors.max() - _MISSING_DEPTH * ((1 - _NOISE_SHARE) * spread) ** 0.5
            change = np.subtract(*np.where(is_seen, np.maximum(levels, bottom), bottom))
            change[~is_shared & (levels.max(axis=0) <= floors.max())] = 0  # the shallower one could not have seen it
        error = np.sqrt(variance)
        return Difference(rows, change, change / error, error, None)

    def _relative_depth(self, pair: list[int]) -> float:
        """What is left between two groups after scaling, so that no third one affects their difference."""
        later, earlier = self.means[pair].take(self.pilot, axis=1)
        strength = np.nan_to_num(later + earlier, nan=-np.inf)
        is_strong = (strength >= np.sort(strength)[len(strength) // 2]) & np.isfinite(strength)
        return float(np.median((later - earlier)[is_strong])) if is_strong.any() else 0.0

    def level(self, group: int, rows: IntArray | slice = EVERY_LOCUS) -> FloatArray:
        level: FloatArray = self.means[group, rows]
        return level

    def signal(self, group: int) -> FloatArray:
        signal: FloatArray = np.exp2(self.means[group])
        signal -= np.exp2(self.floors[group])
        return np.maximum(signal, 0, out=signal)

    def is_seen(self, group: int) -> BoolArray:
        is_seen: BoolArray = self.means[group] > self.floors[group] + _ROUNDING
        return is_seen

    def level_variance(self, group: int) -> FloatArray:
        return (
            self.noise
            * self._variance_in(group, self.means[group] - self.floors[group])
            / int(self.design.sizes[group])
        )


def _trend(found: Residuals, *, falls: bool) -> tuple[FloatArray, FloatArray]:
    """Heights and their variances. These come from medians, since peak callers drop the odd strong peak."""
    squares, heights, freedom = (part[found.freedom > 0] for part in found)
    step = (heights.clip(min=0) / _TREND_STEP).astype(int)
    steps = [step == own for own in np.flatnonzero(np.bincount(step) >= _LEAST_PER_STEP)]
    variances = np.array([np.median(squares[own] / freedom[own]) / _MEDIAN_SQUARE for own in steps])
    if falls:
        variances = np.maximum.accumulate(variances[::-1])[::-1]
    return np.array([heights[own].mean() for own in steps]), variances.clip(min=_LEAST_VARIANCE)


def _median(values: FloatArray) -> float:
    return float(np.median(values)) if len(values) else 0.0
