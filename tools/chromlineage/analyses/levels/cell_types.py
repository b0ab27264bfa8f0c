"""One column for each cell type: its level, its signal, and calls that can be compared."""

import numpy as np

from chromlineage.analyses.levels.fit import Fit
from chromlineage.core.arrays import BoolArray, FloatArray, IntArray
from chromlineage.core.caching import cached_on_instance
from chromlineage.core.column_stack import stack_columns
from chromlineage.core.matrix import Matrix
from chromlineage.core.replicate_calls import count_required_replicates
from chromlineage.core.threads import parallel_map

# One shallow sample may cut the others' calls down to this share of the typical number, and no further.
_LEAST_SHARE = 0.5
_THRESHOLD_STEPS = 256


def cell_type_levels(fit: Fit) -> Matrix:
    """In log2 units and adjusted for batch. Levels from peaks stop at each cell type's own floor."""
    return _matrix(fit, [fit.level(group) for group in _groups(fit)])


def cell_type_signal(fit: Fit) -> Matrix:
    """Reads, or a track's own units, at the mean sample's depth."""
    return _matrix(fit, [fit.signal(group).round(3) for group in _groups(fit)])


@cached_on_instance
def comparable_calls(fit: Fit) -> Matrix:
    """One threshold for all levels of counts or tracks. With peaks, each cell type's equally many strongest ones."""
    groups = _groups(fit)
    if fit.levels.evidence == "peaks":
        called = _called_loci(fit)[groups]
        count = max(int(called.min()), int(_LEAST_SHARE * np.median(called)), 1)
        return _matrix(fit, parallel_map(lambda group: _strongest(fit, group, count), groups))
    threshold = _open_level(np.array(parallel_map(lambda group: fit.level(group, fit.pilot), groups)))
    return _matrix(fit, parallel_map(lambda group: fit.level(group) > threshold, groups))


def _groups(fit: Fit) -> list[int]:
    return [fit.group_of(name) for name in fit.levels.cell_types]


def _matrix(fit: Fit, columns: list[FloatArray] | list[BoolArray]) -> Matrix:
    return Matrix(fit.levels.loci, fit.levels.cell_types, stack_columns(columns))


def _called_loci(fit: Fit) -> IntArray:
    """For each group, at how many loci enough of its replicates have a peak."""
    design, levels = fit.design, fit.levels
    required = np.array([count_required_replicates(int(size), None) for size in design.sizes])

    def in_chunk(rows: slice) -> IntArray:
        agreeing = design.by_group @ (levels.values[rows] > levels.detection_limits.astype(np.float32)).T
        return np.array([np.count_nonzero(own) for own in agreeing >= required[:, None].astype(np.float32)])

    return np.asarray(np.sum(parallel_map(in_chunk, design.chunks(len(levels.loci))), axis=0))


def _strongest(fit: Fit, group: int, count: int) -> BoolArray:
    level = fit.level(group)
    is_open: BoolArray = (level >= np.partition(level, -count)[-count]) & fit.is_seen(group)
    return is_open


def _open_level(levels: FloatArray) -> float:
    """The level that best parts all of them into a closed and an open class (Otsu 1979)."""
    counts, edges = np.histogram(levels[~np.isnan(levels)].astype(float), _THRESHOLD_STEPS)
    below, sums = np.cumsum(counts)[:-1], np.cumsum(counts * edges[:-1])
    between = (sums[-1] * below - sums[:-1] * counts.sum()) ** 2 / (below * (counts.sum() - below)).clip(min=1)
    return float(edges[1 + between.argmax()])
