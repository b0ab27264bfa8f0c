"""The result of `master_list`."""

from dataclasses import dataclass

import pandas as pd

from chromlineage.analyses.result import FileResult, SummaryField
from chromlineage.core.loci import Loci


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class MasterListResult(FileResult):
    """The consensus peak set.

    Attributes
    ----------
    loci
        The consensus peaks, which do not overlap.
    samples
        A row per sample, with its numbers of peaks and of peaks without a summit.
    """

    loci: Loci
    samples: pd.DataFrame

    method = SummaryField[str]("parameters", "method")
    window = SummaryField[int]("parameters", "window")
