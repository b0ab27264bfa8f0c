"""Each group's contrast of open and closed cell types, and the concordance of gene expression with it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from chromlineage.analyses.enrichment.group_matrix import compute_ratio
from chromlineage.analyses.summarize.group_names import binarize_open_fractions
from chromlineage.core.arrays import BoolArray, FloatArray, IntArray
from chromlineage.core.matrix import Matrix
from chromlineage.core.memberships import Memberships
from chromlineage.core.reduced_tree import ReducedTree

# A gene is concordant with a group (`follows` in the tables) if its expression is at least twofold higher where the
# group is open, and the group's open fraction explains at least a quarter of its variance.
MIN_LOG2_FOLD_CHANGE, MIN_CORRELATION = 1.0, 0.5


class BranchGroups(NamedTuple):
    """A branch and its groups as `branches` names them: the loci more open in the child, and those in the parent."""

    parent: str
    child: str
    gained_group: str
    lost_group: str


class ExpressionConcordance(NamedTuple):
    """Per gene: the mean log2 expression where the group is open, its excess over where closed, and Pearson's r."""

    open_mean: FloatArray
    log2_fold_change: FloatArray
    correlation: FloatArray

    @property
    def is_concordant(self) -> BoolArray:
        return (self.log2_fold_change >= MIN_LOG2_FOLD_CHANGE) & (self.correlation >= MIN_CORRELATION)

    @property
    def score(self) -> FloatArray:
        """The log2 fold change times the absolute correlation; 0 where either is NaN."""
        return np.nan_to_num(self.log2_fold_change * np.abs(self.correlation)).round(9)


@dataclass(frozen=True, eq=False)
class ExpressionContrast:
    """A group's open fraction and open state in the given `columns` of the expression matrix."""

    columns: IntArray
    open_fractions: FloatArray
    is_open: BoolArray

    @property
    def has_open_and_closed(self) -> bool:
        return bool(self.is_open.any() and not self.is_open.all())

    def compute_concordance(self, log_expression: FloatArray) -> ExpressionConcordance:
        values = log_expression[:, self.columns]
        open_mean, closed_mean = (
            compute_ratio(values @ mask, int(mask.sum())) for mask in (self.is_open, ~self.is_open)
        )
        values -= values.mean(axis=1, keepdims=True)
        centered_fractions = (self.open_fractions - self.open_fractions.mean()) * self.has_open_and_closed
        return ExpressionConcordance(
            open_mean,
            open_mean - closed_mean,
            compute_ratio(
                values @ centered_fractions,
                np.sqrt(np.einsum("ij,ij->i", values, values) * (centered_fractions @ centered_fractions)),
            ),
        )


def iter_measured_branches(reduced_tree: ReducedTree, cell_types: Sequence[str]) -> Iterator[BranchGroups]:
    """Yield the branches whose parent and child are both in `cell_types`."""
    for node in range(1, len(reduced_tree)):
        parent, child = reduced_tree.names[reduced_tree.parents[node]], reduced_tree.names[node]
        if parent in cell_types and child in cell_types:
            is_undirected = node == reduced_tree.root_sibling
            group_names = (
                (f"differs:{child}", f"differs:{parent}") if is_undirected else (f"gained:{child}", f"lost:{child}")
            )
            yield BranchGroups(parent, child, *group_names)


def build_group_contrasts(
    groups: Memberships, calls: Matrix, cell_types: Sequence[str], branches: Sequence[BranchGroups]
) -> dict[str, ExpressionContrast]:
    """Contrast child and parent for a group of changes on one of `branches`, and all `cell_types` for any other."""
    open_fractions, measured_columns = (
        groups.compute_means(calls.values),
        [calls.cell_types.index(name) for name in cell_types],
    )
    profiles = zip(
        groups.names,
        open_fractions[:, measured_columns],
        binarize_open_fractions(open_fractions)[:, measured_columns],
        strict=True,
    )
    contrasts = {
        name: ExpressionContrast(np.arange(len(measured_columns)), fractions, is_open)
        for name, fractions, is_open in profiles
    }
    for branch in branches:
        end_columns = np.array([cell_types.index(branch.parent), cell_types.index(branch.child)])
        for name, is_open in (
            (branch.gained_group, np.array([False, True])),
            (branch.lost_group, np.array([True, False])),
        ):
            if name in contrasts:
                contrasts[name] = ExpressionContrast(end_columns, is_open.astype(float), is_open)
    return contrasts
