"""The agreement of accessibility with expression, across cell types and on each branch."""

from collections.abc import Sequence
from itertools import permutations
from math import factorial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from chromlineage.analyses.enrichment.group_matrix import compute_ratio, round_statistic
from chromlineage.analyses.expression.contrasts import BranchGroups
from chromlineage.analyses.expression.spec import AGREEMENT
from chromlineage.core.arrays import BoolArray, FloatArray
from chromlineage.core.memberships import Memberships

MAX_LABEL_TEST_P = 0.01
_MAX_PERMUTATIONS = 5_040  # 7!, so the test is exact for up to seven cell types


class LabelTestResult(NamedTuple):
    """`correlations` is cell types × cell types: the accessibility (rows) against the expression (columns)."""

    correlations: FloatArray
    p: float
    is_significant: bool


def run_label_permutation_test(
    is_near: Any, calls: BoolArray, log_expression: FloatArray, rng: np.random.Generator
) -> LabelTestResult:
    """Test whether expression correlates with the same cell type's accessibility more than under permuted labels.

    Whole columns are permuted, so the null keeps the correlation among related cell types and among genes.
    `is_near` is sparse, loci × genes; `calls` is loci × cell types; `log_expression` is genes × cell types.
    """
    gene_activity = np.log1p(np.array([column.astype(np.float32) @ is_near for column in calls.T], dtype=float).T)
    correlations = np.nan_to_num(
        _correlate_columns(*(x - x.mean(axis=1, keepdims=True) for x in (gene_activity, log_expression)))
    )
    identity = np.arange(cell_type_count := len(correlations))
    if factorial(cell_type_count) <= _MAX_PERMUTATIONS:
        label_orders = np.array(list(permutations(identity)))
    else:
        label_orders = np.r_[[identity], rng.permuted(np.tile(identity, (_MAX_PERMUTATIONS - 1, 1)), axis=1)]
    statistics = correlations[identity, label_orders].sum(axis=1).round(9)
    exceedance_count = int(np.sum(statistics >= statistics[0]))
    # Fewer than five cell types have too few permutations to reach MAX_LABEL_TEST_P, so the identity must rank first.
    return LabelTestResult(
        correlations, exceedance_count / len(statistics), exceedance_count <= max(MAX_LABEL_TEST_P * len(statistics), 1)
    )


def tabulate_cell_type_agreement(
    label_test: LabelTestResult, cell_types: Sequence[str], sample_cell_types: Sequence[str]
) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "cell_type": cell_types,
            "samples": [sample_cell_types.count(name) for name in cell_types],
            "correlation": round_statistic(label_test.correlations.diagonal()),
            "best_match": [cell_types[row] for row in label_test.correlations.argmax(axis=0)],
        }
    )


def tabulate_branch_agreement(
    branches: Sequence[BranchGroups], groups: Memberships, is_near: Any, log_expression: pd.DataFrame
) -> pd.DataFrame:
    """Per branch, correlate each gene's net gains of loci with its log2 fold change, and compare their signs."""
    rows = []
    for branch in branches:
        gains, losses = (
            is_near[groups.rows.get(name, [])].sum(axis=0) for name in (branch.gained_group, branch.lost_group)
        )
        net_gains, log2_fold_change = (
            gains - losses,
            (log_expression[branch.child] - log_expression[branch.parent]).to_numpy(),
        )
        correlation = _correlate_columns(net_gains[:, None].astype(float), log2_fold_change[:, None]).item()
        products = (net_gains * log2_fold_change)[np.abs(log2_fold_change) >= 1]
        same_direction_fraction = float(compute_ratio(np.sum(products > 0), int(np.count_nonzero(products))))
        rows.append(
            (
                branch.parent,
                branch.child,
                round(correlation, 4),
                np.count_nonzero(products),
                round(same_direction_fraction, 4),
            )
        )
    return pd.DataFrame(rows, columns=AGREEMENT.column_names)


def _correlate_columns(x: FloatArray, y: FloatArray) -> FloatArray:
    x, y = x - x.mean(axis=0), y - y.mean(axis=0)
    return compute_ratio(x.T @ y, np.outer(np.linalg.norm(x, axis=0), np.linalg.norm(y, axis=0)))
