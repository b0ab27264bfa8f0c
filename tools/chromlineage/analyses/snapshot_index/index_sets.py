"""Index sets (Xiang et al., §2.1): groups of loci with identical calls, filtered by a minimum size."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chromlineage.core.arrays import BoolArray, FloatArray, IntArray
from chromlineage.core.grouping import NO_GROUP
from chromlineage.core.patterns import find_unique_rows
from chromlineage.stats.multiple_testing import adjust_benjamini_hochberg

MAX_AUTOMATIC_SETS = 1000
BACKGROUND_PERCENTILE = 95
SIZE_FDR = 0.01
MIN_COVERAGE = 0.85
PUBLISHED_MIN_SIZE = 100


@dataclass(frozen=True, eq=False)
class IndexSets:
    """The abundant sets, sorted by index. A locus that is closed everywhere has no index."""

    patterns: BoolArray  # sets × cell types
    codes: IntArray  # for each locus its row of `patterns`, or NO_GROUP
    all_sizes: IntArray  # of every set, rare ones included
    min_size: int
    min_size_rule: str  # given, negative-binomial or coverage


def find_index_sets(calls: BoolArray, min_size: int | None = None) -> IndexSets:
    """Group loci by their calls, and keep the sets of at least `min_size` loci (automatic by default)."""
    patterns, inverse, sizes = find_unique_rows(calls)
    is_indexed = patterns.any(axis=1)
    size_threshold, rule = (
        choose_min_size(sizes[is_indexed], calls.shape[1]) if min_size is None else (min_size, "given")
    )
    abundant_indices = np.flatnonzero(is_indexed & (sizes >= size_threshold))
    set_codes = np.full(len(patterns), NO_GROUP, dtype=np.int32)
    set_codes[abundant_indices] = np.arange(len(abundant_indices))
    return IndexSets(patterns[abundant_indices], set_codes[inverse], sizes[is_indexed], size_threshold, rule)


def choose_min_size(sizes: IntArray, cell_type_count: int) -> tuple[int, str]:
    """Return the minimum size of an abundant set, and the name of the rule that determined it."""
    descending_sizes = np.sort(sizes)[::-1]
    lower_bound = max(cell_type_count, int(descending_sizes[MAX_AUTOMATIC_SETS:].max(initial=0))) + 1
    required_locus_count = MIN_COVERAGE * sizes.sum()
    significant_size = _find_min_significant_size(sizes)
    if significant_size and sizes[sizes >= max(significant_size, lower_bound)].sum() >= required_locus_count:
        return int(max(significant_size, lower_bound)), "negative-binomial"
    coverage_size = int(descending_sizes[np.cumsum(descending_sizes) >= required_locus_count].max(initial=0))
    return max(min(coverage_size, PUBLISHED_MIN_SIZE), lower_bound), "coverage"


def format_indices(patterns: BoolArray) -> tuple[str, ...]:
    return tuple("_".join(row) for row in np.where(patterns, "1", "0").tolist())


def parse_indices(names: Sequence[str]) -> BoolArray | None:
    """Parse names such as `0_1_1` into patterns. Return None unless all names are indices of the same length."""
    digits = [name.split("_") for name in names]
    if len(set(map(len, digits))) != 1 or not set().union(*digits) <= {"0", "1"}:
        return None
    return np.array(digits) == "1"


def find_indexed_columns(patterns: BoolArray, open_fractions: FloatArray) -> IntArray | None:
    """Return the columns of the calls from which the index was made, or None if a digit matches no column.

    `open_fractions` holds each set's mean calls, which equal its digit for every cell type in the index.
    """
    digits, columns = ([column.tobytes() for column in table.T.astype(float)] for table in (patterns, open_fractions))
    return np.flatnonzero(list(map(set(digits).__contains__, columns))) if set(digits) <= set(columns) else None


def _find_min_significant_size(sizes: IntArray) -> int | None:
    """Fit a negative binomial to all but the largest sets, and test every size against its upper tail."""
    from scipy.special import betainc

    if len(sizes) < 3:
        return None
    background = sizes[sizes <= np.percentile(sizes, BACKGROUND_PERCENTILE)]
    mean, variance = background.mean(), background.var(ddof=1)
    if variance <= mean:
        return None
    distinct_sizes, inverse = np.unique(sizes, return_inverse=True)
    upper_tail = betainc(distinct_sizes + 1, mean**2 / (variance - mean), 1 - mean / variance)
    significant_sizes = sizes[adjust_benjamini_hochberg(upper_tail[inverse]) < SIZE_FDR]
    return int(significant_sizes.min()) if len(significant_sizes) else None
