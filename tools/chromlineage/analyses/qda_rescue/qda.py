"""Quadratic discriminant analysis (QDA) in which each class is restricted to its eligible loci."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chromlineage.analyses.qda_rescue.scaling import LazySignal
from chromlineage.core.arrays import FloatArray, IntArray
from chromlineage.core.threads import parallel_map

POOLED_LOCI_PER_COLUMN = 3  # the weight of the pooled covariance in a shrunken one
_MIN_EIGENVALUE = 1e-10  # a covariance with an eigenvalue at or below this counts as singular
_RIDGE = 1e-6
_CLASSES_PER_BATCH = 16


@dataclass(frozen=True, eq=False)
class QdaClass:
    """A class's training rows, the rows that may be assigned to it, and the log prior of the latter."""

    training_rows: IntArray
    eligible_rows: IntArray | slice
    log_prior: FloatArray | float


def classify_loci(signal: LazySignal, classes: Sequence[QdaClass], *, shrink: bool) -> tuple[IntArray, FloatArray]:
    """Return each row's most probable class and its posterior; -1 and NaN for a row that is eligible for no class.

    With `shrink`, every covariance is shrunk towards the pooled covariance. Otherwise only singular ones are.
    """
    scatter = sum(_compute_mean_and_scatter(signal.select_rows(qda_class.training_rows))[1] for qda_class in classes)
    pooled_covariance = scatter / max(sum(len(qda_class.training_rows) for qda_class in classes), 1) + _RIDGE * np.eye(
        len(signal.columns)
    )

    def compute_scores(code: int) -> FloatArray:
        qda_class = classes[code]
        return (
            _compute_log_density(
                signal.select_rows(qda_class.eligible_rows),
                *_fit_gaussian(signal.select_rows(qda_class.training_rows), pooled_covariance, shrink),
            )
            + qda_class.log_prior
        )

    best_codes = np.full(len(signal), -1, dtype=np.int32)
    max_scores, log_normalizers = np.full((2, len(signal)), -np.inf)
    usable_codes = [
        code
        for code, qda_class in enumerate(classes)
        if len(qda_class.training_rows) and len(best_codes[qda_class.eligible_rows])
    ]
    for start in range(0, len(usable_codes), _CLASSES_PER_BATCH):
        batch = usable_codes[start : start + _CLASSES_PER_BATCH]
        for code, score in zip(batch, parallel_map(compute_scores, batch), strict=True):
            rows = classes[code].eligible_rows
            best_codes[rows] = np.where(score > max_scores[rows], code, best_codes[rows])
            max_scores[rows] = np.maximum(max_scores[rows], score)
            log_normalizers[rows] = np.logaddexp(log_normalizers[rows], score)
    with np.errstate(invalid="ignore"):
        return best_codes, np.exp(max_scores - log_normalizers)


def _compute_mean_and_scatter(members: LazySignal) -> tuple[FloatArray, FloatArray]:
    """Return the mean and the scatter matrix. The one-pass formula is accurate enough for standardized signal."""
    column_sums, cross_products = np.zeros(len(members.columns)), np.zeros((len(members.columns),) * 2)
    for chunk in members.iter_chunks():
        float64_chunk = chunk.astype(np.float64)
        column_sums += float64_chunk.sum(axis=0)
        cross_products += float64_chunk.T @ float64_chunk
    mean = column_sums / max(len(members), 1)
    return mean, cross_products - np.outer(column_sums, mean)


def _fit_gaussian(members: LazySignal, pooled_covariance: FloatArray, shrink: bool) -> tuple[FloatArray, FloatArray]:
    mean, scatter = _compute_mean_and_scatter(members)
    degrees_of_freedom = len(members) - 1
    if (
        not shrink
        and degrees_of_freedom >= len(mean)
        and np.linalg.eigvalsh(scatter / degrees_of_freedom)[0] > _MIN_EIGENVALUE
    ):
        return mean, scatter / degrees_of_freedom
    pooled_weight = POOLED_LOCI_PER_COLUMN * len(mean)
    return mean, (scatter + pooled_weight * pooled_covariance) / (degrees_of_freedom + pooled_weight)


def _compute_log_density(signal: LazySignal, mean: FloatArray, covariance: FloatArray) -> FloatArray:
    """Return each row's Gaussian log density, up to a constant that is the same for all classes."""
    cholesky_factor = np.linalg.cholesky(covariance)
    whitening = np.linalg.inv(cholesky_factor).T
    whitened_chunks = ((chunk - mean) @ whitening for chunk in signal.iter_chunks())
    squared_distances = np.concatenate([np.einsum("ij,ij->i", whitened, whitened) for whitened in whitened_chunks])
    return -0.5 * squared_distances - np.log(np.diag(cholesky_factor)).sum()
