"""Groups of loci specific to one cell type or a small clade, which are open in too few cell types for the graph."""

import numpy as np

from chromlineage.core.arrays import BoolArray, IntArray
from chromlineage.core.grouping import NO_GROUP

# Spurious peaks pair cell types at random, so at this fold enrichment they are at most half of a clade's loci.
MIN_CLADE_ENRICHMENT = 2.0
# Every sample has singleton peaks. The threshold is a fraction of the clustered loci, which singletons cannot inflate.
MIN_SINGLETON_FRACTION = 0.01
MAX_SPECIFIC_GROUPS = 30  # with the usual 20 clusters, a heat map that still fits a page


def find_specific_groups(patterns: BoolArray, counts: IntArray, min_singleton_size: float, min_size: int) -> IntArray:
    """Return a label or `NO_GROUP` for each pattern. `counts[i]` loci have the pattern `patterns[i]`.

    Singletons, which are open in one cell type only, never join a clade's group, where they would outnumber the loci
    that a second cell type confirms. Those of one cell type form a group if there are at least `min_singleton_size`.
    """
    cell_type_count = patterns.shape[1]
    is_singleton, first_open = patterns.sum(axis=1) == 1, patterns.argmax(axis=1)
    clades = _find_clades(patterns[~is_singleton], counts[~is_singleton], min_size)
    spans_clades = (patterns & (clades != clades[first_open, None])).any(axis=1)
    labels = np.where(is_singleton, first_open, cell_type_count + clades[first_open])

    sizes = np.bincount(labels, counts * ~spans_clades, minlength=2 * cell_type_count)
    min_sizes = np.repeat([max(min_size, min_singleton_size), min_size], cell_type_count)
    labels_by_size = np.argsort(-sizes, kind="stable")
    retained_labels = labels_by_size[(sizes >= min_sizes)[labels_by_size]][:MAX_SPECIFIC_GROUPS]
    return np.where(np.isin(labels, retained_labels) & ~spans_clades, labels, NO_GROUP)


def _find_clades(patterns: BoolArray, counts: IntArray, min_size: int) -> IntArray:
    """Return for each cell type the lowest cell type index in its clade.

    The two clades with the most co-accessible loci per pair of cell types are merged repeatedly, while they have at
    least `min_size` such loci and `MIN_CLADE_ENRICHMENT` times the expected number.
    """
    cell_type_count = patterns.shape[1]
    observed = (patterns.T * counts).astype(np.float64) @ patterns.astype(np.float64)
    np.fill_diagonal(observed, 0)
    totals = observed.sum(axis=1)
    expected = np.outer(totals, totals) / max(totals.sum(), 1)
    clades, sizes = np.arange(cell_type_count), np.ones(cell_type_count)
    while True:
        is_linked = np.triu((observed >= MIN_CLADE_ENRICHMENT * expected) & (observed >= min_size), 1)
        if not is_linked.any():
            return clades
        target, source = divmod(int((is_linked * observed / np.outer(sizes, sizes)).argmax()), cell_type_count)
        clades[clades == source] = target
        sizes[target] += sizes[source]
        for table in (observed, observed.T, expected, expected.T):
            table[target] += table[source]
            table[source] = 0
