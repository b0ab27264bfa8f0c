"""A matrix of loci × cell types."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from chromlineage.core.arrays import Array, set_arrays_read_only
from chromlineage.core.loci import Loci

NO_STATE = -1


@dataclass(frozen=True, eq=False)
class Matrix:
    """Accessibility calls, signal or chromatin states, loci × cell types.

    Attributes
    ----------
    loci
        The locus of each row.
    cell_types
        The cell type of each column.
    values
        Shape (locus_count, cell_type_count). Calls are bool. Signal is float32, with NaN for missing values. States
        are int16 codes into `labels`, with -1 (`NO_STATE`) for missing values.
    labels
        The state labels; empty for calls and signal.
    """

    loci: Loci
    cell_types: tuple[str, ...]
    values: Array
    labels: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        set_arrays_read_only(self, "values")
        if self.values.shape != (len(self.loci), len(self.cell_types)):
            raise ValueError(
                f"values has shape {self.values.shape}, "
                f"but there are {len(self.loci)} loci and {len(self.cell_types)} cell types"
            )

    def __repr__(self) -> str:
        return f"Matrix({len(self.loci):,} loci × {len(self.cell_types)} cell types, {self.values.dtype})"

    def take(self, rows: Array | slice) -> Self:
        return replace(self, loci=self.loci.take(rows), values=self.values[rows])

    def select_cell_types(self, cell_types: Sequence[str]) -> Self:
        """Return the columns of `cell_types`, in that order."""
        if tuple(cell_types) == self.cell_types:
            return self
        columns = [self.cell_types.index(name) for name in cell_types]
        return replace(self, cell_types=tuple(cell_types), values=self.values.take(columns, axis=1))

    def to_frame(self) -> pd.DataFrame:
        """Convert to a table with one row per locus.

        Returns
        -------
        pandas.DataFrame
            The columns chrom, start, end and id, then one column per cell type. Calls are 0 and 1.
        """
        if self.labels:
            labels = pd.Index(self.labels)
            columns = zip(self.cell_types, self.values.T, strict=True)
            value_columns = pd.DataFrame({name: pd.Categorical.from_codes(codes, labels) for name, codes in columns})
        else:
            numbers = self.values.view("int8") if self.values.dtype == bool else self.values
            value_columns = pd.DataFrame(numbers, columns=list(self.cell_types))
        return pd.concat([self.loci.to_frame(), value_columns], axis=1)
