"""The chance that a measured difference is real, learnt from all loci of one comparison.

True differences are taken to be zero or to come from normal distributions of a few widths, in shares that are fitted
(adaptive shrinkage; Stephens 2017). Where nothing changed the share of zero takes all, so no locus looks real.
"""

import numpy as np
from scipy.special import ndtr

from chromlineage.core.arrays import FloatArray

_WIDTHS = np.array([0, 0.25, 0.5, 1, 2, 4])  # in log2 units
_ROUNDS = 200
# Loci are pooled on a grid of z-scores and of log standard errors, so the cost does not grow with their number.
_Z_STEP, _MOST_Z = 0.1, 30.0
_ERROR_STEP, _LEAST_ERROR, _MOST_ERROR = 0.125, 0.02, 20.0
_Z_STEPS = round(_MOST_Z / _Z_STEP) + 1


def chance_of_being_real(z: FloatArray, error: FloatArray) -> FloatArray:
    """The posterior probability that the true difference has the sign of `z`, given its standard error."""
    z_step = np.rint(np.minimum(np.abs(z), _MOST_Z) / _Z_STEP).astype(np.int32)
    error_step = np.rint(np.log(error.clip(_LEAST_ERROR, _MOST_ERROR) / _LEAST_ERROR) / _ERROR_STEP).astype(np.int32)
    cell = error_step * _Z_STEPS + z_step
    loci = np.bincount(cell)
    used = np.flatnonzero(loci)
    cell_z, cell_error = used % _Z_STEPS * _Z_STEP, _LEAST_ERROR * np.exp(used // _Z_STEPS * _ERROR_STEP)

    noise_share = 1 / (1 + (_WIDTHS[:, None] / cell_error) ** 2)
    likelihood = np.sqrt(noise_share) * np.exp(-0.5 * cell_z**2 * (noise_share - noise_share[-1]))
    shares, weights = np.ones(len(_WIDTHS)), loci[used] / max(len(z), 1)
    for _ in range(_ROUNDS):
        shares = shares * (likelihood @ (weights / (shares @ likelihood))) + np.finfo(np.float32).tiny
    posterior = likelihood * shares[:, None]
    right_sign = ndtr(cell_z * np.sqrt(1 - noise_share[1:]))
    chance = np.zeros(len(loci), np.float32)
    chance[used] = (posterior[1:] * right_sign).sum(axis=0) / posterior.sum(axis=0)
    return np.asarray(chance.take(cell))
