"""The result of `pseudobulk`."""

from dataclasses import dataclass

import pandas as pd

from chromlineage.analyses.result import Result, SummaryField
from chromlineage.core.matrix import Matrix


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class PseudobulkResult(Result):
    """The pseudobulk counts, and their sample sheet.

    Attributes
    ----------
    matrix
        Loci × samples: the summed counts of every sample.
    samples
        The sample sheet, without the excluded samples.
    cells
        A row per sample, with its cell count, its total count at the loci, and whether it is in the sample sheet.
    """

    matrix: Matrix
    samples: pd.DataFrame
    cells: pd.DataFrame

    cell_count = SummaryField[int]("counts", "cells")
