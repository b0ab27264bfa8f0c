"""Signal and states per group and cell type, for any grouping."""

import numpy as np

from chromlineage.core.arrays import Array, FloatArray, IntArray, sum_columns
from chromlineage.core.matrix import NO_STATE, Matrix
from chromlineage.core.memberships import Groups
from chromlineage.core.threads import parallel_map


def compute_mean_signal(groups: Groups, signal: Array) -> FloatArray:
    """Return the mean per group and cell type over the non-missing values; NaN if all are missing."""

    def compute_group_mean(rows: IntArray) -> FloatArray:
        sums, value_counts = sum_columns(signal, rows), np.full(signal.shape[1], len(rows))
        if len(incomplete_columns := np.flatnonzero(np.isnan(sums))):
            is_present = ~np.isnan(values := signal.take(rows, axis=0).take(incomplete_columns, axis=1))
            sums[incomplete_columns], value_counts[incomplete_columns] = (
                values.sum(axis=0, dtype=np.float64, where=is_present),
                is_present.sum(axis=0),
            )
        with np.errstate(invalid="ignore"):
            return np.asarray(sums / value_counts)

    return np.array(parallel_map(compute_group_mean, groups.members().values())).reshape(
        len(groups.names), signal.shape[1]
    )


def count_states(groups: Groups, states: Matrix) -> IntArray:
    """Count the loci in each state, as groups × cell types × labels. Loci without a state are not counted."""
    shape = (len(states.cell_types), len(states.labels) + 1)
    bin_offsets = np.arange(shape[0]) * shape[1] + 1
    counts = np.empty((len(groups.names), *shape), dtype=np.int32)
    for group, rows in enumerate(groups.members().values()):
        counts[group] = np.bincount((states.values[rows] + bin_offsets).ravel(), minlength=counts[0].size).reshape(
            shape
        )
    return counts[:, :, 1:]


def find_modal_states(counts: IntArray) -> IntArray:
    """Return groups × cell types: the code of the most frequent state (the first on a tie), or `NO_STATE`."""
    return np.where(counts.any(axis=2), counts.argmax(axis=2), NO_STATE)


def compute_state_fractions(counts: IntArray) -> FloatArray:
    """Return each state's fraction of the loci that have a state."""
    return counts / np.maximum(counts.sum(axis=2, keepdims=True), 1)
