"""A long-format groups table, normalized: its millions of rows repeat few loci and groups, each stored once."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd

from chromlineage.core.arrays import IntArray
from chromlineage.core.loci import Loci
from chromlineage.core.memberships import Memberships
from chromlineage.core.names import sort_naturally


@dataclass(frozen=True, eq=False, repr=False)
class MembershipTable:
    """Member i is the locus `rows[i]` in the group `codes[i]`. Members are sorted by code, and then by row.

    In the file, the locus coordinates are followed by `group_columns` (one row per group), `member_columns` (one row
    per member) and `locus_columns` (one row per locus).
    """

    loci: Loci
    rows: IntArray
    codes: IntArray
    group_columns: pd.DataFrame
    member_columns: pd.DataFrame
    locus_columns: pd.DataFrame

    def take(self, members: IntArray | slice) -> Self:
        return replace(
            self, rows=self.rows[members], codes=self.codes[members], member_columns=self.member_columns.iloc[members]
        )

    def to_memberships(self) -> Memberships:
        """Return the non-empty groups, named by the column `group`."""
        rows = {
            name: self.rows[group_slice]
            for name, group_slice in zip(self.group_columns["group"], self._get_group_slices(), strict=True)
        }
        return Memberships(self.loci, {name: rows[name] for name in sort_naturally(rows) if len(rows[name])})

    def compute_locus_order(self) -> IntArray:
        """Return the member indices in file order: by locus, and then by group."""
        return np.argsort(self.rows, kind="stable")

    def select_top_members(self, column: str, count: int) -> Self:
        """Select the `count` members of each group with the largest absolute value of `column`, including ties."""
        magnitudes = np.nan_to_num(np.abs(self.member_columns[column].to_numpy(np.float32)), nan=-1)
        is_selected = np.ones(len(magnitudes), dtype=bool)
        for group_slice in self._get_group_slices():
            if len(magnitudes[group_slice]) > count:
                is_selected[group_slice] = (
                    magnitudes[group_slice] >= np.partition(magnitudes[group_slice], -count)[-count]
                )
        return self.take(np.flatnonzero(is_selected))

    def to_frame(self) -> pd.DataFrame:
        order = self.compute_locus_order()
        rows, group_columns = self.rows[order], self.group_columns.astype("category").take(self.codes[order])
        parts = [
            self.loci.take(rows).to_frame(),
            group_columns,
            self.member_columns.take(order),
            self.locus_columns.take(rows),
        ]
        return pd.concat([part.reset_index(drop=True) for part in parts], axis=1)

    def _get_group_slices(self) -> list[slice]:
        boundaries = np.searchsorted(self.codes, np.arange(len(self.group_columns) + 1, dtype=self.codes.dtype))
        return [slice(start, end) for start, end in pairwise(boundaries)]
