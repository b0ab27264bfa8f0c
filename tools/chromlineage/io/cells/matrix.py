"""Streaming of a single-cell peak count matrix from any supported format."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pandas as pd
import pyarrow as pa

from chromlineage.core.arrays import IntArray
from chromlineage.core.errors import InputError, SettingError, format_name_list
from chromlineage.core.loci import Loci
from chromlineage.core.single_cells import AxisAnnotation, SparseEntries
from chromlineage.io.cells.entries import iter_dense_entries, iter_sparse_entries
from chromlineage.io.cells.features import select_peak_features
from chromlineage.io.cells.matrix_market import read_matrix_market
from chromlineage.io.cells.stored_matrix import RAW_LAYER, StoredMatrix, require_layer
from chromlineage.io.hdf5_support import require_hdf5_libraries
from chromlineage.io.parsing.file_types import report_wrong_file_type
from chromlineage.io.parsing.table import describe_source
from chromlineage.io.parsing.text import GZIP_MAGIC, PathLike, open_bytes, reject_pipe

MAX_COUNT = 1 << 24  # every larger float32 is an integer, so it cannot be validated as a count
_HDF5_MAGIC, _MATRIX_MARKET_MAGIC = b"\x89HDF", b"%%Ma"
_SUPPORTED_FORMATS = "AnnData's .h5ad, or 10x's .h5 or matrix directory"


class AnnDataLike(Protocol):
    obs: Any
    var: Any
    X: Any
    layers: Any
    raw: Any


CellsSource = PathLike | AnnDataLike


@dataclass(frozen=True, eq=False)
class CellMatrix:
    """A cells × peaks count matrix. The feature indices of `entries` are rows of `loci`."""

    cells: AxisAnnotation
    loci: Loci
    entries: Iterator[SparseEntries]


@contextmanager
def open_cell_matrix(source: CellsSource, layer: str | None) -> Iterator[CellMatrix]:
    """Open a matrix file or an AnnData. Errors while reading are re-raised as an `InputError` that names `source`."""
    source_label = describe_source(source, "AnnData")
    try:
        with ExitStack() as exit_stack:
            is_path = isinstance(source, str | os.PathLike)
            stored_matrix = (
                _open_matrix_file(Path(source_label), layer, exit_stack)
                if is_path
                else _wrap_anndata(source, layer, source_label)
            )
            if stored_matrix.shape != (len(stored_matrix.cells), len(stored_matrix.features)):
                raise ValueError("the matrix shape does not match the numbers of cells and features")
            peak_indices, loci = select_peak_features(stored_matrix.features)
            yield CellMatrix(stored_matrix.cells, loci, _iter_peak_counts(stored_matrix, peak_indices, layer))
    except InputError, SettingError:
        raise
    except (OSError, LookupError, TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"is truncated or damaged ({error})", source_label) from error


def convert_frame_to_annotation(frame: pd.DataFrame, source: str) -> AxisAnnotation:
    columns = {str(name): partial(pd.Categorical, column) for name, column in frame.items()}
    return AxisAnnotation(source, pa.array(list(map(str, frame.index)), pa.large_string()), columns)


def _open_matrix_file(path: Path, layer: str | None, exit_stack: ExitStack) -> StoredMatrix:
    if path.is_dir() or _read_magic(path) == _MATRIX_MARKET_MAGIC:
        require_layer(layer, (), True, str(path))
        return read_matrix_market(path)
    with path.open("rb") as file:
        if file.read(2) == GZIP_MAGIC:
            raise InputError("is a gzipped HDF5 file; decompress it with gunzip first", path)
    require_hdf5_libraries(("h5py", "hdf5plugin"), path)
    import h5py

    from chromlineage.io.cells.hdf5 import read_hdf5

    return read_hdf5(exit_stack.enter_context(h5py.File(path, "r")), layer, str(path))


@report_wrong_file_type(f"a matrix of single cells ({_SUPPORTED_FORMATS})")
def _read_magic(path: Path) -> bytes:
    reject_pipe(path)
    with open_bytes(path) as stream:
        if (magic := stream.read(4)) not in (_HDF5_MAGIC, _MATRIX_MARKET_MAGIC):
            raise InputError(f"is not a matrix of single cells ({_SUPPORTED_FORMATS})", path)
    return magic


def _wrap_anndata(adata: Any, layer: str | None, source: str) -> StoredMatrix:
    if not all(hasattr(adata, attribute) for attribute in ("obs", "var", "layers", "raw")):
        raise SettingError(f"cells must be a path or an AnnData object, not a {type(adata).__name__}")
    layers = [*([] if adata.raw is None else [RAW_LAYER]), *filter(None, adata.layers)]
    require_layer(layer, layers, layer is None and adata.X is not None, source)
    container = adata.raw if layer == RAW_LAYER and RAW_LAYER not in adata.layers else adata
    matrix = container.X if layer is None or container is not adata else adata.layers[layer]
    if hasattr(matrix, "group"):  # a sparse matrix that is backed by its file
        from chromlineage.io.cells.hdf5 import iter_hdf5_entries

        entries = iter_hdf5_entries(matrix.group)
    elif hasattr(matrix, "indptr"):
        entries = iter_sparse_entries(matrix.data, matrix.indices, matrix.indptr, is_csr=matrix.format == "csr")
    else:
        entries = iter_dense_entries(matrix)
    cells, features = convert_frame_to_annotation(adata.obs, source), convert_frame_to_annotation(container.var, source)
    return StoredMatrix(cells, features, matrix.shape, entries, layers)


def _iter_peak_counts(
    stored_matrix: StoredMatrix, peak_indices: IntArray, layer: str | None
) -> Iterator[SparseEntries]:
    cell_count, feature_count = stored_matrix.shape
    locus_indices = np.full(feature_count, -1)
    locus_indices[peak_indices] = np.arange(len(peak_indices))
    for cell, feature, value in stored_matrix.entries:
        if len(cell) and not (
            min(cell.min(), feature.min()) >= 0 and cell.max() < cell_count and feature.max() < feature_count
        ):
            raise ValueError("an entry's row or column index is out of bounds")
        if len(peak_indices) < feature_count:
            is_peak = locus_indices[feature] >= 0
            cell, feature, value = cell[is_peak], locus_indices[feature[is_peak]], value[is_peak]
        with np.errstate(invalid="ignore"):
            count = value.astype(np.uint32)
        if (is_invalid := (count != value) | (count > MAX_COUNT)).any():
            other_layers = [name for name in stored_matrix.layers if name != layer]
            advice = (
                f"set --layer to the one that has them, among {format_name_list(other_layers)}"
                if other_layers
                else "provide those"
            )
            cause = f"contains values that are not counts, such as {value[is_invalid][0]:g}"
            raise InputError(
                f"{cause}; pseudobulk aggregation requires raw counts, so {advice}", stored_matrix.cells.source
            )
        yield SparseEntries(cell, feature, count)
