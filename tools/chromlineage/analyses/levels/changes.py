"""Which loci differ between two groups of samples."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from chromlineage.analyses.levels.counted import CountFit
from chromlineage.analyses.levels.fit import Difference, Fit
from chromlineage.analyses.levels.probability import chance_of_being_real
from chromlineage.analyses.levels.uncounted import LevelFit
from chromlineage.core.arrays import BoolArray, FloatArray, IntArray
from chromlineage.core.caching import cached_on_instance
from chromlineage.core.levels import LEVEL_DIGITS, Levels, LevelsInputType
from chromlineage.stats.multiple_testing import DEFAULT_FDR, adjust_benjamini_hochberg

_LEAST_Q = 1e-300


@dataclass(frozen=True, eq=False)
class Changes:
    """The loci `rows` are listed. `expected` sums the probabilities of all rises and of all falls, listed or not."""

    rows: IntArray
    is_rise: BoolArray
    probability: FloatArray
    log2_fold_change: FloatArray
    q: FloatArray
    expected: tuple[float, float]

    def take(self, kept: BoolArray) -> Changes:
        at = np.flatnonzero(kept)
        measures = self.probability[at], self.log2_fold_change[at], self.q[at]
        return Changes(self.rows[at], self.is_rise[at], *measures, self.expected)


@cached_on_instance
def fit_levels(levels: Levels) -> Fit:
    return CountFit(levels) if levels.evidence == "counts" else LevelFit(levels)


def significant(found: Difference, evidence: LevelsInputType) -> Changes:
    """With replicates, the loci at q < 0.05; without, those that are real with a probability of 0.95.

    Ranks of peaks are too coarse for either. Their change must exceed the noise at p < 0.05, and be more
    likely real than not.
    """
    z = found.score if found.freedom is None else _as_normal(found.score, found.freedom)
    probability = chance_of_being_real(z, found.error)
    q = None if found.freedom is None else adjust_benjamini_hochberg(2 * ndtr(-np.abs(z, dtype=float)))
    if evidence == "peaks":
        is_listed = (np.abs(z) > ndtri(1 - DEFAULT_FDR / 2)) & (probability > 0.5)
    else:
        is_listed = probability >= 1 - DEFAULT_FDR if q is None else q < DEFAULT_FDR
    listed, thousandths = np.flatnonzero(is_listed), np.rint(1000 * probability)  # whole numbers add up in any order
    return Changes(
        found.rows[listed],
        z[listed] > 0,
        thousandths[listed] / 1000,
        found.log2_fold_change[listed].round(LEVEL_DIGITS).astype(np.float32),
        np.full(len(listed), np.nan, np.float32) if q is None else _three_digits(q[listed]),
        (float(thousandths @ (z > 0).astype(float)) / 1000, float(thousandths @ (z < 0).astype(float)) / 1000),
    )


def _three_digits(q: FloatArray) -> FloatArray:
    """Rounded down, so that what passed a threshold still does."""
    unit = 10 ** (np.floor(np.log10(q.clip(min=_LEAST_Q))) - 2)
    rounded: FloatArray = np.floor(q / unit) * unit
    return rounded


def _as_normal(t: FloatArray, freedom: FloatArray) -> FloatArray:
    """The z-score with about the same tail as Student's t (Wallace 1959), at a hundredth of the exact one's cost."""
    return np.copysign(np.sqrt(freedom * np.log1p(t**2 / freedom)) * (8 * freedom + 1) / (8 * freedom + 3), t)
