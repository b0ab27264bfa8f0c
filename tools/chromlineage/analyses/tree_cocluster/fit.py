"""Co-cluster means, the two-state model, and their goodness of fit (George et al. §2.4, §3.3)."""

from dataclasses import dataclass

import numpy as np

from chromlineage.core.arrays import BoolArray, FloatArray, IntArray

_TARGET_R2 = 0.8  # the paper's R² at its chosen k
_OPEN_FRACTION_THRESHOLD = 0.5
_MEAN_TOLERANCE = 1e-12  # smaller differences are floating-point error


@dataclass(frozen=True)
class CoclusterFitStatistics:
    sse: float
    r2_total: float
    r2_cell_type: float


@dataclass(frozen=True, eq=False)
class Coclusters:
    """Arrays of shape (groups, clusters), except `cluster_sizes`, the number of cell types per cluster."""

    cluster_sizes: IntArray
    means: FloatArray
    two_state_means: FloatArray
    is_high: BoolArray
    is_open: BoolArray


def fit_coclusters(means: FloatArray, labels: IntArray) -> Coclusters:
    """Fit the co-cluster and two-state means to `means`, shape (groups, cell types), given each cell type's label.

    A co-cluster is open if it is in its group's high state with a positive mean, or if its state's mean exceeds 0.5.
    """
    cluster_sizes = np.bincount(labels)
    cocluster_means = compute_cluster_means(means, labels)
    is_high = _assign_high_state(cocluster_means, cluster_sizes)
    state_weights = [np.where(state_mask, cluster_sizes, 0) for state_mask in (is_high, ~is_high)]
    high_means, low_means = (
        (cocluster_means * weights).sum(axis=1) / np.maximum(weights.sum(axis=1), 1) for weights in state_weights
    )
    two_state_means = np.where(is_high, high_means[:, None], low_means[:, None])
    return Coclusters(
        cluster_sizes,
        cocluster_means,
        two_state_means,
        is_high,
        (is_high & (two_state_means > 0)) | (two_state_means > _OPEN_FRACTION_THRESHOLD),
    )


def compute_cluster_means(means: FloatArray, labels: IntArray) -> FloatArray:
    """Average the columns of `means` within each cluster of `labels`."""
    return np.stack([means[:, labels == cluster].mean(axis=1) for cluster in range(labels.max() + 1)], axis=1)


def measure_fit(
    means: FloatArray, locus_variances: FloatArray, group_sizes: IntArray, fitted: FloatArray
) -> CoclusterFitStatistics:
    """Compute the sum of squared errors and both R² values of `fitted`, shape (groups, cell types).

    `locus_variances` is each group's variance across loci around `means`, summed over the cell types.
    """
    cell_type_variation = ((means - means.mean(axis=1, keepdims=True)) ** 2).sum(axis=1)
    cell_type_variation[np.ptp(means, axis=1) == 0] = 0
    residual_error = ((means - fitted) ** 2).sum(axis=1)
    error_per_locus = locus_variances + residual_error
    return CoclusterFitStatistics(
        sse=float(group_sizes @ error_per_locus),
        r2_total=_compute_mean_r2(error_per_locus, locus_variances + cell_type_variation),
        r2_cell_type=_compute_mean_r2(residual_error, cell_type_variation),
    )


def choose_k(r2_cell_type: dict[int, float]) -> int:
    """Return the smallest k whose cell type R² is undefined or at least `_TARGET_R2`, or else the largest k."""
    sufficient_ks = [k for k, r2 in r2_cell_type.items() if np.isnan(r2) or r2 >= _TARGET_R2 - _MEAN_TOLERANCE]
    return min(sufficient_ks, default=max(r2_cell_type))


def _assign_high_state(cocluster_means: FloatArray, cluster_sizes: IntArray) -> BoolArray:
    """Split each row into two states by weighted least squares, and return the high one. A constant row is all high."""
    order = np.argsort(cocluster_means, axis=1, kind="stable")
    sorted_means, sorted_sizes = np.take_along_axis(cocluster_means, order, axis=1), cluster_sizes[order]
    centered = (sorted_means - (cocluster_means @ cluster_sizes / cluster_sizes.sum())[:, None]) * sorted_sizes
    prefix_sizes, prefix_sums = sorted_sizes.cumsum(axis=1) - sorted_sizes, centered.cumsum(axis=1) - centered
    gains = prefix_sums**2 / np.maximum(prefix_sizes * (cluster_sizes.sum() - prefix_sizes), 1)
    gains[np.diff(sorted_means, axis=1, prepend=sorted_means[:, :1]) < _MEAN_TOLERANCE] = 0
    return cocluster_means >= np.take_along_axis(sorted_means, gains.argmax(axis=1)[:, None], axis=1)


def _compute_mean_r2(residual: FloatArray, total: FloatArray) -> float:
    is_defined = total > 0
    return float(np.clip(1 - residual[is_defined] / total[is_defined], 0, 1).mean()) if is_defined.any() else np.nan
