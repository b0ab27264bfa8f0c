"""The source data of a figure, as the columns of one tidy table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from chromlineage.core.arrays import Array


@dataclass(frozen=True, eq=False)
class DataColumn:
    """A column of shape (rows,) or (variants, rows). With `labels`, `values` are indices into it, and -1 is missing."""

    values: Array
    labels: Sequence[str] | None = None

    @classmethod
    def from_strings(cls, strings: Sequence[str]) -> Self:
        codes, labels = pd.factorize(np.array(strings, dtype=object))
        return cls(codes, list(labels))

    def select_variant(self, index: int) -> DataColumn:
        return DataColumn(self.values[index], self.labels) if self.values.ndim == 2 else self


def build_data_frame(columns: Mapping[str, DataColumn]) -> pd.DataFrame:
    """Return the first variant of `columns` as a DataFrame, with label indices decoded."""
    decoded_columns = {}
    for title, column in columns.items():
        values = column.select_variant(0).values
        decoded_columns[title] = (
            values if column.labels is None else np.array([*column.labels, None], dtype=object)[values]
        )
    return pd.DataFrame(decoded_columns)
