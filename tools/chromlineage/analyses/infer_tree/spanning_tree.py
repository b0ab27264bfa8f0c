"""The maximum spanning tree of the cell types."""

from collections.abc import Sequence

import numpy as np

from chromlineage.core.arrays import FloatArray, IntArray
from chromlineage.core.lineage import NO_PARENT, Lineage


def find_maximum_spanning_tree(weights: FloatArray, root: int) -> IntArray:
    """Return each node's parent, by Prim's algorithm from `root`. Ties go to the first candidate."""
    parents, best_weights = np.full(len(weights), root), weights[root].copy()
    is_unvisited = np.ones(len(weights), dtype=bool)
    is_unvisited[root], parents[root], best_weights[root] = False, NO_PARENT, -np.inf
    for _ in range(len(weights) - 1):
        node = int(best_weights.argmax())
        is_unvisited[node], best_weights[node] = False, -np.inf
        is_improved = is_unvisited & (weights[node] > best_weights)
        parents[is_improved], best_weights[is_improved] = node, weights[node, is_improved]
    return parents


def build_lineage(parents: IntArray, names: Sequence[str]) -> Lineage:
    return Lineage.from_edges(
        (names[parent], name) for parent, name in zip(parents, names, strict=True) if parent != NO_PARENT
    )
