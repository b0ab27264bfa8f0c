"""The complete rescue: from a study's calls, signal and index sets to corrected calls and meta sets."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from chromlineage.analyses.qda_rescue.contradictions import fit_signal_regression
from chromlineage.analyses.qda_rescue.meta_sets import merge_into_meta_sets
from chromlineage.analyses.qda_rescue.scaling import LazySignal, prepare_signal
from chromlineage.analyses.qda_rescue.variants import reassign_loci
from chromlineage.core.arrays import BoolArray, FloatArray, IntArray
from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.grouping import NO_GROUP, Grouping
from chromlineage.core.log import log
from chromlineage.core.matrix import Matrix
from chromlineage.core.names import sort_naturally

_MAJORITY_FRACTION = 0.5


@dataclass(frozen=True, eq=False)
class RescueOutcome:
    codes: IntArray
    posterior: FloatArray  # NaN for a locus that was not classified
    changed_calls: tuple[IntArray, IntArray]  # the row and column of each call to invert
    agreement: FloatArray  # per cell type; NaN where its signal or its calls do not vary
    trust: FloatArray  # likewise
    incomplete_locus_count: int
    meta_set_codes: IntArray  # per set; NO_GROUP for a set with no usable locus after the rescue
    meta_explained_variance: float


def rescue_study(
    calls: Matrix,
    signal: Matrix,
    sets: Grouping,
    *,
    form: str,
    round_count: int,
    normalization: str,
    meta_set_count: int | None = None,
    source: object = None,
) -> tuple[RescueOutcome, LazySignal]:
    """Return the outcome of the rescue, and the standardized signal that was classified.

    `calls`, `signal` and `sets` have the same rows. `signal` has the cell types of `calls`, in any order.
    """
    usable_signal, informative_columns, incomplete_count = _select_usable_signal(calls, signal, source)
    rows = usable_signal.rows
    usable_calls = calls.values if np.array_equal(rows, np.arange(len(calls.loci))) else calls.values.take(rows, axis=0)
    informative_calls = usable_calls[:, informative_columns]
    standardized_signal = prepare_signal(
        usable_signal, informative_calls, normalization, log_transform=form == "default"
    )
    regression = fit_signal_regression(standardized_signal, informative_calls)
    agreement, trust = np.full((2, len(calls.cell_types)), np.nan)
    agreement[informative_columns], trust[informative_columns] = regression.agreement, regression.trust

    def find_contradicted(chunk_rows: IntArray) -> BoolArray:
        is_contradicted = np.zeros((len(chunk_rows), len(calls.cell_types)), dtype=bool)
        is_contradicted[:, informative_columns] = regression.find_contradicted_calls(
            standardized_signal[chunk_rows], informative_calls[chunk_rows]
        )
        return is_contradicted

    patterns = sets.compute_means(calls.values) > _MAJORITY_FRACTION
    codes, posterior = sets.codes.copy(), np.full(len(sets.codes), np.nan)
    codes[rows], posterior[rows] = reassign_loci(
        standardized_signal, usable_calls, find_contradicted, codes[rows], patterns, form=form, round_count=round_count
    )
    moved_rows = np.flatnonzero((codes != sets.codes) & (codes != NO_GROUP))
    change_indices, change_columns = np.nonzero(patterns[codes[moved_rows]] != calls.values[moved_rows])

    rescued_sets = Grouping(calls.loci.take(rows), sets.names, codes[rows])
    is_nonempty = rescued_sets.sizes() > 0
    meta_set_codes = np.full(len(sets.names), NO_GROUP)
    means = np.array(
        [standardized_signal.select_rows(members).compute_column_means() for members in rescued_sets.members().values()]
    )
    meta_set_codes[is_nonempty], explained_variance = merge_into_meta_sets(
        means[is_nonempty], rescued_sets.sizes()[is_nonempty], meta_set_count
    )
    return RescueOutcome(
        codes,
        posterior,
        (moved_rows[change_indices], change_columns),
        agreement,
        trust,
        incomplete_count,
        meta_set_codes,
        explained_variance,
    ), standardized_signal


def _select_usable_signal(calls: Matrix, signal: Matrix, source: object) -> tuple[LazySignal, BoolArray | slice, int]:
    """Return the usable signal in genome order, the columns of `calls` where it varies, and the incomplete locus count.

    A locus is incomplete if it has a missing value in one of those columns.
    """
    is_indexed = calls.values.any(axis=1)
    if not is_indexed.any():
        raise InputError("no locus in --calls is open in any cell type")
    column_maxima = np.fmax.reduce(signal.values, where=np.expand_dims(is_indexed, 1), initial=-np.inf)
    is_variable = column_maxima > np.fmin.reduce(signal.values, where=np.expand_dims(is_indexed, 1), initial=np.inf)
    if not is_variable.any():
        raise InputError("the signal is constant or missing in every cell type", source)
    if constant_cell_types := sort_naturally(compress(signal.cell_types, ~is_variable)):
        log.warning("ignoring the signal of %s: it is constant or missing", format_name_list(constant_cell_types))
    is_complete = is_indexed & ~np.isnan(signal.values.sum(axis=1, where=is_variable))
    if not is_complete.any():
        raise InputError(
            "every locus has a missing value in at least one cell type; write 0 where there was no coverage", source
        )
    if incomplete_count := int(is_indexed.sum() - is_complete.sum()):
        log.warning(
            "%s loci have missing signal in at least one cell type and are not reassigned", f"{incomplete_count:,}"
        )
    order = calls.loci.get_genome_order()
    signal_columns = np.array([signal.cell_types.index(name) for name in calls.cell_types])
    usable_signal = LazySignal(signal.values, order[is_complete[order]], signal_columns[is_variable[signal_columns]])
    # Indexing by a slice avoids a copy.
    return usable_signal, slice(None) if is_variable.all() else is_variable[signal_columns], incomplete_count
