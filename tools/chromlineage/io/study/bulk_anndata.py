"""An AnnData of samples × loci as a table of counts or signal, and its `obs` as the sample sheet."""

from typing import Any, TypeIs

import numpy as np
import pandas as pd

from chromlineage.core.errors import InputError
from chromlineage.core.matrix import Matrix
from chromlineage.core.names import normalize_name
from chromlineage.io.cells.features import select_peak_features
from chromlineage.io.cells.matrix import AnnDataLike, convert_frame_to_annotation
from chromlineage.io.parsing.fields import clean_name
from chromlineage.io.study.samples import SHEET_COLUMN_ALIASES
from chromlineage.io.tables.matrix import validate_cell_type_names


def is_anndata(source: object) -> TypeIs[AnnDataLike]:
    return not isinstance(source, pd.DataFrame) and hasattr(source, "obs") and hasattr(source, "var")


def get_anndata_sheet(*tables: object) -> pd.DataFrame | None:
    """Return the `obs` of the first AnnData among `tables` that has a cell type column, with its names as `sample`."""
    for obs in (table.obs for table in tables if is_anndata(table)):
        keys = obs.columns.map(str).map(normalize_name)
        if keys.isin(SHEET_COLUMN_ALIASES["cell_type"]).any():
            return obs.loc[:, ~keys.isin(SHEET_COLUMN_ALIASES["sample"])].assign(sample=obs.index)
    return None


def read_anndata_matrix(adata: AnnDataLike, source_name: str) -> Matrix:
    """Return `X` as loci × samples."""
    names = tuple(clean_name(str(name)) for name in adata.obs.index)
    validate_cell_type_names(names, source_name)
    if adata.X is None:
        raise InputError("has no matrix in `X`; assign the layer that holds the values to `X`", source_name)
    feature_indices, loci = select_peak_features(convert_frame_to_annotation(adata.var, source_name))
    values: Any = adata.X[:][:, feature_indices]
    dense = values.toarray() if hasattr(values, "toarray") else values
    return Matrix(loci, names, np.ascontiguousarray(dense.T, np.float32))
