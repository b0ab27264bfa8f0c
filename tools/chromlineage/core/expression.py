"""A gene expression matrix."""

from collections import Counter
from dataclasses import dataclass

import pandas as pd

from chromlineage.core.arrays import FloatArray, set_arrays_read_only
from chromlineage.core.samples import format_replicate_column


@dataclass(frozen=True, eq=False)
class ExpressionTable:
    """Genes × samples in the units of the input, with NaN for missing values. A gene may have several rows.

    `genes` uses the annotation's name for each gene that it contains. `cell_types` has the cell type of each column.
    """

    genes: tuple[str, ...]
    cell_types: tuple[str, ...]
    values: FloatArray

    def __post_init__(self) -> None:
        set_arrays_read_only(self, "values")

    def __repr__(self) -> str:
        return f"ExpressionTable({len(self.genes):,} genes × {len(self.cell_types)} samples)"

    def to_frame(self) -> pd.DataFrame:
        """Return a table whose column names need no sample sheet: `B`, or `B_rep1` and `B_rep2`."""
        replicate_counts, replicate_numbers, columns = Counter(self.cell_types), Counter[str](), []
        for cell_type in self.cell_types:
            replicate_numbers[cell_type] += 1
            columns.append(
                format_replicate_column(cell_type, str(replicate_numbers[cell_type]))
                if replicate_counts[cell_type] > 1
                else cell_type
            )
        return pd.DataFrame(self.values, pd.Index(self.genes, name="gene"), columns).reset_index()
