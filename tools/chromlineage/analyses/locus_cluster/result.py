"""The result of `locus_cluster`."""

from dataclasses import dataclass

import pandas as pd

from chromlineage.analyses.result import Result, SummaryField
from chromlineage.core.grouping import Grouping


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class LocusClusterResult(Result):
    """The clusters of loci.

    Attributes
    ----------
    groups
        The group of each locus, with the details `placement` and `confidence`.
    clusters
        A row per group, with its size, type (the column `kind`) and name.
    profiles
        A row per group and cell type, with the fraction of its loci that are open there.
    fdr_table
        A row per FDR that was tried, with its connected loci and clusters.
    """

    groups: Grouping
    clusters: pd.DataFrame
    profiles: pd.DataFrame
    fdr_table: pd.DataFrame

    group_count = SummaryField[int]("counts", "groups")
    method = SummaryField[str]("counts", "method")
    fdr = SummaryField[float | None]("counts", "fdr")
    specific_group_count = SummaryField[int]("counts", "specific_groups", default=0)  # absent in release 0.1.0
    uses_comparable_calls = SummaryField[bool]("counts", "comparable", default=False)  # absent in release 0.1.0
    is_refined_by_levels = SummaryField[bool]("counts", "refined_by_levels", default=False)  # absent in release 0.1.0
    min_open = SummaryField[int]("parameters", "min_open")
    resolution = SummaryField[float]("parameters", "resolution")
    is_refined = SummaryField[bool]("parameters", "refine")
