"""A rooted tree of cell types."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from chromlineage.core.arrays import IntArray, set_arrays_read_only
from chromlineage.core.names import sort_naturally

if TYPE_CHECKING:
    import networkx as nx

NO_PARENT = -1
NO_COLUMN = -1
UNNAMED_PREFIX = "unnamed_"  # for the internal nodes of a Newick tree that have no label


@dataclass(frozen=True, eq=False)
class Lineage:
    """A rooted tree of cell types, in canonical order: preorder, with siblings sorted by name.

    Node 0 is the root, a parent precedes its children, and a subtree is a contiguous range of nodes.

    Attributes
    ----------
    names
        The cell type of each node.
    parents
        The index of each node's parent; -1 (`NO_PARENT`) for the root.
    """

    names: tuple[str, ...]
    parents: IntArray

    def __post_init__(self) -> None:
        set_arrays_read_only(self, "parents")

    @classmethod
    def from_edges(cls, edges: Iterable[tuple[str, str]]) -> Self:
        """Build a lineage from (parent, child) pairs, which must form a tree. `read_lineage` validates that."""
        children = defaultdict(set)
        for parent, child in edges:
            children[parent].add(child)
        (root,) = set(children).difference(*children.values())
        names: list[str] = []
        parents: list[int] = []
        stack = [(root, NO_PARENT)]
        while stack:
            name, parent_node = stack.pop()
            stack += [(child, len(names)) for child in reversed(sort_naturally(children[name]))]
            names.append(name)
            parents.append(parent_node)
        return cls(tuple(names), np.array(parents))

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"Lineage({len(self)} nodes from {self.names[0]!r})"

    @cached_property
    def children(self) -> tuple[tuple[int, ...], ...]:
        child_lists: list[list[int]] = [[] for _ in self.names]
        for node in range(1, len(self)):
            child_lists[self.parents[node]].append(node)
        return tuple(map(tuple, child_lists))

    def get_subtree(self, node: int) -> range:
        """Return the indices of `node` and all its descendants."""
        last_descendant = node
        while self.children[last_descendant]:
            last_descendant = self.children[last_descendant][-1]
        return range(node, last_descendant + 1)

    def map_nodes_to_columns(self, cell_types: Sequence[str]) -> IntArray:
        """Return each node's index in `cell_types`, or `NO_COLUMN` for an unsampled node."""
        column_by_name = {name: index for index, name in enumerate(cell_types)}
        return np.array([column_by_name.get(name, NO_COLUMN) for name in self.names])

    def edges(self) -> list[tuple[str, str]]:
        """List the edges of the tree.

        Returns
        -------
        list of tuple
            The (parent, child) names, in preorder of the children.
        """
        return [(self.names[self.parents[node]], self.names[node]) for node in range(1, len(self))]

    def to_frame(self) -> pd.DataFrame:
        """Convert to an edge list.

        Returns
        -------
        pandas.DataFrame
            One row per edge, with the columns parent and child.
        """
        return pd.DataFrame(self.edges(), columns=["parent", "child"])

    def to_networkx(self) -> nx.DiGraph:
        """Convert to a NetworkX graph.

        Returns
        -------
        networkx.DiGraph
            The cell types as nodes, with an edge from each parent to each of its children.
        """
        import networkx as nx

        return nx.DiGraph(self.edges())


def sort_in_tree_order(lineage: Lineage | None, cell_types: Iterable[str]) -> list[str]:
    """Return `cell_types` in preorder, followed by those that are not in the tree, by name."""
    cell_type_set = set(cell_types)
    tree_cell_types = [name for name in (lineage.names if lineage else ()) if name in cell_type_set]
    return [*tree_cell_types, *sort_naturally(cell_type_set.difference(tree_cell_types))]
