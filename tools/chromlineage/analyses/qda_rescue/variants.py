"""The three variants (`form`) of the rescue. The classes are the sets in order, then a null class of ungrouped loci."""

from collections.abc import Callable
from functools import partial

import numpy as np

from chromlineage.analyses.qda_rescue.qda import QdaClass, classify_loci
from chromlineage.analyses.qda_rescue.scaling import LazySignal
from chromlineage.core.arrays import BoolArray, FloatArray, IntArray
from chromlineage.core.grouping import NO_GROUP
from chromlineage.core.patterns import encode_patterns

CHANGE_PENALTY = 0.5  # log-odds per changed call
MIN_POSTERIOR_2023 = 0.5
_ELEMENTS_PER_CHUNK = 1 << 20

ContradictionFinder = Callable[
    [IntArray], BoolArray
]  # maps row indices to a mask of their calls that the signal contradicts
RoundFunction = Callable[[IntArray], tuple[IntArray, FloatArray]]


def reassign_loci(
    signal: LazySignal,
    calls: BoolArray,
    find_contradicted: ContradictionFinder,
    codes: IntArray,
    patterns: BoolArray,
    *,
    form: str,
    round_count: int,
) -> tuple[IntArray, FloatArray]:
    """Return each locus's set code and posterior. Each round refits the Gaussians to the previous round's sets."""
    if form == "default":
        run_round = _make_constrained_round(signal, calls, find_contradicted, codes, patterns)
    else:
        run_round = partial(_run_preprint_round if form == "preprint" else _run_2023_round, signal, len(patterns))
    posterior: FloatArray = np.full(len(codes), np.nan)
    for _ in range(round_count if len(patterns) else 0):
        previous_codes, (codes, posterior) = codes, run_round(codes)
        if np.array_equal(previous_codes, codes):
            break
    return codes, posterior


def _run_preprint_round(signal: LazySignal, set_count: int, codes: IntArray) -> tuple[IntArray, FloatArray]:
    """Classify with priors proportional to class size, including the null class."""
    classes = [
        QdaClass(members, slice(None), np.log(max(len(members), 1)))
        for members in _split_rows_by_class(codes, set_count)
    ]
    best_codes, posterior = classify_loci(signal, classes, shrink=False)
    return np.where(best_codes == set_count, NO_GROUP, best_codes), posterior


def _run_2023_round(signal: LazySignal, set_count: int, codes: IntArray) -> tuple[IntArray, FloatArray]:
    """Classify with equal priors and no null class. A locus below `MIN_POSTERIOR_2023` keeps its set."""
    classes = [QdaClass(members, slice(None), 0.0) for members in _split_rows_by_class(codes, set_count)[:-1]]
    best_codes, posterior = classify_loci(signal, classes, shrink=False)
    return np.where(posterior >= MIN_POSTERIOR_2023, best_codes, codes), posterior


def _make_constrained_round(
    signal: LazySignal,
    calls: BoolArray,
    find_contradicted: ContradictionFinder,
    original_codes: IntArray,
    patterns: BoolArray,
) -> RoundFunction:
    """Return the round function of the default variant.

    A locus is eligible only for sets that differ from it in contradicted calls alone. Each changed call lowers the log
    prior by `CHANGE_PENALTY`.
    """
    set_count = len(patterns)
    eligible_rows = _find_eligible_rows(calls, find_contradicted, original_codes, patterns)
    penalties = [
        CHANGE_PENALTY * (calls[rows] != pattern).sum(axis=1)
        for rows, pattern in zip(eligible_rows, patterns, strict=False)
    ]
    # A locus in the null class keeps its pattern, so its prior is that pattern's locus count, not the class size.
    _, pattern_indices = encode_patterns(calls)
    null_log_prior = np.log(np.bincount(pattern_indices)[pattern_indices[eligible_rows[set_count]]])

    def run_round(codes: IntArray) -> tuple[IntArray, FloatArray]:
        members = _split_rows_by_class(codes, set_count)
        log_priors = [
            np.log(max(len(class_rows), 1)) - penalty for class_rows, penalty in zip(members, penalties, strict=False)
        ]
        best_codes, posterior = classify_loci(
            signal,
            list(map(QdaClass, members, eligible_rows, [*log_priors, null_log_prior], strict=False)),
            shrink=True,
        )
        is_classified = best_codes >= 0
        new_codes = np.where(is_classified, np.where(best_codes == set_count, NO_GROUP, best_codes), codes)
        return new_codes, np.where(is_classified, posterior, 1)

    return run_round


def _find_eligible_rows(
    calls: BoolArray, find_contradicted: ContradictionFinder, codes: IntArray, patterns: BoolArray
) -> list[IntArray]:
    """Return for each class the rows that may join or remain in it. Rows with a single eligible class are omitted."""
    pattern_columns = patterns.T.astype(np.float32)
    chunk_size = max(_ELEMENTS_PER_CHUNK // max(len(patterns) + 1, calls.shape[1]), 1)
    pairs = [np.empty((2, 0), dtype=np.int64)]
    for chunk_rows in np.split(np.arange(len(calls)), range(chunk_size, len(calls), chunk_size)):
        is_contradicted = find_contradicted(chunk_rows)
        has_contradiction = is_contradicted.any(axis=1)
        rows, is_fixed = chunk_rows[has_contradiction], ~is_contradicted[has_contradiction]
        is_fixed_open, is_fixed_closed = calls[rows] & is_fixed, ~calls[rows] & is_fixed
        match_scores = (is_fixed_open.astype(np.float32) - is_fixed_closed) @ pattern_columns
        is_eligible = np.zeros((len(rows), len(patterns) + 1), dtype=bool)
        is_eligible[:, :-1] = match_scores == is_fixed_open.sum(axis=1, keepdims=True, dtype=np.float32)
        is_eligible[np.arange(len(rows)), codes[rows]] = True
        row_indices, class_codes = np.divmod(np.flatnonzero(is_eligible), is_eligible.shape[1])
        has_alternative = np.bincount(row_indices)[row_indices] > 1
        pairs.append(np.array([rows[row_indices], class_codes])[:, has_alternative])
    row_indices, class_codes = np.concatenate(pairs, axis=1)
    return [row_indices[members] for members in _split_rows_by_class(class_codes, len(patterns))]


def _split_rows_by_class(codes: IntArray, set_count: int) -> list[IntArray]:
    classes = np.where(codes == NO_GROUP, set_count, codes).astype(np.int16)  # short integers sort in linear time
    return np.split(np.argsort(classes, kind="stable"), np.cumsum(np.bincount(classes, minlength=set_count + 1))[:-1])
