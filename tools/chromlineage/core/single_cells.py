"""Single-cell data: cell and feature metadata, and chunks of the count matrix."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from chromlineage.core.arrays import Array, IntArray

NO_SAMPLE = -1


class SparseEntries(NamedTuple):
    """A chunk of the non-zero entries of a cells × features matrix, in coordinate (COO) format and in any order."""

    cell: IntArray
    feature: IntArray
    value: Array


@dataclass(frozen=True, eq=False)
class AxisAnnotation:
    """A metadata table with one row per cell or feature. `columns` maps each name to a lazy loader."""

    source: str
    names: pa.Array
    columns: Mapping[str, Callable[[], pd.Categorical | Array]]

    def __len__(self) -> int:
        return len(self.names)
