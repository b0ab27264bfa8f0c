"""Logistic regressions of each cell type's calls on one standardized predictor, fitted to binned counts."""

from dataclasses import dataclass

import numpy as np

from chromlineage.core.arrays import Array, BoolArray, FloatArray

LOGISTIC_VARIANCE = np.pi**2 / 3
_BINS_PER_SD = 16
_MAX_ABS_PREDICTOR = 8  # in standard deviations
BIN_CENTERS = (np.arange(2 * _MAX_ABS_PREDICTOR * _BINS_PER_SD) + 0.5) / _BINS_PER_SD - _MAX_ABS_PREDICTOR
_RIDGE = 0.01  # keeps the fit to perfectly separated calls finite
_NEWTON_ITERATIONS = 30
_MAX_STEP_SIZE = 2  # a larger Newton step can overshoot


class PredictorBins:
    """The loci of each cell type, binned by predictor value and call."""

    def __init__(self, predictor: FloatArray, calls: BoolArray) -> None:
        self._shape = (calls.shape[1], len(BIN_CENTERS), 2)
        bin_indices = np.clip((predictor + _MAX_ABS_PREDICTOR) * _BINS_PER_SD, 0, len(BIN_CENTERS) - 1).astype(np.intp)
        self._flat_indices = (2 * (bin_indices + len(BIN_CENTERS) * np.arange(calls.shape[1])) + calls).ravel()

    def sum_by_bin(self, values: FloatArray | None = None) -> Array:
        """Sum `values` in each bin, or count the loci if None. Shape (cell_type_count, bin_count, 2): closed, open."""
        weights = None if values is None else values.ravel()
        return np.bincount(self._flat_indices, weights, minlength=np.prod(self._shape)).reshape(self._shape)


@dataclass(frozen=True)
class LogisticFits:
    intercept: FloatArray
    slope: FloatArray

    def predict_log_odds(self) -> FloatArray:
        """Return the log-odds at each bin center, shape (cell_type_count, bin_count)."""
        return self.intercept[:, None] + self.slope[:, None] * BIN_CENTERS


def fit_logistic_regressions(bin_counts: Array) -> LogisticFits:
    """Fit one regression per cell type by Newton's method. `bin_counts` comes from `PredictorBins.sum_by_bin`."""
    design = np.stack([np.ones_like(BIN_CENTERS), BIN_CENTERS])
    open_counts, total_counts = bin_counts[..., 1], bin_counts.sum(axis=2)
    coefficients = np.zeros((len(total_counts), 2))
    for _ in range(_NEWTON_ITERATIONS):
        probability = 0.5 + 0.5 * np.tanh(coefficients @ design / 2)
        gradient = (open_counts - total_counts * probability) @ design.T - _RIDGE * coefficients
        hessian = (design * (total_counts * probability * (1 - probability))[:, None]) @ design.T + _RIDGE * np.eye(2)
        step = np.linalg.solve(hessian, gradient[..., None])[..., 0]
        coefficients += step / np.maximum(np.abs(step).max(axis=1, keepdims=True) / _MAX_STEP_SIZE, 1)
    return LogisticFits(coefficients[:, 0], coefficients[:, 1])
