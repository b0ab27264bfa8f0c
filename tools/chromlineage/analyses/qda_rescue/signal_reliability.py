"""Partition the disagreement between calls and signal into the error variance of each.

Both measure the same latent accessibility, with independent errors. The reference is a cell type's signal as predicted
from the other cell types. If the signal is exact, then among loci of equal signal the calls are random, and open calls
have no higher predicted signal than closed ones. If the calls are exact, open calls raise the predicted signal as much
as the equivalent increase in signal does. The observed fraction of that full effect is the fraction of the total error
variance that is due to the signal.
"""

import numpy as np
from scipy.special import entr, expit

from chromlineage.analyses.qda_rescue.logistic import PredictorBins, fit_logistic_regressions
from chromlineage.core.arrays import BoolArray, FloatArray

_MAX_ABS_LOG_ODDS = 20  # beyond this a locus has negligible weight, and its probability would round to 1
_RIDGE = 1e-6


def estimate_signal_trust(signal: FloatArray, calls: BoolArray, precision: FloatArray) -> FloatArray:
    """Return for each cell type the fraction of the disagreement that is due to its calls, from 0 to 1.

    `precision` is the inverse covariance matrix of the standardized `signal`.
    """
    predicted_signal = signal - signal @ (precision / np.diag(precision)).astype(np.float32)
    # Avoid ascertainment bias: a locus that is open in no other cell type is listed only if it is open in this one.
    is_open_elsewhere = (calls.sum(axis=1, keepdims=True) > calls).astype(np.float32)
    bins = PredictorBins(signal, calls)
    locus_counts, predicted_sums = (
        bins.sum_by_bin(is_open_elsewhere),
        bins.sum_by_bin(is_open_elsewhere * predicted_signal),
    )

    log_odds = (
        fit_logistic_regressions(locus_counts).predict_log_odds().clip(-_MAX_ABS_LOG_ODDS, _MAX_ABS_LOG_ODDS)[..., None]
    )
    probability = expit(log_odds * [-1, 1])
    # The conditional mean of the latent logistic error, given a closed and an open call.
    expected_error = entr(probability).sum(axis=2, keepdims=True) / probability * [-1, 1]
    # Weight by the variance of the call, since signal is linear in accessibility only over a short range.
    weight = probability.prod(axis=2, keepdims=True)
    design = np.stack(np.broadcast_arrays(1.0, log_odds, expected_error), axis=-1)
    normal_matrix = np.einsum("cbk,cbki,cbkj->cij", weight * locus_counts, design, design) + _RIDGE * np.eye(
        design.shape[-1]
    )
    moments = np.einsum("cbk,cbki->ci", weight * predicted_sums, design)
    _, signal_slope, call_slope = np.linalg.solve(normal_matrix, moments[..., None])[..., 0].T
    signal_error_fraction = np.divide(call_slope, signal_slope, out=np.ones_like(call_slope), where=signal_slope > 0)
    return np.clip(1 - signal_error_fraction, 0, 1)
