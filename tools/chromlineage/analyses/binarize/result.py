"""The result of `binarize`."""

from dataclasses import dataclass

import pandas as pd

from chromlineage.analyses.result import FileResult, SummaryField
from chromlineage.core.matrix import Matrix


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class BinarizeResult(FileResult):
    """The binary accessibility calls, and their statistics.

    Attributes
    ----------
    calls
        Loci × cell types: whether each locus is open.
    samples
        A row per sample, with its numbers of peaks and open loci.
    cell_types
        A row per cell type, with its replicates, how many must agree, and its open loci.
    replicates
        A row per pair of replicates, with the Jaccard index of their open loci.
    """

    calls: Matrix
    samples: pd.DataFrame
    cell_types: pd.DataFrame
    replicates: pd.DataFrame

    sample_count = SummaryField[int]("counts", "samples")
    cell_type_count = SummaryField[int]("counts", "cell_types")
    threshold = SummaryField[float | None]("parameters", "threshold")
    min_replicates = SummaryField[int | None]("parameters", "min_replicates")
