"""Belief propagation in a two-state Markov tree, in which loci open and close along the edges."""

import numpy as np

from chromlineage.core.arrays import FloatArray
from chromlineage.core.reduced_tree import ReducedTree

_MAX_LOG_ODDS = 30.0
_ELEMENTS_PER_CHUNK = 1 << 19
_MIN_CHUNK_SIZE = 2048


def split_into_chunks(reduced_tree: ReducedTree, locus_count: int) -> list[slice]:
    """Return slices of loci whose nodes × loci arrays fit in the CPU cache."""
    chunk_size = max(_ELEMENTS_PER_CHUNK // len(reduced_tree), _MIN_CHUNK_SIZE)
    return [slice(start, start + chunk_size) for start in range(0, locus_count, chunk_size)]


def propagate_beliefs(
    reduced_tree: ReducedTree, gain_probability: FloatArray, loss_probability: FloatArray, log_odds: FloatArray
) -> None:
    """Overwrite `log_odds` (nodes × loci, the local evidence of being open) with the posterior probabilities.

    `gain_probability` and `loss_probability` are the transition probabilities on the edge into each node;
    `gain_probability[0]` is the root's prior.
    """
    # P(open | closed parent) and P(closed | open parent), both conditional on the evidence in the node's subtree.
    posterior_gain, posterior_loss = np.empty((2, *log_odds.shape), log_odds.dtype)
    for node in reversed(range(len(reduced_tree))):
        odds = np.exp(log_odds[node].clip(-_MAX_LOG_ODDS, _MAX_LOG_ODDS))
        closed_message, open_message = (
            gain_probability[node] * odds + (1 - gain_probability[node]),
            (1 - loss_probability[node]) * odds + loss_probability[node],
        )
        posterior_gain[node], posterior_loss[node] = (
            gain_probability[node] * odds / closed_message,
            loss_probability[node] / open_message,
        )
        if node:
            log_odds[reduced_tree.parents[node]] += np.log(open_message) - np.log(closed_message)
    log_odds[0] = posterior_gain[0]
    for node in range(1, len(reduced_tree)):
        parent_posterior = log_odds[reduced_tree.parents[node]]
        log_odds[node] = (
            parent_posterior + posterior_gain[node] * (1 - parent_posterior) - posterior_loss[node] * parent_posterior
        )
