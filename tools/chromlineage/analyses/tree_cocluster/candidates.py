"""Partial solutions of the exact search."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from chromlineage.core.arrays import FloatArray, IntArray

_COUNT_BITS = 16  # enough bits for any cluster count


@dataclass(frozen=True, eq=False)
class ClosedCandidates:
    """Complete clusterings of the subtrees of some of a node's children, one candidate per row.

    `masks` is the bitmask of those children. `cluster_counts` is the number of closed clusters, `costs` includes
    their penalty, and `pointers` are entries of `Backpointers`.
    """

    masks: IntArray
    cluster_counts: IntArray
    costs: FloatArray
    pointers: IntArray

    @staticmethod
    def create_identity() -> ClosedCandidates:
        """Return the single candidate with no children, no clusters and zero cost."""
        return ClosedCandidates(np.array([0]), np.array([0]), np.array([0.0]), np.array([Backpointers.EMPTY]))

    def __len__(self) -> int:
        return len(self.masks)

    def select_rows(self, rows: IntArray) -> Self:
        return type(self)(*(column.take(rows, axis=0) for column in vars(self).values()))

    def replace_mask(self, mask: int) -> Self:
        return replace(self, masks=np.full(len(self), mask))

    def __add__(self, other: Self) -> Self:
        return type(self)(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))


@dataclass(frozen=True, eq=False)
class OpenCandidates(ClosedCandidates):
    """Candidates with one open cluster, which contains the children in `masks` and may be extended.

    `weights` and `means` describe the open cluster. `costs` excludes its penalty.
    """

    weights: FloatArray
    means: FloatArray


class Backpointers:
    """The derivation of each candidate. An entry is a node, a merge of two entries, or the closing of an entry."""

    EMPTY = -1
    CLOSE_CLUSTER = -2

    def __init__(self, node_count: int) -> None:
        self._node_count = self._entry_count = node_count
        self._chunks = [np.zeros((2, node_count), dtype=np.int64)]

    def add_entries(self, left: IntArray, right: IntArray | int) -> IntArray:
        self._chunks.append(np.empty((2, len(left)), dtype=np.int64))
        self._chunks[-1][0], self._chunks[-1][1] = left, right
        self._entry_count += len(left)
        return np.arange(self._entry_count - len(left), self._entry_count)

    def backtrack_labels(self, entry: int) -> IntArray:
        """Return a cluster label per node. `entry` must cover the whole tree."""
        self._chunks = [np.hstack(self._chunks)]
        labels = np.empty(self._node_count, dtype=np.int64)
        stack = [(entry, entry)]
        while stack:
            entry, label = stack.pop()
            if entry >= self._node_count:
                left, right = self._chunks[0][:, entry].tolist()
                stack += [(left, entry)] if right == self.CLOSE_CLUSTER else [(left, label), (right, label)]
            elif entry != self.EMPTY:
                labels[entry] = label
        return labels


def select_min_cost_rows(masks: IntArray, cluster_counts: IntArray, costs: FloatArray) -> IntArray:
    """Return the index of the minimum-cost row for each (mask, cluster count) pair, sorted by that pair."""
    order = np.lexsort((costs, cluster_counts, masks))
    is_first = np.ones(len(order), dtype=bool)
    keys = (masks << _COUNT_BITS | cluster_counts)[order]
    is_first[1:] = keys[1:] != keys[:-1]
    return order[is_first]
