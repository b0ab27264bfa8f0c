"""The result of `stability`."""

from dataclasses import dataclass

import pandas as pd

from chromlineage.analyses.result import Result, SummaryField


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class StabilityResult(Result):
    """Cluster stability under resampling. Without a tree, every table except `locus_groups` is empty.

    Attributes
    ----------
    locus_groups
        A row per locus group, with the mean and the range of its Jaccard index.
    cell_type_clusters
        The same, with a row per k and cluster of cell types.
    cell_types
        A row per k and cell type, with the fraction of resamples in which it is in the cluster matched to its own.
    by_k
        A row per k, with the mean and the minimum stability of its clusters.
    """

    locus_groups: pd.DataFrame
    cell_type_clusters: pd.DataFrame
    cell_types: pd.DataFrame
    by_k: pd.DataFrame

    resample_count = SummaryField[int]("counts", "resamples")
    stability_threshold = SummaryField[float]("counts", "stable_from")
    largest_stable_k = SummaryField[int | None]("counts", "largest_stable_k")
