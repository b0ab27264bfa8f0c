"""The `infer-tree` tool: lineage inference from the calls."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

import numpy as np
import pandas as pd

from chromlineage.analyses.infer_tree.inference import InferredTree, infer_parents
from chromlineage.analyses.infer_tree.result import InferTreeResult
from chromlineage.analyses.infer_tree.spanning_tree import build_lineage
from chromlineage.analyses.infer_tree.spec import EDGES_OUTPUT, InferTreeSpec
from chromlineage.analyses.levels.evidence import read_comparable
from chromlineage.analyses.tool import tool
from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.lineage import Lineage
from chromlineage.core.log import log
from chromlineage.core.matrix import Matrix
from chromlineage.core.names import sort_naturally
from chromlineage.io.parsing.table import describe_source
from chromlineage.io.tables.matrix import read_calls
from chromlineage.stats.similarity import compute_correlations, count_shared_open_loci

WEAK_SUPPORT_THRESHOLD = 0.7


@tool(InferTreeSpec)
def infer_tree(options: InferTreeSpec) -> InferTreeResult:
    """Infer a lineage tree in which every cell type of `calls` is a node and `root` is the ancestor of all.

    The tree shows which cell types resemble each other directly. It is a hypothesis about descent, and contains
    no unsampled progenitor. With `levels`, it is inferred from their depth-normalized calls.
    """
    matrix = read_calls(options.calls, options.cell_types)
    validate_root(options.root, matrix.cell_types, describe_source(options.calls, "calls"))
    matrix = matrix.select_cell_types(sort_naturally(matrix.cell_types))
    if normalized := read_comparable(options.levels, matrix):
        matrix = replace(matrix, values=normalized.calls)
    cell_types = matrix.cell_types
    inferred = infer_parents(
        matrix.values[matrix.loci.get_genome_order()],
        cell_types.index(options.root),
        np.random.default_rng(options.seed),
    )
    tree = build_lineage(inferred.parents, cell_types)
    edges = _tabulate_edges(tree, matrix, inferred)
    weak_edge_count = int((edges["support"] < WEAK_SUPPORT_THRESHOLD).sum())
    log.info(
        "Inferred %d edges from similarity alone; %d have support below %s",
        len(edges),
        weak_edge_count,
        WEAK_SUPPORT_THRESHOLD,
    )
    counts = {
        "root": options.root,
        "cell_types": len(cell_types),
        "comparable": normalized is not None,
        "edges": len(edges),
        "mean_support": edges["support"].mean(),
        "weak_edges": weak_edge_count,
        "programme_weight": round(inferred.programme_weight, 2),
    }
    return InferTreeResult(tree=tree, edges=edges, counts=counts)


def validate_root(root: str, cell_types: Sequence[str], source: str) -> None:
    if root not in cell_types:
        close_matches = get_close_matches(str(root), cell_types, n=1)
        hint = (
            f"did you mean {close_matches[0]!r}?" if close_matches else f"choose one of {format_name_list(cell_types)}"
        )
        raise InputError(f"--root {root!r} is not one of its cell types; {hint}", source)
    if len(cell_types) < 2:
        raise InputError(f"has only the cell type {root!r}; a lineage requires at least two", source)


def _tabulate_edges(tree: Lineage, calls: Matrix, inferred: InferredTree) -> pd.DataFrame:
    cell_types, resample_count = calls.cell_types, len(inferred.resampled_parents)
    correlation = compute_correlations(count_shared_open_loci(calls.values), len(calls.loci))
    rows = []
    for child in tree.map_nodes_to_columns(cell_types)[1:]:
        parent = inferred.parents[child]
        parent_frequencies = (
            np.bincount(inferred.resampled_parents[:, child], minlength=len(cell_types)) / resample_count
        )
        support, parent_frequencies[parent] = parent_frequencies[parent], 0
        alternative = cell_types[parent_frequencies.argmax()] if parent_frequencies.any() else "."
        rows.append(
            (
                cell_types[parent],
                cell_types[child],
                support,
                correlation[parent, child],
                alternative,
                parent_frequencies.max(),
            )
        )
    return pd.DataFrame(rows, columns=EDGES_OUTPUT.column_names).round(4)
