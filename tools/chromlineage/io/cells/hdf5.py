"""Readers of AnnData's .h5ad and 10x's .h5 files, which stream the matrix with h5py."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import h5py
import hdf5plugin  # noqa: F401 (it registers the Blosc filter, with which SnapATAC2 compresses its files)
import numpy as np
import pandas as pd
import pyarrow as pa

from chromlineage.core.arrays import Array
from chromlineage.core.errors import InputError
from chromlineage.core.single_cells import AxisAnnotation, SparseEntries
from chromlineage.io.cells.entries import iter_dense_entries, iter_sparse_entries
from chromlineage.io.cells.stored_matrix import RAW_LAYER, StoredMatrix, require_layer
from chromlineage.io.parsing.file_types import log_format


def read_hdf5(file: h5py.File, layer: str | None, source: str) -> StoredMatrix:
    _reject_external_data(file, source)
    if "mod" in file:
        raise InputError("is a MuData file; save only its peak modality: mdata['atac'].write('atac.h5ad')", source)
    if "obs" in file:
        log_format(source, "AnnData")
        return _read_anndata(file, layer, source)
    if "matrix/features" in file:
        log_format(source, "10x HDF5")
        require_layer(layer, (), True, source)
        return _read_10x_matrix(file["matrix"], source)
    raise InputError("is an HDF5 file, but neither AnnData's .h5ad nor a 10x matrix of peaks", source)


def iter_hdf5_entries(matrix: Any) -> Iterator[SparseEntries]:
    """Stream the entries of a dense or sparse matrix in AnnData's on-disk encoding."""
    if isinstance(matrix, h5py.Dataset):
        return iter_dense_entries(matrix)
    is_csr = {"csr_matrix": True, "csc_matrix": False}[_read_attribute(matrix, "encoding-type")]
    return iter_sparse_entries(matrix["data"], matrix["indices"], matrix["indptr"], is_csr=is_csr)


def _read_anndata(file: h5py.File, layer: str | None, source: str) -> StoredMatrix:
    if isinstance(file["obs"], h5py.Dataset):
        raise InputError("was written by anndata 0.6 or older; read and save it again with a newer version", source)
    path_by_layer = {RAW_LAYER: "raw/X"} if "raw/X" in file else {}
    path_by_layer |= {name: f"layers/{name}" for name in file.get("layers", ())}
    require_layer(layer, path_by_layer, "X" in file, source)
    path = "X" if layer is None else path_by_layer[layer]
    matrix = file[path]
    features = _read_annotation(file["raw/var" if path == "raw/X" else "var"], source)
    shape = matrix.shape if isinstance(matrix, h5py.Dataset) else tuple(matrix.attrs["shape"])
    return StoredMatrix(
        _read_annotation(file["obs"], source), features, shape, iter_hdf5_entries(matrix), list(path_by_layer)
    )


def _read_10x_matrix(matrix: h5py.Group, source: str) -> StoredMatrix:
    features = AxisAnnotation(
        source,
        _read_names(matrix["features/id"]),
        {"feature_type": partial(_read_column, matrix["features/feature_type"])},
    )
    entries = iter_sparse_entries(matrix["data"], matrix["indices"], matrix["indptr"], is_csr=True)
    return StoredMatrix(
        AxisAnnotation(source, _read_names(matrix["barcodes"]), {}), features, (*matrix["shape"][:][::-1],), entries
    )


def _read_annotation(group: h5py.Group, source: str) -> AxisAnnotation:
    column_names = [_decode_text(name) for name in np.atleast_1d(group.attrs["column-order"])]
    columns = {name: partial(_read_column, group[name]) for name in column_names}
    return AxisAnnotation(source, _read_names(group[_read_attribute(group, "_index")]), columns)


def _read_names(node: Any) -> pa.Array:
    return pa.array(np.asarray(_read_column(node)), from_pandas=True).cast(pa.large_string()).fill_null("")


def _read_column(node: Any) -> pd.Categorical | Array:
    if isinstance(node, h5py.Group) and "mask" in node:
        return np.where(node["mask"][:], None, _read_column(node["values"]))  # type: ignore[call-overload]
    if isinstance(node, h5py.Group):
        return pd.Categorical.from_codes(node["codes"][:], pd.Index(_read_column(node["categories"])))
    if "categories" in node.attrs:  # before anndata 0.8
        return pd.Categorical.from_codes(node[:], pd.Index(_read_column(node.file[node.attrs["categories"]])))
    return node.asstr("utf-8")[:] if h5py.check_string_dtype(node.dtype) else node[:]


def _read_attribute(node: Any, name: str) -> str:
    return _decode_text(node.attrs[name])


def _decode_text(value: object) -> str:
    return value.decode() if isinstance(value, bytes) else str(value)


def _reject_external_data(file: h5py.File, source: str) -> None:
    """Reject external links and storage, and virtual datasets: on a shared server they may read other users' files."""

    def is_external(name: str, link: object) -> bool | None:
        node = file[name] if isinstance(link, h5py.HardLink) else None
        has_external_storage = isinstance(node, h5py.Dataset) and (node.external or node.is_virtual)
        return True if has_external_storage or isinstance(link, h5py.ExternalLink) else None

    if file.visititems_links(is_external):
        raise InputError("references data in other files; save it as one self-contained HDF5 file", source)
