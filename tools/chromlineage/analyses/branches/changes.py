"""Gains and losses on each edge. Sampled ends are compared directly; only unsampled ones come from the tree."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from chromlineage.analyses.branches.ancestors import (
    compute_open_log_odds,
    impute_by_parsimony,
    infer_open_probabilities,
    interpolate_progenitor_probabilities,
    list_progenitor_names,
)
from chromlineage.analyses.levels.changes import Changes, significant
from chromlineage.analyses.levels.fit import Difference, Fit
from chromlineage.analyses.levels.scaling import pilot_rows
from chromlineage.core.arrays import BoolArray, FloatArray
from chromlineage.core.lineage import NO_COLUMN
from chromlineage.core.matrix import Matrix
from chromlineage.core.reduced_tree import ReducedTree
from chromlineage.core.threads import parallel_map


@dataclass(frozen=True, eq=False)
class History:
    """`changes` has one entry for each node after the root, and `progenitors` is loci × `progenitor_names`."""

    changes: list[Changes]
    progenitors: FloatArray | None


def trace_history(skeleton: ReducedTree, calls: Matrix, fit: Fit | None) -> History:
    chances = _node_chances(skeleton, calls, fit) if list_progenitor_names(skeleton) else None
    nodes = range(1, len(skeleton))
    if fit is None:
        states = skeleton.map_calls_to_nodes(calls.values)
        if chances is not None:
            states[skeleton.unsampled_nodes] = chances[skeleton.unsampled_nodes] > 0.5
        changes = parallel_map(lambda node: _plain_changes(skeleton, node, states, chances), nodes)
    else:
        steps = _LevelSteps(skeleton, fit)
        changes = parallel_map(lambda node: significant(steps.into(node), fit.levels.evidence), nodes)
    return History(changes, None if chances is None else interpolate_progenitor_probabilities(skeleton, chances))


def _node_chances(skeleton: ReducedTree, calls: Matrix, fit: Fit | None) -> FloatArray:
    states, evidence = skeleton.map_calls_to_nodes(calls.values), np.zeros((len(skeleton), len(calls.loci)), np.float32)
    for node in skeleton.sampled_nodes:
        level = fit.level(fit.group_of(skeleton.names[node])) if fit else None
        evidence[node] = compute_open_log_odds(states[node], level)
    return infer_open_probabilities(skeleton, evidence, states.take(pilot_rows(calls.loci), axis=1))


def _plain_changes(skeleton: ReducedTree, node: int, states: BoolArray, chances: FloatArray | None) -> Changes:
    """A surplus of gains over losses, or the reverse, may be depth, and lowers the probability of each of them."""
    ends = [node, skeleton.parents[node]]
    rows = np.flatnonzero(np.not_equal(*states[ends]))
    is_gain = states[node, rows]
    sizes = np.bincount(is_gain, minlength=2)
    probability = (sizes.min() / sizes.clip(min=1))[is_gain.view(np.int8)]
    for end in ends:
        if chances is not None and skeleton.columns[end] == NO_COLUMN:
            probability *= np.maximum(chances[end, rows], 1 - chances[end, rows])
    thousandths, unknown = np.rint(1000 * probability), np.full(len(rows), np.nan, np.float32)
    expected = float(thousandths[is_gain].sum()) / 1000, float(thousandths[~is_gain].sum()) / 1000
    return Changes(rows, is_gain, (thousandths / 1000).astype(np.float32), unknown, unknown, expected)


class _LevelSteps:
    """The difference in level along each edge."""

    def __init__(self, skeleton: ReducedTree, fit: Fit) -> None:
        self.skeleton, self.fit = skeleton, fit
        self.groups = {node: fit.group_of(skeleton.names[node]) for node in skeleton.sampled_nodes.tolist()}
        if len(skeleton.unsampled_nodes):
            self.levels, self.variances = self._on_nodes(fit.level), self._on_nodes(fit.level_variance)
            # An inferred node sees no further down than the shallowest sample around it.
            self.floors = np.full(len(skeleton), -np.inf, np.float32)
            self.floors[skeleton.sampled_nodes] = fit.floors[list(self.groups.values())]
            for node in range(len(skeleton) - 1, 0, -1):
                self._raise_floor(skeleton.parents[node], node)
            for node in range(1, len(skeleton)):
                self._raise_floor(node, skeleton.parents[node])

    def _on_nodes(self, measure: Callable[[int], FloatArray]) -> FloatArray:
        values = np.zeros((len(self.skeleton), len(self.fit.levels.loci)), np.float32)
        for node, group in self.groups.items():
            values[node] = measure(group)
        return impute_by_parsimony(self.skeleton, values)

    def _raise_floor(self, node: int, neighbour: int) -> None:
        if node not in self.groups:
            self.floors[node] = self.floors[[node, neighbour]].max()

    def into(self, node: int) -> Difference:
        ends = [node, int(self.skeleton.parents[node])]
        if set(ends) <= self.groups.keys():
            return self.fit.difference(*(self.groups[end] for end in ends))
        return self.fit.inferred_difference(self.levels[ends], self.floors[ends], self.variances[ends].sum(axis=0))
