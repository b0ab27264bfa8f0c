"""Normalization of expression in any units to one log2 value per gene and cell type."""

import numpy as np
import pandas as pd

from chromlineage.analyses.levels.scaling import size_factor
from chromlineage.core.errors import SettingError
from chromlineage.core.expression import ExpressionTable

MIN_EXPRESSED_LEVEL = 2.0  # log2(1 + 3 per million): about one transcript per cell
_MAX_LOG_VALUE = 30  # 2^30 reads of one gene; on a linear scale the maximum of any real table is far above 30
_MAX_LIBRARY_SIZE = 1e6
_LIBRARY_SIZE_PER_GENE = (
    60  # a million divided by the 17,000 genes that a tissue expresses; applies to tables with fewer genes
)
_LOG_BASES = {"log2": 2.0, "ln": np.e, "log10": 10.0}


def resolve_expression_scale(table: ExpressionTable, requested_scale: str) -> str:
    """Validate `requested_scale`. "auto" gives log2 if any value is negative, or all are small and not all integers."""
    values = table.values[~np.isnan(table.values)]
    if requested_scale == "linear" and values.min() < 0:
        raise SettingError("--expression has negative values, so --expression-scale cannot be linear")
    if requested_scale in _LOG_BASES and values.max() > _MAX_LOG_VALUE:
        raise SettingError(
            f"--expression has values up to {values.max():g}, so --expression-scale cannot be {requested_scale}"
        )
    if requested_scale != "auto":
        return requested_scale
    is_log = values.min() < 0 or (values.max() <= _MAX_LOG_VALUE and (values % 1).any())
    return resolve_expression_scale(table, "log2") if is_log else "linear"


def normalize_expression(table: ExpressionTable, scale: str) -> pd.DataFrame:
    """Return genes × cell types: log2(1 + abundance per million), averaged over replicates.

    A gene without a value for some cell type is dropped. Samples are scaled by robust size factors, not by library
    sizes, which globin or immunoglobulin genes may dominate.
    """
    values = table.values.astype(float)
    if scale in _LOG_BASES:
        values = _LOG_BASES[scale] ** values
        values -= np.nanmin(values)  # removes the pseudocount
    abundances = pd.DataFrame(values, pd.Index(table.genes)).groupby(level=0).sum(min_count=1)
    library_size = min(_MAX_LIBRARY_SIZE, _LIBRARY_SIZE_PER_GENE * len(abundances))
    abundances *= library_size / abundances.sum()
    complete_rows = abundances.dropna().to_numpy()
    median_profile = np.median(complete_rows, axis=1)
    size_factors = np.array(
        [
            size_factor(column[median_profile > 0], median_profile[median_profile > 0]) or 1.0
            for column in complete_rows.T
        ]
    )
    log_expression = pd.DataFrame(
        np.log2(1 + abundances.to_numpy() * (np.median(size_factors) / size_factors)), abundances.index
    )
    return log_expression.T.groupby(list(table.cell_types), sort=False).mean().T.dropna()
