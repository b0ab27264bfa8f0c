"""Ancestral state reconstruction: the accessibility of unsampled nodes, inferred from the sampled nodes."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, logit

from chromlineage.analyses.branches.belief_propagation import propagate_beliefs, split_into_chunks
from chromlineage.core.arrays import BoolArray, FloatArray, IntArray
from chromlineage.core.reduced_tree import ReducedTree
from chromlineage.core.threads import parallel_map

_MIN_RELATIVE_CHANGE_RATE = 0.25  # relative to the mean over edges, so that no node duplicates a neighbour's states
_CALL_LOG_ODDS = 1.5  # absolute log-odds of a call whose log2 accessibility equals the calling threshold
# Log-odds of an open and of a closed call without a level: false negative peaks far outnumber false positives.
_CALL_ONLY_LOG_ODDS = (5.5, -2.5)
_LOG_ODDS_PER_LEVEL, _MAX_LOG_ODDS = 2.0, 8.0
_MAX_TRANSITION_PROBABILITY = 0.45
_MIN_PROBABILITY = 1e-5
_CHAIN_SHRINKAGE = 0.5  # factor on the log-odds: a chain node has changes that neither end of the chain shows


def impute_by_parsimony(reduced_tree: ReducedTree, values: FloatArray) -> FloatArray:
    """Fill the unsampled rows of `values` (nodes × loci) in place by Wagner parsimony (Farris 1970), and return it.

    The result minimizes the total absolute change over the edges. A node with three neighbours gets their median, so
    a change in one sample stays on that sample's edge.
    """
    children_by_node = {
        node: np.flatnonzero(reduced_tree.parents == node).tolist() for node in reduced_tree.unsampled_nodes.tolist()
    }
    intervals: dict[int, Sequence[FloatArray]] = {}
    for node, children in reversed(children_by_node.items()):
        endpoints = np.sort(
            [endpoint for child in children for endpoint in intervals.get(child, (values[child],) * 2)], axis=0
        )
        intervals[node] = list(endpoints[len(children) - 1 : len(children) + 1].copy())
    for node in children_by_node:
        low, high = intervals.pop(node)
        values[node] = values[reduced_tree.parents[node]].clip(low, high) if node else (low + high) / 2
    return values


def compute_open_log_odds(is_open: BoolArray, log2_accessibility: FloatArray | None) -> FloatArray:
    """Return the log-odds that each locus is open in one sample.

    `is_open` sets the sign. The magnitude grows with the distance of `log2_accessibility` from the calling threshold.
    """
    if log2_accessibility is None or is_open.all() or not is_open.any():
        return np.where(is_open, *_CALL_ONLY_LOG_ODDS).astype(np.float32)
    sign = np.where(is_open, np.float32(1), np.float32(-1))
    nan_free_values, closed_count = np.nan_to_num(log2_accessibility, nan=-np.inf), np.count_nonzero(~is_open)
    threshold = max(
        np.partition(nan_free_values, closed_count)[closed_count], np.nanmin(log2_accessibility, initial=np.inf)
    )
    margin = np.nan_to_num(sign * (log2_accessibility - threshold)).clip(min=0)
    log_odds: FloatArray = sign * np.minimum(_CALL_LOG_ODDS + _LOG_ODDS_PER_LEVEL * margin, _MAX_LOG_ODDS)
    return log_odds


def infer_open_probabilities(
    reduced_tree: ReducedTree, log_odds: FloatArray, subsampled_calls: BoolArray
) -> FloatArray:
    """Overwrite `log_odds` (nodes × loci) with the posterior probabilities of being open, and return it.

    The transition probabilities of each edge are estimated from `subsampled_calls` (nodes × a subsample of loci).
    """
    states, open_fraction = (
        impute_by_parsimony(reduced_tree, subsampled_calls.astype(float)),
        subsampled_calls[reduced_tree.sampled_nodes].mean(),
    )
    change_rates = np.abs(states - states[reduced_tree.parents]).mean(axis=1)
    change_rates = change_rates.clip(min=_MIN_RELATIVE_CHANGE_RATE * change_rates[1:].mean())
    gain_probability, loss_probability = (
        np.clip(change_rates / (2 * max(source_fraction, 1e-3)), 1e-4, _MAX_TRANSITION_PROBABILITY).astype(np.float32)
        for source_fraction in (1 - open_fraction, open_fraction)
    )
    gain_probability[0] = 0.5  # uniform prior on the root's state

    parallel_map(
        lambda rows: propagate_beliefs(reduced_tree, gain_probability, loss_probability, log_odds[:, rows]),
        split_into_chunks(reduced_tree, log_odds.shape[1]),
    )
    return log_odds


def interpolate_progenitor_probabilities(reduced_tree: ReducedTree, probabilities: FloatArray) -> FloatArray:
    """Return the probabilities of being open, shape (loci, progenitors), in the order of `list_progenitor_names`.

    `probabilities` is nodes × loci. Along a chain of unsampled nodes, the log-odds are interpolated linearly.
    """
    _, parents, children, edge_fractions = _locate_progenitors(reduced_tree)
    parent_log_odds, child_log_odds = (
        logit(probabilities[nodes].clip(_MIN_PROBABILITY, 1 - _MIN_PROBABILITY)) for nodes in (parents, children)
    )
    shrinkage = np.where(edge_fractions > 0, np.float32(_CHAIN_SHRINKAGE), np.float32(1))
    interpolated: FloatArray = expit(
        shrinkage * ((1 - edge_fractions) * parent_log_odds + edge_fractions * child_log_odds)
    ).T.round(2)
    return interpolated


def list_progenitor_names(reduced_tree: ReducedTree) -> tuple[str, ...]:
    """Return the unsampled nodes on paths between sampled nodes, in lineage order."""
    return tuple(reduced_tree.lineage.names[node] for node in _locate_progenitors(reduced_tree)[0])


def _locate_progenitors(reduced_tree: ReducedTree) -> tuple[IntArray, IntArray, IntArray, FloatArray]:
    """Return each progenitor's lineage index, the parent and child of its reduced-tree edge, and its position on it.

    The position is a fraction of the edge. A node of the reduced tree is its own parent and child here, at position 0.
    """
    positions = [(reduced_tree.nodes[node], node, node, 0.0) for node in reduced_tree.unsampled_nodes.tolist()]
    for node, chain in enumerate(reduced_tree.collapsed_nodes):
        positions += [
            (chain_node, reduced_tree.parents[node], node, step / (len(chain) + 1))
            for step, chain_node in enumerate(chain, 1)
        ]
    table = np.array(sorted(positions), dtype=float).reshape(-1, 4)
    nodes, parents, children = table[:, :3].astype(int).T
    return nodes, parents, children, table[:, 3:].astype(np.float32)
