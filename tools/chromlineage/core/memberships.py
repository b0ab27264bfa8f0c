"""Groups of loci that may overlap, such as the differentially accessible loci of the branches of a lineage."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from chromlineage.core.arrays import Array, FloatArray, IntArray, sum_columns
from chromlineage.core.grouping import Grouping
from chromlineage.core.loci import Loci


@dataclass(frozen=True, eq=False)
class Memberships:
    """`rows` maps each group to its ascending row indices into `loci`. No group is empty."""

    loci: Loci
    rows: Mapping[str, IntArray]
    titles: Mapping[str, str] = field(default_factory=dict)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.rows)

    def sizes(self) -> IntArray:
        return np.array([len(rows) for rows in self.rows.values()], dtype=np.int64)

    def members(self) -> dict[str, IntArray]:
        return dict(self.rows)

    def compute_means(self, values: Array) -> FloatArray:
        """Return the column means of `values` within each group, shape (group_count, column_count)."""
        means = [sum_columns(values, rows) / len(rows) for rows in self.rows.values()]
        return np.array(means).reshape(len(self.rows), values.shape[1])

    def to_frame(self) -> pd.DataFrame:
        """Return one row per member, with the columns chrom, start, end, id and group."""
        rows = np.concatenate([np.empty(0, np.int64), *self.rows.values()])
        return self.loci.take(rows).to_frame().assign(group=np.repeat(self.names, self.sizes()))


Groups = Grouping | Memberships


def format_condition_group(direction: str, cell_type: str, condition: str) -> str:
    """Return the id of a group of differentially accessible loci from `compare`."""
    return f"{direction}:{cell_type} in {condition}"
