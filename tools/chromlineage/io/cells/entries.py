"""Streaming of the entries of a dense or sparse matrix, in memory or in HDF5."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from chromlineage.core.single_cells import SparseEntries

ENTRIES_PER_CHUNK = 1 << 21


def iter_dense_entries(matrix: Any) -> Iterator[SparseEntries]:
    """Yield the nonzero entries of a dense matrix of shape (cell_count, feature_count), in chunks."""
    cell_count, feature_count = matrix.shape
    # HDF5 decompresses whole tiles (its `chunks`), so each chunk is aligned to them.
    tile_height, tile_width = getattr(matrix, "chunks", None) or (1, feature_count)
    width = min(feature_count, tile_width * max(ENTRIES_PER_CHUNK // (tile_height * tile_width), 1))
    height = tile_height * max(ENTRIES_PER_CHUNK // (tile_height * width), 1)
    for row_offset in range(0, cell_count, height):
        for column_offset in range(0, feature_count, width):
            chunk = np.asarray(matrix[row_offset : row_offset + height, column_offset : column_offset + width])
            cell, feature = np.divmod(np.flatnonzero(chunk != 0), chunk.shape[1])
            yield SparseEntries(cell + row_offset, feature + column_offset, chunk[cell, feature])


def iter_sparse_entries(values: Any, indices: Any, indptr: Any, *, is_csr: bool) -> Iterator[SparseEntries]:
    """Yield the entries of a cells × features matrix in CSR format, or else in CSC format, in chunks."""
    indptr = np.asarray(indptr[:], dtype=np.int64)
    if indptr[0] or (np.diff(indptr) < 0).any() or indptr[-1] > min(len(values), len(indices)):
        raise ValueError("the indptr array of the sparse matrix is invalid")
    for start in range(0, indptr[-1], ENTRIES_PER_CHUNK):
        stop = min(start + ENTRIES_PER_CHUNK, indptr[-1])
        major_start, major_stop = np.searchsorted(indptr, start, "right") - 1, np.searchsorted(indptr, stop)
        major = np.arange(major_start, major_stop).repeat(
            np.diff(indptr[major_start : major_stop + 1].clip(start, stop))
        )
        minor = indices[start:stop].astype(np.int64)
        cell, feature = (major, minor) if is_csr else (minor, major)
        yield SparseEntries(cell, feature, values[start:stop])
