"""Detection of the calls that the signal contradicts, by logistic regression."""

from dataclasses import dataclass

import numpy as np

from chromlineage.analyses.qda_rescue.logistic import LOGISTIC_VARIANCE, PredictorBins, fit_logistic_regressions
from chromlineage.analyses.qda_rescue.scaling import LazySignal, compute_masked_means
from chromlineage.analyses.qda_rescue.signal_reliability import estimate_signal_trust
from chromlineage.core.arrays import BoolArray, FloatArray

# A logistic error that is known to be large enough to reverse a call exceeds the log-odds by 1 to 1.4 on average.
MEAN_ERROR_EXCESS = 1.2
NOISE_WEIGHT = 5.0  # at this value, permuted signal reassigns no locus, and the signal of another study under 1%
_SUBSAMPLE_SIZE = 30_000  # a larger study is subsampled to between one and two times this many loci
_RIDGE = 1e-3


@dataclass(frozen=True)
class SignalRegression:
    """A logistic regression of each cell type's calls on the standardized signal. The last axis is the cell type."""

    coefficients: FloatArray  # signal @ coefficients + intercept is the log-odds of an open call
    intercept: FloatArray
    log_odds_threshold: FloatArray
    open_mean: FloatArray
    closed_mean: FloatArray
    agreement: FloatArray  # NaN where the calls do not vary
    trust: FloatArray

    def find_contradicted_calls(self, signal: FloatArray, calls: BoolArray) -> BoolArray:
        """Return a mask of the calls whose opposing log-odds exceed `log_odds_threshold`.

        An open call also needs a signal below `open_mean`, and a closed call a signal above `closed_mean`.
        """
        log_odds = signal @ self.coefficients + self.intercept
        is_predicted_closed = (log_odds < -self.log_odds_threshold) & (signal < self.open_mean)
        is_predicted_open = (log_odds > self.log_odds_threshold) & (signal > self.closed_mean)
        return np.where(calls, is_predicted_closed, is_predicted_open)


def fit_signal_regression(all_signal: LazySignal, all_calls: BoolArray) -> SignalRegression:
    """Regress each cell type's calls on the signal of all cell types, using evenly spaced loci.

    `agreement` is the regression's latent R². The log-odds threshold rises with the fraction of the disagreement that
    is due to the signal, which preserves reliable calls. It also rises with the ratio of noise to agreement, so signal
    that is unrelated to the calls contradicts none.
    """
    rows = slice(None, None, max(len(all_calls) // _SUBSAMPLE_SIZE, 1))
    signal, calls = all_signal[rows], all_calls[rows]
    covariance = (signal.T @ signal).astype(np.float64) / len(signal)
    precision = np.linalg.inv(covariance + _RIDGE * np.eye(len(covariance)))
    ols_coefficients = precision @ (signal.T @ (calls - calls.mean(axis=0, dtype=np.float32))) / len(signal)
    predictor_sd = np.sqrt((ols_coefficients * (covariance @ ols_coefficients)).sum(axis=0).clip(0))
    direction = ols_coefficients / np.where(predictor_sd > 0, predictor_sd, 1)
    fits = fit_logistic_regressions(PredictorBins(signal @ direction.astype(np.float32), calls).sum_by_bin())

    calls_vary = calls.any(axis=0) & ~calls.all(axis=0)
    explained_variance = np.where(calls_vary, np.maximum(fits.slope, 0) ** 2, np.nan)
    trust = np.where(calls_vary, estimate_signal_trust(signal, calls, precision), np.nan)
    with np.errstate(divide="ignore"):
        reliability_threshold = MEAN_ERROR_EXCESS * (1 - trust) / trust
        noise_threshold = NOISE_WEIGHT * LOGISTIC_VARIANCE / explained_variance
    return SignalRegression(
        coefficients=(direction * fits.slope).astype(np.float32),
        intercept=fits.intercept.astype(np.float32),
        log_odds_threshold=np.maximum(reliability_threshold, noise_threshold).astype(np.float32),
        open_mean=compute_masked_means(signal, calls).astype(np.float32),
        closed_mean=compute_masked_means(signal, ~calls).astype(np.float32),
        agreement=explained_variance / (explained_variance + LOGISTIC_VARIANCE),
        trust=trust,
    )
