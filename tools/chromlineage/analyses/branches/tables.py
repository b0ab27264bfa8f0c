"""The tables of `branches`."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from chromlineage.analyses.branches.spec import BRANCHES
from chromlineage.analyses.branches.tree_fit import CellTypePlacement, TreePermutationTest, find_best_attachment_nodes
from chromlineage.analyses.levels.changes import Changes
from chromlineage.core.arrays import FloatArray
from chromlineage.core.matrix import Matrix
from chromlineage.core.reduced_tree import ReducedTree
from chromlineage.stats.similarity import compute_correlations

_MISSING = "."
_COUNT_COLUMNS = {"gained": "gains", "lost": "losses", "differs": "differences"}


class _BranchChangeGroup(NamedTuple):
    """One change type on one edge of the reduced tree, with the node names of the input lineage."""

    name: str
    parent: str
    child: str
    via: str
    change: str


def _list_change_groups(reduced_tree: ReducedTree) -> list[_BranchChangeGroup]:
    """Return two groups per non-root node: increases at index 2 * (node - 1), and decreases at the next index."""
    names = reduced_tree.lineage.names

    def make_group(change: str, parent: int, chain: tuple[int, ...], child: int) -> _BranchChangeGroup:
        via = " > ".join(names[node] for node in chain) or _MISSING
        return _BranchChangeGroup(f"{change}:{names[child]}", names[parent], names[child], via, change)

    groups = []
    for node in range(1, len(reduced_tree)):
        parent_node, chain, child_node = (
            reduced_tree.nodes[reduced_tree.parents[node]],
            reduced_tree.collapsed_nodes[node],
            reduced_tree.nodes[node],
        )
        if reduced_tree.unsampled_root in chain:
            root_index = chain.index(reduced_tree.unsampled_root)
            groups.append(make_group("differs", chain[root_index], chain[root_index + 1 :], child_node))
            groups.append(make_group("differs", chain[root_index], chain[:root_index][::-1], parent_node))
        else:
            groups += [
                make_group("gained", parent_node, chain, child_node),
                make_group("lost", parent_node, chain, child_node),
            ]
    return groups


def build_group_labels(reduced_tree: ReducedTree) -> pd.DataFrame:
    return pd.DataFrame(_list_change_groups(reduced_tree)).rename(columns={"name": "group"}).drop(columns="via")


def build_branch_table(reduced_tree: ReducedTree, changes: Sequence[Changes]) -> pd.DataFrame:
    group_sizes = [
        np.count_nonzero(mask)
        for branch_changes in changes
        for mask in (branch_changes.is_rise, ~branch_changes.is_rise)
    ]
    expected_sizes = [expected_size for branch_changes in changes for expected_size in branch_changes.expected]
    rows: dict[str, dict[str, object]] = {name: {} for name in reduced_tree.names}
    for group, size, expected_size in zip(_list_change_groups(reduced_tree), group_sizes, expected_sizes, strict=True):
        column = _COUNT_COLUMNS[group.change]
        rows[group.child] |= group._asdict() | {column: size, f"{column}_group": group.name}
        rows[group.child][f"expected_{column}"] = round(expected_size)
    group_columns = [f"{column}_group" for column in _COUNT_COLUMNS.values()]
    records = [dict.fromkeys(group_columns, _MISSING) | row for row in rows.values() if row]
    table = pd.DataFrame(records, columns=BRANCHES.column_names)
    return table.astype({name: "Int64" for name, dtype in BRANCHES.schema.items() if dtype is int})


def build_cell_type_table(
    reduced_tree: ReducedTree,
    calls: Matrix,
    overlap_counts: FloatArray,
    placements: Mapping[str, CellTypePlacement],
    normalized_calls: Matrix | None,
    replicated_cell_types: Collection[str],
) -> pd.DataFrame:
    """Return one row per cell type: those in the tree first, in tree order, then the others."""
    names, sampled_nodes = calls.cell_types, reduced_tree.sampled_nodes
    off_tree_columns = [column for column, name in enumerate(names) if name not in placements]
    columns = [*reduced_tree.columns[sampled_nodes], *off_tree_columns]
    ordered_placements = [placements[reduced_tree.names[node]] for node in sampled_nodes]
    ordered_placements += [
        CellTypePlacement(np.nan, best_node)
        for best_node in find_best_attachment_nodes(reduced_tree, overlap_counts, len(calls.loci), off_tree_columns)
    ]
    correlation = compute_correlations(overlap_counts, len(calls.loci))
    np.fill_diagonal(correlation, -np.inf)
    call_counts = np.diag(overlap_counts)[columns]
    normalized_counts = concordant_counts = np.full(len(names), np.nan)
    if normalized_calls is not None:
        normalized_values = normalized_calls.select_cell_types(names).values
        normalized_counts, concordant_counts = (
            np.count_nonzero(normalized_values, axis=0),
            np.count_nonzero(normalized_values & calls.values, axis=0),
        )
    return pd.DataFrame(
        {
            "cell_type": [names[column] for column in columns],
            "in_tree": np.arange(len(columns)) < len(sampled_nodes),
            "misplaced": [placement.is_misplaced for placement in ordered_placements],
            "misfit": np.round([placement.misfit for placement in ordered_placements], 3),
            "better_place": [placement.best_node or _MISSING for placement in ordered_placements],
            "swapped_with": [placement.swapped_with or _MISSING for placement in ordered_placements],
            "most_similar": [names[column] for column in correlation[columns].argmax(axis=1)],
            "open_calls": call_counts.astype(int),
            "miss_rate": ((normalized_counts - concordant_counts) / normalized_counts.clip(min=1))[columns].round(4),
            "false_rate": ((call_counts - concordant_counts[columns]) / call_counts.clip(min=1)).round(4),
            "own_rates": [names[column] in replicated_cell_types for column in columns],
        }
    )


def build_tree_test_table(tree_test: TreePermutationTest) -> pd.DataFrame:
    tree_labels = ["given"] + ["shuffled"] * len(tree_test.permuted_lengths)
    return pd.DataFrame({"tree": tree_labels, "length": np.r_[tree_test.length, tree_test.permuted_lengths].round(4)})
