"""Each locus's standing within each cell type: a graded call, which neither depth nor replicates move."""

from collections.abc import Sequence

import numpy as np

from chromlineage.analyses.levels.cell_types import comparable_calls
from chromlineage.analyses.levels.fit import Fit
from chromlineage.analyses.levels.scaling import descending_ranks
from chromlineage.core.arrays import Array, FloatArray, IntArray
from chromlineage.core.caching import cached_on_instance
from chromlineage.core.column_stack import stack_columns
from chromlineage.core.levels import LEVEL_DIGITS
from chromlineage.core.normalized_calls import MAX_RANK_SCORE, NormalizedCalls
from chromlineage.core.threads import parallel_map

NEAR_SHARE = 0.5  # of a locus's highest signal: less than the twofold change that commonly counts as a difference
_LOCI_PER_BLOCK = 1 << 14


@cached_on_instance
def comparable_evidence(fit: Fit, cell_types: tuple[str, ...]) -> NormalizedCalls:
    """Each cell type has as many strong loci as the typical one has comparable calls."""
    calls, groups = (
        comparable_calls(fit).select_cell_types(cell_types).values,
        [fit.group_of(name) for name in cell_types],
    )
    strong = max(int(np.median(np.count_nonzero(calls, axis=0))), 1)
    columns = parallel_map(lambda group: standings(fit.signal(group), strong), groups)
    shapes = None if fit.levels.evidence == "peaks" else _shapes(fit, groups)
    return NormalizedCalls(calls, stack_columns(columns), _breadths(fit, groups), shapes)


def standings(signal: FloatArray, strong: int) -> Array:
    """Evenly falling with the rank, over the `strong` highest loci. A locus without signal has none."""
    rows, graded = np.flatnonzero(signal > 0), np.zeros(len(signal), dtype=np.uint8)
    if len(rows) > strong:
        rows = rows[np.flatnonzero(signal[rows] >= np.partition(signal[rows], -strong)[-strong])]
    graded[rows] = np.ceil(MAX_RANK_SCORE * (1 - (descending_ranks(signal[rows]) - 1) / strong)).clip(min=0)
    return graded


def _shapes(fit: Fit, groups: Sequence[int]) -> Array:
    """A gap in a track counts as the locus's mean."""

    def in_block(first: int) -> Array:
        rows = slice(first, first + _LOCI_PER_BLOCK)
        steps = np.rint(10**LEVEL_DIGITS * np.array([fit.level(group, rows) for group in groups]))
        means = np.nansum(steps, axis=0) / (~np.isnan(steps)).sum(axis=0).clip(min=1)
        return np.asarray(np.nan_to_num(steps - np.rint(means)).T.astype(np.int16, order="C"))

    return np.concatenate(parallel_map(in_block, range(0, len(fit.levels.loci), _LOCI_PER_BLOCK)))


def _breadths(fit: Fit, groups: Sequence[int]) -> IntArray:
    """One cell type at a time, since all their signal together is large."""
    highest = np.zeros(len(fit.levels.loci), dtype=np.float32)
    for group in groups:
        np.fmax(highest, fit.signal(group), out=highest)
    near, breadths = NEAR_SHARE * highest, np.zeros(len(highest), dtype=np.int32)
    for group in groups:
        breadths += fit.signal(group) >= near
    return breadths
