"""Disjoint groups of loci: Louvain clusters, index sets, meta sets or user-supplied clusters."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Self

import numpy as np
import pandas as pd

from chromlineage.core.arrays import Array, FloatArray, IntArray, set_arrays_read_only, sum_columns
from chromlineage.core.loci import Loci

NO_GROUP = -1
NO_GROUP_NAME = "."
UBIQUITOUS = "ubiquitous"
SPECIFIC_PREFIX = "specific_"
DISPLAY_NAME_COLUMN = "group_name"  # the column with a group's display name
INDEX_PATTERN = re.compile(r"[01](_[01])+")  # the name of an index set
_MAX_INDEX_LABEL_LENGTH = 15  # characters: eight cell types


def format_index_set_labels(names: Sequence[str]) -> list[str]:
    """Return `Set 1`, `Set 2`, ... if all `names` are binary indices too long to read, and otherwise `names`.

    Index sets must be passed in index order.
    """
    if all(len(name) > _MAX_INDEX_LABEL_LENGTH and INDEX_PATTERN.fullmatch(name) for name in names):
        return [f"Set {number}" for number in range(1, len(names) + 1)]
    return list(names)


def is_specific(group: str) -> bool:
    """Return whether `group` is the id of a group of loci that are specific to one cell type or a small clade."""
    return bool(re.fullmatch(f"{SPECIFIC_PREFIX}[0-9]+", group))


@dataclass(frozen=True, eq=False)
class Grouping:
    """An assignment of each locus to at most one group.

    Attributes
    ----------
    loci
        The loci.
    names
        The id of each group.
    codes
        For each locus, the index of its group in `names`, or -1 (`NO_GROUP`) if it is unassigned.
    extra_columns
        Further columns with one value per locus, written after `group`.
    titles
        The display name, such as "B lineage", of each group that has one, by id.
    """

    loci: Loci
    names: tuple[str, ...]
    codes: IntArray
    extra_columns: Mapping[str, Array | pd.Categorical] = field(default_factory=dict)
    titles: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        set_arrays_read_only(self, "codes")
        if len(self.codes) != len(self.loci):
            raise ValueError(f"codes has length {len(self.codes)}, but there are {len(self.loci)} loci")

    def __repr__(self) -> str:
        return f"Grouping({len(self.names)} groups holding {self.sizes().sum():,} of {len(self.loci):,} loci)"

    def sizes(self) -> IntArray:
        """Count the loci of each group.

        Returns
        -------
        numpy.ndarray
            One count per group, in the order of `names`.
        """
        return np.bincount(self.codes + 1, minlength=len(self.names) + 1)[1:]

    def members(self) -> dict[str, IntArray]:
        """List the loci of each group.

        Returns
        -------
        dict
            The ascending row indices into `loci`, by group id.
        """
        boundaries = np.cumsum(np.bincount(self.codes + 1, minlength=len(self.names) + 1))
        # NumPy's stable sort is a linear-time radix sort for keys of up to 16 bits.
        sort_keys = (self.codes + 1).astype(np.min_scalar_type(len(self.names)))
        return dict(zip(self.names, np.split(np.argsort(sort_keys, kind="stable"), boundaries)[1:-1], strict=True))

    def compute_sums(self, values: Array) -> FloatArray:
        """Return the column sums of `values` within each group, shape (group_count, column_count)."""
        totals = [sum_columns(values, rows) for rows in self.members().values()]
        return np.array(totals, np.float64).reshape(len(self.names), values.shape[1])

    def compute_means(self, values: Array) -> FloatArray:
        """Return the column means of `values` within each group; NaN for an empty group."""
        with np.errstate(invalid="ignore"):
            return self.compute_sums(values) / self.sizes()[:, None]

    def drop_specific_groups(self) -> Self:
        """Unassign the loci of the cell-type-specific groups, unless all groups are specific."""
        is_retained = np.array([not is_specific(name) for name in self.names], dtype=bool)
        if is_retained.all() or not is_retained.any():
            return self
        new_codes = np.append(np.where(is_retained, is_retained.cumsum() - 1, NO_GROUP), NO_GROUP).astype(np.int32)
        return replace(self, names=tuple(compress(self.names, is_retained)), codes=new_codes[self.codes])

    def to_frame(self) -> pd.DataFrame:
        """Convert to a table with one row per locus.

        Returns
        -------
        pandas.DataFrame
            The columns chrom, start, end, id and group, then `extra_columns`, and group_name if there are display
            names. The group of an unassigned locus is `.`.
        """
        group = pd.Categorical.from_codes(self.codes + 1, pd.Index([NO_GROUP_NAME, *self.names]))
        frame = self.loci.to_frame().assign(group=group, **self.extra_columns)
        if self.titles:
            display_names = pd.Categorical(
                [NO_GROUP_NAME, *(self.titles.get(name, NO_GROUP_NAME) for name in self.names)]
            )
            frame[DISPLAY_NAME_COLUMN] = display_names.take(self.codes + 1)
        return frame
