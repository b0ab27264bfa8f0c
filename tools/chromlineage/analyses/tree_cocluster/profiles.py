"""Sufficient statistics for co-clustering: the mean call, or mean rank score, per locus group and cell type."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from chromlineage.core.arrays import Array, BoolArray, FloatArray, IntArray
from chromlineage.core.grouping import is_specific
from chromlineage.core.lineage import NO_COLUMN, Lineage
from chromlineage.core.matrix import Matrix
from chromlineage.core.memberships import Groups
from chromlineage.core.names import sort_naturally
from chromlineage.core.normalized_calls import MAX_RANK_SCORE, NormalizedCalls


@dataclass(frozen=True, eq=False)
class GroupProfiles:
    """The means of the fitted values (calls or rank scores) per locus group and cell type.

    `means` has shape (groups, cell_types), where `cell_types` are the sampled nodes in the lineage's order.
    `off_tree_means` is the same for the cell types that are not in the tree. `variances` is the variance across each
    group's loci, summed over `cell_types`. `open_fractions` are the mean calls, with the off-tree cell types last.
    """

    lineage: Lineage
    sampled: BoolArray
    groups: tuple[str, ...]
    group_sizes: IntArray
    cell_types: tuple[str, ...]
    means: FloatArray
    off_tree_cell_types: tuple[str, ...]
    off_tree_means: FloatArray
    variances: FloatArray
    open_fractions: FloatArray

    @classmethod
    def from_calls(
        cls, calls: Matrix, grouping: Groups, lineage: Lineage, normalized_calls: NormalizedCalls | None = None
    ) -> Self:
        """Compute the profiles without the cell-type-specific groups, as in the paper: each makes a cell type distinct.

        With `normalized_calls`, the rank scores are fitted. Loci whose rank scores are all zero are excluded too,
        because the number of them detected depends on sequencing depth.
        """
        members = grouping.members()
        members = {name: rows for name, rows in members.items() if not is_specific(name)} or members
        columns = lineage.map_nodes_to_columns(calls.cell_types)
        on_tree_columns = columns[columns != NO_COLUMN]
        off_tree_cell_types = sort_naturally(set(calls.cell_types) - set(lineage.names))
        off_tree_columns = [calls.cell_types.index(name) for name in off_tree_cell_types]
        if normalized_calls is None:
            means, variances = _compute_moments(calls.values, members, max_value=1)
            open_fractions = means
        else:
            members = _select_strong_loci(members, normalized_calls.rank_scores.max(axis=1) > 0)
            means, variances = _compute_moments(normalized_calls.rank_scores, members, MAX_RANK_SCORE)
            open_fractions, _ = _compute_moments(normalized_calls.calls, members, max_value=1)
        return cls(
            lineage=lineage,
            sampled=columns != NO_COLUMN,
            groups=tuple(members),
            group_sizes=np.array([len(rows) for rows in members.values()]),
            cell_types=tuple(calls.cell_types[column] for column in on_tree_columns),
            means=means[:, on_tree_columns],
            off_tree_cell_types=off_tree_cell_types,
            off_tree_means=means[:, off_tree_columns],
            variances=variances[:, on_tree_columns].sum(axis=1),
            open_fractions=open_fractions[:, [*on_tree_columns, *off_tree_columns]],
        )

    @cached_property
    def vectors(self) -> FloatArray:
        return compute_cell_type_vectors(self.means, self.group_sizes)


def compute_cell_type_vectors(means: FloatArray, group_sizes: IntArray) -> FloatArray:
    """Return a vector per cell type whose k-means cost equals the co-clustering error minus a constant."""
    return means.T * np.sqrt(group_sizes)


def _select_strong_loci(members: dict[str, IntArray], is_strong: BoolArray) -> dict[str, IntArray]:
    """Subset each group to its strong loci. A group with none keeps all its loci, which do not affect the clusters."""
    return {name: rows[is_strong[rows]] if is_strong[rows].any() else rows for name, rows in members.items()}


def _compute_moments(values: Array, members: dict[str, IntArray], max_value: int) -> tuple[FloatArray, FloatArray]:
    """Return the mean and variance of `values / max_value`, each of shape (groups, columns). `values` are integers."""
    means, mean_squares = np.empty((2, len(members), values.shape[1]))
    for group, rows in enumerate(members.values()):
        group_values = values[rows]
        means[group] = group_values.sum(axis=0, dtype=np.int64) / (len(rows) * max_value)
        if max_value > 1:
            mean_squares[group] = np.square(group_values, dtype=np.uint16).sum(axis=0, dtype=np.int64) / (
                len(rows) * max_value**2
            )
    return means, ((mean_squares if max_value > 1 else means) - means**2).clip(min=0)
