"""Lineage trees, as parent-child edges, Newick or Nexus."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence, Sized
from typing import TYPE_CHECKING

import pandas as pd

from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.limits import MAX_LIST_LINES, MAX_TREE_NODES
from chromlineage.core.lineage import Lineage
from chromlineage.core.log import log
from chromlineage.core.names import normalize_name
from chromlineage.core.provenance import WarningScope
from chromlineage.io.parsing.fields import clean_name
from chromlineage.io.parsing.file_types import find_declared_format, log_format, report_wrong_file_type
from chromlineage.io.parsing.lines import Line, add_row_names_column, find_column
from chromlineage.io.parsing.table import Source, describe_source, parse_lines, read_lines
from chromlineage.io.parsing.text import read_text
from chromlineage.io.provenance import record_input_provenance
from chromlineage.io.trees.name_matching import find_misspelled_node, find_replicate_node, find_similar_node
from chromlineage.io.trees.newick import is_newick, is_nexus, parse_newick_edges, parse_nexus_edges

if TYPE_CHECKING:
    import networkx as nx

type LineageSource = Source | Lineage | Iterable[tuple[str, str]] | nx.DiGraph
_PARENT_ALIASES = ("parent", "from", "source", "node1", "ancestor", "parentcelltype")
_CHILD_ALIASES = ("child", "to", "target", "node2", "descendant", "childcelltype")


@report_wrong_file_type("a lineage", "lineage")
@record_input_provenance
def read_lineage(source: LineageSource, cell_types: Sequence[str] | None = None) -> Lineage:
    """Read a lineage tree.

    Parameters
    ----------
    source
        The path of a file of edges, Newick or Nexus; a Newick string; a DataFrame or a list of (parent, child)
        edges; a directed NetworkX graph; or a `Lineage`.
    cell_types
        The study's cell types. If given, a near match of a node's name is an error, and a cell type that the tree
        lacks gets a warning.

    Returns
    -------
    Lineage
        The tree, with its nodes in depth-first order.
    """
    name = describe_source(source, "tree")
    if isinstance(source, Lineage):
        lineage = source
    else:
        if isinstance(source, pd.DataFrame):
            edges = _parse_edge_table(read_lines(source), cell_types, name)
        elif isinstance(source, str) and is_newick(source) and not os.path.exists(source):  # noqa: PTH110
            edges = parse_newick_edges(source, cell_types, name := "the Newick string")
        elif isinstance(source, str | os.PathLike):
            edges = _parse_tree_text(read_text(source), cell_types, name)
        else:
            edges = _list_edges(source, name)
        _validate_tree(edges, name)
        lineage = Lineage.from_edges(edges)
    if cell_types is not None:
        _validate_cell_type_matches(lineage, cell_types, name, quiet=lineage is source)
    return lineage


def _list_edges(source: Iterable[tuple[str, str]] | nx.DiGraph, name: str) -> list[tuple[str, str]]:
    """Return the edges of a NetworkX graph or of an iterable of pairs, with the node names as strings."""
    if hasattr(source, "is_directed"):
        graph: nx.DiGraph = source
        if not graph.is_directed():
            raise InputError("is an undirected graph; orient it with networkx.bfs_tree(graph, root)", name)
        if isolated := [node for node, degree in graph.degree if not degree]:
            raise InputError(f"the node {format_name_list(isolated)} has no edge", name)
        source = graph.edges()
    pairs = list(source)
    if invalid := [pair for pair in pairs if isinstance(pair, str) or not isinstance(pair, Sized) or len(pair) != 2]:
        raise InputError(f"has the item {invalid[0]!r}; expected (parent, child) pairs", name)
    return [(clean_name(str(parent)), clean_name(str(child))) for parent, child in pairs]


def _parse_tree_text(text: str, cell_types: Sequence[str] | None, source: str) -> list[tuple[str, str]]:
    uncommented_text = re.sub(r"(?m)^#.*", "", text) if text.startswith("#") else text
    detected_format = "Nexus" if is_nexus(text) else "Newick" if is_newick(uncommented_text) else "edges"
    tree_format = find_declared_format(text, ("edges", "Newick", "Nexus"), source) or detected_format
    log_format(source, tree_format)
    if tree_format == "edges":
        return _parse_edge_table(parse_lines(text, source, MAX_LIST_LINES), cell_types, source)
    return (parse_nexus_edges if tree_format == "Nexus" else parse_newick_edges)(uncommented_text, cell_types, source)


def _parse_edge_table(lines: list[Line], cell_types: Sequence[str] | None, source: str) -> list[tuple[str, str]]:
    rows, parent_column, child_column, column_count = _detect_edge_layout(lines, cell_types, source)
    edges = []
    for row in rows:
        if len(row.fields) > column_count and any(row.fields[column_count:]):
            raise InputError(f"has {len(row.fields)} fields; expected an edge as parent,child", source, row.number)
        if not row[child_column]:
            raise InputError(
                f"{row[parent_column]!r} has no child; expected an edge as parent,child", source, row.number
            )
        if row[parent_column]:  # an empty parent is how some tables list the root
            edges.append((row[parent_column], row[child_column]))
    return edges


def _detect_edge_layout(
    lines: list[Line], cell_types: Sequence[str] | None, source: str
) -> tuple[list[Line], int, int, int]:
    """Return the edge rows, the indices of the parent and child columns, and the column count."""
    for line_index, candidate in enumerate(lines):
        line = (
            add_row_names_column(candidate, lines[line_index + 1 :])
            if find_column(candidate, *_PARENT_ALIASES) is not None
            else candidate
        )
        parent_column, child_column = find_column(line, *_PARENT_ALIASES), find_column(line, *_CHILD_ALIASES)
        if child_column is None and parent_column is not None:
            child_column = find_column(line, "celltype", "node", "name")
        if parent_column is not None and child_column is not None:
            return (
                [row for row in lines[line_index + 1 :] if not row.is_comment],
                parent_column,
                child_column,
                len(line.fields),
            )
    rows = [line for line in lines if not line.is_comment]
    is_numbered = len(rows) > 1 and all(row[0] == str(number) and row[2] for number, row in enumerate(rows[1:], 1))
    if is_numbered and (len(rows[0].fields) == 2 or not rows[0][0]):  # R's row numbers, below a custom header
        return rows[1:], 1, 2, 3
    # Skip title lines and custom headers, which name no node of the tree and no cell type of the study.
    cell_type_keys = {normalize_name(name) for name in cell_types or ()}
    while len(rows) > 1 and (cell_types is not None or len(rows[0].fields) == 1):
        node_keys = {normalize_name(field) for row in rows[1:] for field in row.fields}
        if any(normalize_name(field) in node_keys | cell_type_keys for field in rows[0].fields):
            break
        log.info("%s, line %d: skipped as a title or header", source, rows.pop(0).number)
        if len(rows) > MAX_TREE_NODES or len(lines) - len(rows) > 20:
            break
    return rows, 0, 1, 2


def _validate_tree(edges: list[tuple[str, str]], source: str) -> None:
    if not edges:
        raise InputError("has no edges; expected parent,child rows or a Newick tree", source)
    parents = defaultdict(set)
    for parent, child in edges:
        parents[child].add(parent)
    nodes = {name for edge in edges for name in edge}
    if len(nodes) > MAX_TREE_NODES:
        raise InputError(f"has {len(nodes):,} nodes; the limit is {MAX_TREE_NODES:,}", source)
    if invalid_names := [name for name in nodes if min(name) < " "]:
        raise InputError(f"the name {format_name_list(invalid_names)} contains a tab or control character", source)
    roots = sorted(nodes - set(parents))
    has_single_parents = all(len(node_parents) == 1 for node_parents in parents.values())
    if len(roots) == 1 and has_single_parents and len(Lineage.from_edges(edges)) == len(nodes):
        return
    raise InputError(_describe_tree_error(edges, parents, roots), source)


def _describe_tree_error(edges: list[tuple[str, str]], parents: dict[str, set[str]], roots: list[str]) -> str:
    import networkx as nx

    graph = nx.DiGraph(edges)
    if not nx.is_directed_acyclic_graph(graph):
        return f"the lineage has a cycle through {format_name_list(parent for parent, _ in nx.find_cycle(graph))}"
    for child, node_parents in parents.items():
        if len(node_parents) > 1:
            hint = "; are the columns swapped? The parent comes first" if nx.is_arborescence(graph.reverse()) else ""
            return f"{child!r} has more than one parent: {format_name_list(sorted(node_parents))}{hint}"
    return (
        f"the lineage has more than one root: {format_name_list(roots)}; check their spelling, or add a common parent"
    )


def _validate_cell_type_matches(lineage: Lineage, cell_types: Sequence[str], source: str, *, quiet: bool) -> None:
    unsampled = set(lineage.names).difference(cell_types)
    unmatched = [name for name in cell_types if name not in lineage.names]
    for name in unmatched:
        if misspelled_node := find_misspelled_node(name, unsampled):
            raise InputError(
                f"the tree has {misspelled_node!r} where the data have {name!r}; spell them the same", source
            )
        if node := find_replicate_node(name, unsampled):
            replicates = format_name_list(other for other in unmatched if find_replicate_node(other, [node]))
            cause = f"the tree's {node!r} has no sample, while the data have {replicates}, named like its replicates"
            raise InputError(f"{cause}; assign them the cell type {node!r} in a sample sheet", source)
    if len(unmatched) == len(cell_types):
        raise InputError(f"none of the cell types ({format_name_list(cell_types, 4)}) is in the tree", source)
    if unmatched and not quiet:
        suggestions = [(name, find_similar_node(name, unsampled)) for name in unmatched]
        hints = "".join(
            f"; the unsampled node closest to {name!r} is {similar_node!r}"
            for name, similar_node in suggestions
            if similar_node
        )
        verb = "is" if len(unmatched) == 1 else "are"
        log.warning(
            "%s %s not in your tree file, and therefore not assigned to any branch%s",
            format_name_list(unmatched, len(unmatched)),
            verb,
            hints,
            scope=WarningScope.INPUT_FILE,
        )
