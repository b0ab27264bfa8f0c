"""Pairwise similarity and distance between the calls of cell types."""

import numpy as np

from chromlineage.core.arrays import BoolArray, FloatArray

_ELEMENTS_PER_CHUNK = 1 << 23
_RIDGE = 0.01
_MIN_SCALE = 0.02
_NOISE_FLOOR = 8.0  # in standard errors; keeps sampling noise from being scaled up in a small or unstructured study


def count_shared_open_loci(calls: BoolArray) -> FloatArray:
    """Count the loci that are open in both columns, for each pair. Exact, and so independent of row order."""
    chunk_size = _ELEMENTS_PER_CHUNK // calls.shape[1]
    cooccurrences = np.zeros((calls.shape[1], calls.shape[1]))
    for start in range(0, len(calls), chunk_size):
        chunk = calls[start : start + chunk_size].astype(np.float32)
        cooccurrences += chunk.T @ chunk
    return cooccurrences


def compute_correlations(cooccurrences: FloatArray, locus_count: int) -> FloatArray:
    """Return the Pearson correlation matrix of the calls; 0 for a pair with a constant column."""
    open_counts = np.diag(cooccurrences)
    scale = np.sqrt(open_counts * (locus_count - open_counts)).clip(min=1)
    correlation: FloatArray = (cooccurrences * locus_count - np.outer(open_counts, open_counts)) / np.outer(
        scale, scale
    )
    np.fill_diagonal(correlation, 1)
    return correlation


def compute_partial_correlations(correlation: FloatArray) -> FloatArray:
    """Return the correlation of each pair of columns given all others, from the ridge-regularized precision matrix."""
    precision = np.linalg.inv(correlation + _RIDGE * np.eye(len(correlation)))
    scale = np.sqrt(np.diag(precision))
    partial: FloatArray = np.eye(len(precision)) - precision / np.outer(scale, scale)
    return partial


def compute_cell_type_distances(cooccurrences: FloatArray, locus_count: int) -> FloatArray:
    """Return standardized distances between cell types. Only differences between distances are meaningful.

    The negative log of `cooccurrences` is additive along a lineage. A sample's false negative peaks add a constant to
    all its distances, which centering removes. The partial correlation term identifies direct neighbors.
    """
    cell_type_count = len(cooccurrences)
    if cell_type_count < 4:
        norms = np.sqrt(np.diag(cooccurrences) + 1)
        log_cosine_distances: FloatArray = np.log(np.outer(norms, norms) / (cooccurrences + 1))
        return log_cosine_distances
    overlap_distances = _center_distances(-np.log(cooccurrences + 1))
    standard_error = np.sqrt(np.median(1 / (cooccurrences + 1)))
    overlap_scale = np.max(
        [
            np.sqrt((overlap_distances**2).sum() / (cell_type_count * (cell_type_count - 3))),
            _NOISE_FLOOR * standard_error / 3,
            _MIN_SCALE,
        ]
    )
    partial = compute_partial_correlations(compute_correlations(cooccurrences, locus_count))
    partial_scale = np.max([np.median(partial.max(axis=1)), _NOISE_FLOOR / np.sqrt(locus_count), 5 * _MIN_SCALE])
    distances: FloatArray = overlap_distances / (3 * overlap_scale) - partial / partial_scale
    return distances


def _center_distances(distances: FloatArray) -> FloatArray:
    """U-center `distances`: subtract an additive effect of each endpoint, so that every row sums to zero."""
    cell_type_count = len(distances)
    row_sums = distances.sum(axis=1) - np.diag(distances)
    row_effects = (row_sums - row_sums.sum() / (2 * (cell_type_count - 1))) / (cell_type_count - 2)
    centered: FloatArray = distances - row_effects - row_effects[:, None]
    np.fill_diagonal(centered, 0)
    return centered
