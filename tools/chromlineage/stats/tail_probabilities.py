"""Vectorized upper-tail probabilities of counts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import gammainc

from chromlineage.core.arrays import Array, FloatArray, IntArray

_ROUNDING_TOLERANCE = 1e-9  # keeps an integer with floating-point error from being floored to the integer below


def compute_hypergeometric_tail(
    observed: Array, population_size: Array | int, success_count: Array | int, draw_count: Array | int
) -> FloatArray:
    """Return the exact hypergeometric P(X >= `observed`). One test takes up to 0.2 ms."""
    from scipy.stats import hypergeom

    return np.where(observed > 0, hypergeom.sf(observed - 1, population_size, success_count, draw_count), 1.0)


@dataclass(frozen=True)
class StratifiedTestResult:
    """The null mean, the null variance and the p-value, each of shape (group_count, feature_count)."""

    expected: FloatArray
    variance: FloatArray
    p: FloatArray


def run_stratified_test(
    observed: Array, draw_counts: Any, success_counts: IntArray, stratum_sizes: IntArray
) -> StratifiedTestResult:
    """Test each count in `observed` against the null of permuting the items within their strata.

    `draw_counts` is a sparse array of groups × strata, and `success_counts` is strata × features.
    """
    rate = success_counts / stratum_sizes[:, None]
    stratum_size = stratum_sizes[draw_counts.indices]
    corrected_draw_counts = draw_counts.astype(np.float64)
    corrected_draw_counts.data *= (stratum_size - draw_counts.data) / np.maximum(stratum_size - 1, 1)
    expected, variance = draw_counts @ rate, corrected_draw_counts @ (rate * (1 - rate))
    return StratifiedTestResult(expected, variance, compute_shifted_poisson_tail(observed, expected, variance))


def compute_shifted_poisson_tail(observed: Array, mean: FloatArray, variance: FloatArray) -> FloatArray:
    """Return P(X >= `observed`) for a Poisson variable plus an integer shift, with `mean` and at least `variance`.

    A sum of hypergeometric counts is a sum of Bernoulli variables, whose upper tail is lighter than that of a Poisson
    variable of equal variance (Bennett's inequality). So the p-value is conservative, even for counts near zero.
    """
    shift = np.floor(mean - variance + _ROUNDING_TOLERANCE)
    shifted_counts = observed - shift
    p = np.ones(mean.shape)
    is_tested = (shifted_counts > 0) & (variance > 0)
    p[is_tested] = gammainc(shifted_counts[is_tested], np.maximum(mean - shift, variance)[is_tested])
    return p
