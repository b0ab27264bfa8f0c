"""Counts: a negative binomial model, fitted by quasi-likelihood."""

from functools import cached_property

import numpy as np
from scipy.special import xlogy

from chromlineage.analyses.levels.fit import EVERY_LOCUS, Difference, Fit, Residuals
from chromlineage.analyses.levels.scaling import PRIOR_READS, size_factor
from chromlineage.core.arrays import BoolArray, FloatArray, IntArray

_LEAST_DISPERSION = 0.05**2  # even one cell type's libraries differ by 5%; without replicates, this is all there is
_FIRST_DISPERSION = 0.15**2  # typical of replicates; only a starting point
_SMOOTHING = 0.05  # reads at the mean depth, which keep the effects of empty groups and batches finite
_NEWTON_STEPS, _MOST_STEP = 3, 2.0
_OUTLIER = 16.0  # squared standard deviations, at which a residual is cut when the variance is learnt
_LN2 = float(np.log(2))


class CountFit(Fit):
    """`means` are reads at the mean depth. A count with the mean m has the variance `clumping` m + `dispersion` m².

    `clumping` exceeds 1 where reads are not independent, as with duplicates or both ends of one fragment.
    """

    clumping, dispersion = 1.0, _LEAST_DISPERSION

    @cached_property
    def _depths(self) -> FloatArray:
        return self.levels.depths.astype(np.float32)[:, None]

    def _counts(self, values: FloatArray) -> FloatArray:
        return np.rint((np.exp2(values) - np.float32(PRIOR_READS)) * self._depths)

    def _expected(self, means: FloatArray, batch_effects: FloatArray) -> FloatArray:
        expected: FloatArray = means[self.design.group] * self._depths
        return expected * np.exp(batch_effects)[self.design.batch] if self.design.adjusts else expected

    def _estimate(self, values: FloatArray) -> tuple[FloatArray, FloatArray]:
        design, counts = self.design, self._counts(values) + _SMOOTHING * self._depths
        means = design.by_group @ counts / (design.by_group @ self._depths)
        batch_effects = np.zeros((design.batches, counts.shape[1]), np.float32)
        for _ in range(_NEWTON_STEPS if design.sizes.max() > 1 else 0):
            expected = self._expected(means, batch_effects)
            ratios = counts / expected - 1
            group_step, batch_step = design.solve(ratios, expected / (self.clumping + self.dispersion * expected))
            means *= np.exp(group_step.clip(-_MOST_STEP, _MOST_STEP))
            batch_effects += batch_step.clip(-_MOST_STEP, _MOST_STEP)
        return means, batch_effects

    def _residuals(self, values: FloatArray, means: FloatArray, batch_effects: FloatArray) -> Residuals:
        counts, expected = self._counts(values), self._expected(means, batch_effects)
        has_reads = (self.design.by_group @ counts > 0)[self.design.group]
        squares = (counts + _SMOOTHING * self._depths - expected) ** 2
        return Residuals(squares, expected, has_reads * self.design.freedom[:, None])

    def _variance(self, fitted: FloatArray) -> FloatArray:
        return fitted * (self.clumping + self.dispersion * fitted)

    def _learn_variance(self) -> None:
        """Regress the squared residuals on m and m², each weighted by its precision under the last estimate."""
        self.dispersion = _FIRST_DISPERSION
        pilot = self._residuals_at(self.pilot)
        found = Residuals(*(part[pilot.freedom > 0].astype(float) for part in pilot))
        for _ in range(_NEWTON_STEPS if len(found.fitted) else 0):
            variance = self._variance(found.fitted)
            terms = np.array([found.fitted, found.fitted**2]) / variance
            # A squared residual around a mean far below one read is mostly 0 and rarely huge, so it weighs little.
            weighted = terms / (2 + 1 / found.fitted)
            ratios = np.minimum(found.squares / variance, _OUTLIER)
            estimate = np.linalg.lstsq((weighted * found.freedom) @ terms.T, weighted @ ratios)[0]
            self.clumping, self.dispersion = max(float(estimate[0]), 1), max(float(estimate[1]), _LEAST_DISPERSION)

    def _precision(self, group: int, rows: IntArray | slice) -> tuple[FloatArray, FloatArray, FloatArray]:
        """A group's mean m, and the a and b with which that estimate has the variance a m + b m²."""
        members, mean = self.design.members(group), self.means[group, rows]
        depths = self._depths[members]
        if self.design.adjusts:
            depths = depths * np.exp(self.batch_effects[:, rows][self.design.batch[members]])
        counting = np.broadcast_to(self.clumping / depths.sum(axis=0), mean.shape)
        weights = depths / (self.clumping + self.dispersion * mean * depths)
        varying = self.dispersion * (weights**2).sum(axis=0) / weights.sum(axis=0) ** 2
        return np.maximum(mean - np.float32(_SMOOTHING), 0), counting, varying

    def _relative_depth(self, later: int, earlier: int) -> float:
        """What is left between two groups after scaling, so that no third one affects their difference."""
        means, counting, _ = np.array([self._precision(group, self.pilot) for group in (later, earlier)]).swapaxes(0, 1)
        depths = 1 / counting.astype(float).mean(axis=1)
        reads = means * depths[:, None]
        totals = reads.sum(axis=1)
        if not totals.all():
            return 1.0
        reads = reads[:, reads.any(axis=0)]
        factors = [size_factor(own, reads.sum(axis=0)) for own in reads] / depths
        return float(factors[0] / factors[1])

    def difference(self, later: int, earlier: int) -> Difference:
        """The score is the signed root of the likelihood ratio, which unlike a ratio's z holds for few reads."""
        rows = np.flatnonzero(self.is_seen(later) | self.is_seen(earlier))
        means, counting, varying = np.array([self._precision(own, rows) for own in (later, earlier)]).swapaxes(0, 1)
        balance = self._relative_depth(later, earlier) ** np.array([[-0.5], [0.5]])
        means, counting = means * balance, counting * balance

        common = (means / counting).sum(axis=0) / (1 / counting).sum(axis=0)
        for _ in range(_NEWTON_STEPS):
            weights = 1 / (counting + varying * common)
            common = (weights * means).sum(axis=0) / weights.sum(axis=0)
        reads, spread = means / counting, counting + varying * common
        deviance = xlogy(reads, means / common) - (reads + 1 / varying) * np.log1p(varying * (means - common) / spread)
        noise = self.noise[rows] * self.design.inflation({later: 1, earlier: -1})
        score = np.sign(means[0] - means[1]) * np.sqrt(np.maximum(2 * deviance.sum(axis=0), 0) / noise)

        prior = PRIOR_READS / np.median(self.levels.depths[np.isin(self.design.group, (later, earlier))])
        fold_change = np.log2((means[0] + prior) / (means[1] + prior))
        error = np.sqrt(noise * spread.sum(axis=0) / common) / _LN2
        return Difference(rows, fold_change, score, error, None if self.freedom is None else self.freedom[rows])

    def inferred_difference(self, levels: FloatArray, floors: FloatArray, variance: FloatArray) -> Difference:
        change, error = levels[0] - levels[1], np.sqrt(variance)
        return Difference(np.arange(len(change)), change, change / error, error, None)

    @cached_property
    def _typical(self) -> FloatArray:
        typical: FloatArray = self.means.mean(axis=0)
        return typical

    def level(self, group: int, rows: IntArray | slice = EVERY_LOCUS) -> FloatArray:
        """One read's worth of the locus's typical level is added, so that few reads are not taken for closed."""
        mean, counting, _ = self._precision(group, rows)
        return np.log2((mean + counting) / (1 + counting / self._typical[rows]) + np.float32(PRIOR_READS))

    def signal(self, group: int) -> FloatArray:
        signal: FloatArray = self.means[group] - np.float32(_SMOOTHING)
        return signal.clip(min=0)

    def is_seen(self, group: int) -> BoolArray:
        is_seen: BoolArray = self.means[group] > np.float32(1.01 * _SMOOTHING)
        return is_seen

    def level_variance(self, group: int) -> FloatArray:
        mean, counting, varying = self._precision(group, EVERY_LOCUS)
        return self.noise * (counting / (mean + counting) + varying) / _LN2**2
