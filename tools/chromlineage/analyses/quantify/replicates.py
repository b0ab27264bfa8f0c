"""Combination of replicates into one column of signal or states per cell type."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from chromlineage.core.arrays import FloatArray, IntArray
from chromlineage.core.matrix import NO_STATE, Matrix
from chromlineage.core.tracks import TrackMeasurement, flag_quiescent_states


def compute_total_signal(values: FloatArray) -> float:
    """Sum the absolute signal over the loci. Unlike the library size, this excludes the background."""
    return float(np.sort(np.abs(values)).sum(dtype=np.float64))  # sorted, so that the order of loci does not matter


def compute_scale_factors(totals: Sequence[float]) -> list[float]:
    """Compute the factors that scale replicates to the mean of their nonzero `totals`; 0 for a total of 0."""
    mean_total = math.fsum(totals) / max(sum(total > 0 for total in totals), 1)
    return [mean_total / total if total else 0.0 for total in totals]


def compute_replicate_mean(replicates: Sequence[FloatArray], scale_factors: Sequence[float]) -> FloatArray:
    """Average the scaled replicates, excluding those whose scale factor is 0."""
    if len(replicates) == 1:
        return replicates[0]
    scaled_signal = np.sort(np.array(replicates) * np.array(scale_factors)[:, None], axis=0)
    mean: FloatArray = scaled_signal.sum(axis=0) / max(np.count_nonzero(scale_factors), 1)
    return mean.astype(np.float32)


def compute_cell_type_means(signal: Matrix, columns_by_cell_type: Mapping[str, Sequence[int]]) -> Matrix:
    """Reduce `signal` from a column per sample to a column per cell type."""
    columns = []
    for column_indices in columns_by_cell_type.values():
        replicates = [signal.values[:, column] for column in column_indices]
        totals = (
            [compute_total_signal(np.nan_to_num(values)) for values in replicates] if len(column_indices) > 1 else [1.0]
        )
        columns.append(compute_replicate_mean(replicates, compute_scale_factors(totals)))
    return Matrix(signal.loci, tuple(columns_by_cell_type), np.stack(columns, axis=1))


def compute_consensus_states(replicates: Sequence[TrackMeasurement], labels: Sequence[str]) -> IntArray:
    """Take the plurality vote of the replicates. Ties go to a non-quiescent state, then to the first label."""
    code_by_label = {label: code for code, label in enumerate(labels)}
    codes = np.array(
        [
            np.array([*(code_by_label.get(label, NO_STATE) for label in replicate.labels), NO_STATE])[replicate.values]
            for replicate in replicates
        ]
    )
    votes = np.array([(codes == replicate_codes).sum(axis=0) for replicate_codes in codes])
    priority = (2 * votes + np.append(~flag_quiescent_states(labels), False)[codes]) * len(labels) - codes
    best_replicate = np.where(codes == NO_STATE, -1, priority).argmax(axis=0)
    states: IntArray = codes[best_replicate, np.arange(codes.shape[1])]
    return states.astype(np.int16)
