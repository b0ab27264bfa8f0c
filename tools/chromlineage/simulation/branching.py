"""Calls with known gains and losses along the branches of a lineage."""

from dataclasses import dataclass

import numpy as np

from chromlineage.core.arrays import BoolArray, IntArray
from chromlineage.core.lineage import Lineage
from chromlineage.core.matrix import Matrix
from chromlineage.simulation.atlas import generate_random_lineage, generate_spaced_loci

_ROOT_OPEN_PROBABILITY = 0.25
_CONSTANT_FRACTION = 0.1
_LOSS_TO_GAIN_RATIO = 3.0


@dataclass(frozen=True)
class BranchingSimulation:
    """`true_calls` is the ground truth. Both matrices have every node; `select_cell_types` makes some unsampled."""

    lineage: Lineage
    calls: Matrix
    true_calls: Matrix


def simulate_branching(
    tree: Lineage | int = 78,
    locus_count: int = 50_000,
    *,
    gain_rate: float = 0.02,
    false_negative_rate: float = 0.08,
    false_positive_rate: float = 0.01,
    uniform_loci: bool = False,
    seed: int = 0,
) -> BranchingSimulation:
    """Simulate calls on `tree`, or on a random tree with that many nodes. Loci without open calls are dropped.

    On a typical edge a closed locus opens with probability `gain_rate`, and an open locus closes with three times that.
    A typical sample has the error rates `false_negative_rate` and `false_positive_rate`. The rates of each edge and
    sample vary log-normally around these. Unless `uniform_loci` is set, each locus also has its own relative rate of
    change and false negative odds, and 10% are constitutively open, with lower false negative odds.
    """
    rng = np.random.default_rng(seed)
    lineage = generate_random_lineage(tree, rng) if isinstance(tree, int) else tree
    is_constant = rng.random(locus_count) < (0 if uniform_loci else _CONSTANT_FRACTION)
    relative_rates = np.ones(locus_count) if uniform_loci else rng.gamma(2, 0.5, locus_count) * ~is_constant
    odds_multipliers = (
        np.ones(locus_count) if uniform_loci else np.exp(1.2 * (rng.normal(size=locus_count) - is_constant))
    )
    states, calls = np.empty((2, len(lineage), locus_count), dtype=bool)
    states[0] = is_constant | (rng.random(locus_count) < _ROOT_OPEN_PROBABILITY)
    for node in range(len(lineage)):
        if node:
            edge_gain_rate, edge_loss_rate = (
                gain_rate * rng.lognormal(0, 0.5) * rng.lognormal(0, 0.3, 2) * (1, _LOSS_TO_GAIN_RATIO)
            )
            parent_states = states[lineage.parents[node]]
            states[node] = parent_states ^ (
                rng.random(locus_count) < relative_rates * np.where(parent_states, edge_loss_rate, edge_gain_rate)
            )
        false_negative_odds = false_negative_rate / (1 - false_negative_rate) * rng.lognormal(0, 0.5) * odds_multipliers
        error_rates = np.where(
            states[node], false_negative_odds / (1 + false_negative_odds), false_positive_rate * rng.lognormal(0, 0.5)
        )
        calls[node] = states[node] ^ (rng.random(locus_count) < error_rates)
    called_rows = np.flatnonzero(calls.any(axis=0))
    called_loci = generate_spaced_loci(locus_count, 19, rng).take(called_rows)
    return BranchingSimulation(
        lineage, *(Matrix(called_loci, lineage.names, values.T[called_rows]) for values in (calls, states))
    )


def build_complete_lineage(node_count: int, branching_factor: int) -> Lineage:
    """Build a complete tree, level by level: a path for a `branching_factor` of 1, and a star for `node_count`."""
    return Lineage.from_edges(
        (f"cell{(node - 1) // branching_factor:03d}", f"cell{node:03d}") for node in range(1, node_count)
    )


def compute_edge_differences(lineage: Lineage, calls: Matrix) -> IntArray:
    """Return loci × edges: 1 where the child is open and its parent is closed, and -1 for the reverse."""
    values: BoolArray = calls.select_cell_types(lineage.names).values
    return values[:, 1:].astype(np.int8) - values[:, lineage.parents[1:]]
