"""A lineage reduced to the nodes and edges that are identifiable from the sampled cell types."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from chromlineage.core.arrays import BoolArray, IntArray
from chromlineage.core.lineage import NO_COLUMN, NO_PARENT, Lineage


@dataclass(frozen=True, eq=False)
class ReducedTree:
    """The sampled nodes, and the unsampled nodes with at least two sampled subtrees. A parent precedes its children.

    Node i is node `nodes[i]` of `lineage`. `collapsed_nodes[i]` lists the unsampled lineage nodes on the path from its
    parent to it. The edges of such a path are not identifiable, so they are collapsed into one.

    Nor is the state of an unsampled top node with exactly two sampled subtrees identifiable. That `unsampled_root` is
    removed: its first child becomes the root, and one edge joins it to the second child, `root_sibling`.
    `unsampled_root` is a node of `lineage`, and `root_sibling` a node of this tree.
    """

    lineage: Lineage
    nodes: IntArray
    parents: IntArray
    columns: IntArray
    collapsed_nodes: tuple[tuple[int, ...], ...]
    unsampled_root: int | None = None
    root_sibling: int | None = None

    @classmethod
    def from_lineage(cls, lineage: Lineage, cell_types: Sequence[str]) -> Self:
        columns = lineage.map_nodes_to_columns(cell_types)
        is_sampled = columns != NO_COLUMN
        sampled_subtree_counts = np.zeros(len(lineage), dtype=np.int64)
        for node in range(len(lineage) - 1, 0, -1):
            sampled_subtree_counts[lineage.parents[node]] += bool(is_sampled[node] or sampled_subtree_counts[node])
        nodes = np.flatnonzero(is_sampled | (sampled_subtree_counts > 1))
        index_by_node = {int(node): index for index, node in enumerate(nodes)}
        parents, collapsed_nodes = [NO_PARENT], [tuple[int, ...]()]
        for node in nodes[1:].tolist():
            chain, ancestor = [], int(lineage.parents[node])
            while ancestor not in index_by_node:
                chain.append(ancestor)
                ancestor = int(lineage.parents[ancestor])
            parents.append(index_by_node[ancestor])
            collapsed_nodes.append(tuple(reversed(chain)))
        if is_sampled[nodes[0]] or sampled_subtree_counts[nodes[0]] > 2:
            return cls(lineage, nodes, np.array(parents), columns[nodes], tuple(collapsed_nodes))
        unsampled_root, root_sibling = int(nodes[0]), parents.index(0, 2)
        collapsed_nodes[root_sibling] = (*reversed(collapsed_nodes[1]), unsampled_root, *collapsed_nodes[root_sibling])
        parents[root_sibling], collapsed_nodes[1] = 1, ()
        return cls(
            lineage,
            nodes[1:],
            np.array(parents[1:]) - 1,
            columns[nodes[1:]],
            (*collapsed_nodes[1:],),
            unsampled_root,
            root_sibling - 1,
        )

    def __len__(self) -> int:
        return len(self.nodes)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self.lineage.names[node] for node in self.nodes)

    @cached_property
    def sampled_nodes(self) -> IntArray:
        return np.flatnonzero(self.columns != NO_COLUMN)

    @cached_property
    def unsampled_nodes(self) -> IntArray:
        return np.flatnonzero(self.columns == NO_COLUMN)

    @cached_property
    def degrees(self) -> IntArray:
        """The number of edges at each node."""
        return np.bincount(np.r_[self.parents[1:], 1 : len(self)], minlength=len(self))

    def map_calls_to_nodes(self, calls: BoolArray) -> BoolArray:
        """Convert `calls` from loci × cell types to nodes × loci. The rows of unsampled nodes are False."""
        node_calls = np.zeros((len(self), len(calls)), dtype=bool)
        node_calls[self.sampled_nodes] = calls.T[self.columns[self.sampled_nodes]]
        return node_calls
