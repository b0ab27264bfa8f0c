"""The log-odds scores of a motif, and the score threshold for a p-value."""

import numpy as np

from chromlineage.core.arrays import FloatArray, IntArray
from chromlineage.core.motifs import Motif

PSEUDOCOUNT = 0.01
# Scores are integers in hundredths of a natural log, so that their distribution can be computed exactly.
SCORE_SCALE = 100


def get_background_probabilities(gc: float) -> FloatArray:
    """Return the probabilities of A, C, G and T. They are strand-symmetric, so one threshold serves both strands."""
    return np.array([(1 - gc) / 2, gc / 2, gc / 2, (1 - gc) / 2])


def compute_log_odds(motif: Motif, base_probabilities: FloatArray) -> IntArray:
    """Return the position weight matrix, positions × bases, in units of 1 / `SCORE_SCALE`."""
    smoothed = (motif.probabilities + PSEUDOCOUNT * base_probabilities) / (1 + PSEUDOCOUNT)
    return np.rint(SCORE_SCALE * np.log(smoothed / base_probabilities)).astype(np.int32)


def compute_losses(scores: IntArray) -> IntArray:
    """Return the deficit of each base's score from the maximum score at its position."""
    return scores.max(axis=1, keepdims=True) - scores


def compute_loss_distribution(loss: IntArray, base_probabilities: FloatArray) -> FloatArray:
    """Return the probability of each total loss, from 0 up, under the background model."""
    distribution = np.ones(1)
    for position_losses in loss.tolist():
        convolved = np.zeros(len(distribution) + max(position_losses))
        for base_loss, probability in zip(position_losses, base_probabilities.tolist(), strict=True):
            convolved[base_loss : base_loss + len(distribution)] += probability * distribution
        distribution = convolved
    return distribution


def compute_loss_budget(loss: IntArray, base_probabilities: FloatArray, p: float) -> int:
    """Return the largest total loss whose cumulative probability under the background model is at most `p`.

    It is 0, which admits only perfect matches, if even their probability exceeds `p`.
    """
    if np.prod((loss == 0) @ base_probabilities) > p:
        return 0
    return max(
        int(np.searchsorted(np.cumsum(compute_loss_distribution(loss, base_probabilities)), p, side="right")) - 1, 0
    )
