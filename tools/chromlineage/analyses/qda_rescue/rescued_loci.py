"""The changes made by the rescue, as groups of loci (Xiang et al., Figures 2c and 2d)."""

from collections.abc import Sequence

import numpy as np

from chromlineage.core.arrays import BoolArray, IntArray
from chromlineage.core.grouping import Grouping, format_index_set_labels
from chromlineage.core.memberships import Memberships
from chromlineage.core.names import sort_naturally

ORIGINAL_SUFFIX, ADDED_SUFFIX = ":original", ":added"


def group_rescued_loci(
    original_sets: Grouping,
    rescued_sets: Grouping,
    cell_types: Sequence[str],
    original_calls: BoolArray,
    corrected_calls: BoolArray,
) -> Memberships:
    """Return `SET:original` and `SET:added` per enlarged set, and `opened:NAME` and `closed:NAME` per cell type.

    Empty groups are omitted.
    """
    has_moved = original_sets.codes != rescued_sets.codes
    groups: dict[str, IntArray] = {}
    for label, rows in zip(format_index_set_labels(rescued_sets.names), rescued_sets.members().values(), strict=True):
        if has_moved[rows].any():
            groups |= {label + ORIGINAL_SUFFIX: rows[~has_moved[rows]], label + ADDED_SUFFIX: rows[has_moved[rows]]}
    moved_rows = np.flatnonzero(has_moved)
    for name, was_open, is_open in zip(
        cell_types, original_calls[moved_rows].T, corrected_calls[moved_rows].T, strict=True
    ):
        groups |= {f"opened:{name}": moved_rows[is_open & ~was_open], f"closed:{name}": moved_rows[was_open & ~is_open]}
    return Memberships(rescued_sets.loci, {name: groups[name] for name in sort_naturally(groups) if len(groups[name])})
