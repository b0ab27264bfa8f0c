"""The result of `snapshot_index`."""

from dataclasses import dataclass

import pandas as pd

from chromlineage.analyses.result import Result, SummaryField
from chromlineage.core.grouping import Grouping


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SnapshotIndexResult(Result):
    """The index sets.

    Attributes
    ----------
    groups
        The index set of each locus. A locus of a rare set has none.
    order
        The cell type of each digit of an index.
    sets
        A row per abundant set, with its size and the cell types in which it is open.
    sizes
        A row per distinct set size, rare sets included.
    """

    groups: Grouping
    order: tuple[str, ...]
    sets: pd.DataFrame
    sizes: pd.DataFrame

    index_order = SummaryField[list[str]]("counts", "index_order")
    min_size = SummaryField[int]("counts", "min_size")
    set_count = SummaryField[int]("counts", "sets")
    abundant_set_count = SummaryField[int]("counts", "abundant_sets")
    abundant_fraction = SummaryField[float]("counts", "abundant_share")
