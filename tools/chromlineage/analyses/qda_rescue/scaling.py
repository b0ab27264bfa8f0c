"""Normalization and standardization of the signal across cell types, independent of its units."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from chromlineage.core.arrays import BoolArray, FloatArray, IntArray
from chromlineage.core.errors import InputError

PSEUDOCOUNT = 0.05  # as a fraction of the mean signal
_MAX_LOG_SIGNAL = 30  # the square of e^30 does not overflow float32
_ROWS_PER_CHUNK = 1 << 12  # small enough that a chunk's temporary arrays fit in the CPU cache


@dataclass(frozen=True, eq=False)
class LazySignal:
    """Selected rows and columns of a matrix, transformed on access, since a copy for a large study takes gigabytes."""

    values: FloatArray
    rows: IntArray
    columns: IntArray
    transforms: tuple[Callable[[FloatArray], FloatArray], ...] = ()

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, rows: IntArray | slice) -> FloatArray:
        chunk = self.values.take(self.rows[rows], axis=0)
        if not np.array_equal(self.columns, np.arange(chunk.shape[1])):
            chunk = chunk.take(self.columns, axis=1)
        for transform in self.transforms:
            chunk = transform(chunk)
        return chunk

    def add_transform(self, transform: Callable[[FloatArray], FloatArray]) -> LazySignal:
        """Return a view with `transform` appended. The transform may modify its chunk in place."""
        return replace(self, transforms=(*self.transforms, transform))

    def select_rows(self, rows: IntArray | slice) -> LazySignal:
        return replace(self, rows=self.rows[rows])

    def iter_chunks(self) -> Iterator[FloatArray]:
        return (self[start : start + _ROWS_PER_CHUNK] for start in range(0, len(self), _ROWS_PER_CHUNK))

    def compute_column_means(self) -> FloatArray:
        """Return the mean of each column, or zeros if there are no rows."""
        sums = (chunk.sum(axis=0, dtype=np.float64) for chunk in self.iter_chunks())
        return sum(sums, np.zeros(len(self.columns))) / max(len(self), 1)


def prepare_signal(signal: LazySignal, calls: BoolArray, normalization: str, *, log_transform: bool) -> LazySignal:
    """Normalize, optionally log-transform, and standardize each column. QDA is invariant to the standardization."""
    mean_magnitudes = signal.add_transform(np.abs).compute_column_means()
    divisor = (mean_magnitudes.mean() if normalization == "none" else mean_magnitudes).astype(np.float32)
    signal = signal.add_transform(lambda chunk: np.divide(chunk, divisor, out=chunk))
    if normalization in ("quantile", "s3norm"):
        normalized = _normalize_quantiles(signal[:]) if normalization == "quantile" else _apply_s3norm(signal[:], calls)
        signal = LazySignal(normalized, np.arange(len(normalized)), np.arange(normalized.shape[1]))
    return _standardize_columns(_apply_log_transform(signal) if log_transform else signal)


def compute_masked_means(signal: FloatArray, mask: BoolArray) -> FloatArray:
    """Return each column's mean over the elements where `mask` is true, or 0 if there are none."""
    return np.einsum("ij,ij->j", signal, mask, dtype=np.float64) / np.maximum(mask.sum(axis=0), 1)


def _apply_log_transform(signal: LazySignal) -> LazySignal:
    """Log-transform each column. One with negative values gets arcsinh: linear near zero, logarithmic in both tails."""
    signed_columns = np.flatnonzero(np.min([chunk.min(axis=0) for chunk in signal.iter_chunks()], axis=0) < 0)

    def transform_chunk(chunk: FloatArray) -> FloatArray:
        arcsinh_values = np.arcsinh(chunk[:, signed_columns])
        chunk[:, signed_columns] = 0
        np.log(np.add(chunk, PSEUDOCOUNT, out=chunk), out=chunk)
        chunk[:, signed_columns] = arcsinh_values
        return chunk

    return signal.add_transform(transform_chunk)


def _standardize_columns(signal: LazySignal) -> LazySignal:
    mean = signal.compute_column_means().astype(np.float32)
    centered = signal.add_transform(lambda chunk: np.subtract(chunk, mean, out=chunk))
    standard_deviation = np.sqrt(centered.add_transform(np.square).compute_column_means())
    divisor = np.where(standard_deviation > 0, standard_deviation, 1).astype(np.float32)
    return centered.add_transform(lambda chunk: np.divide(chunk, divisor, out=chunk))


def _normalize_quantiles(signal: FloatArray) -> FloatArray:
    """Map each column to the mean distribution of all columns. Tied values get the mean of their quantiles."""
    reference = np.sort(signal, axis=0).mean(axis=1, dtype=np.float64)
    normalized = np.empty_like(signal)
    for column, values in enumerate(signal.T):
        _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
        normalized[:, column] = (np.add.reduceat(reference, np.cumsum(counts) - counts) / counts)[inverse]
    return normalized


def _apply_s3norm(signal: FloatArray, calls: BoolArray) -> FloatArray:
    """Apply a power law per cell type that equalizes the mean log signal of open and of closed loci, after S3norm."""
    if signal.min() < 0:
        raise InputError("--normalize s3norm requires non-negative values in --signal; choose another normalization")
    log_signal = np.log(signal + PSEUDOCOUNT)
    open_mean, closed_mean = compute_masked_means(log_signal, calls), compute_masked_means(log_signal, ~calls)
    has_gap = (open_mean > closed_mean) & calls.any(axis=0) & ~calls.all(axis=0)
    if not has_gap.any():
        return signal
    gap = np.where(has_gap, open_mean - closed_mean, 1)
    exponent = np.where(has_gap, gap[has_gap].mean() / gap, 1)
    shift = np.where(has_gap, open_mean[has_gap].mean() - exponent * open_mean, 0)
    return np.exp(np.minimum(log_signal * exponent + shift, _MAX_LOG_SIGNAL)).astype(np.float32)
