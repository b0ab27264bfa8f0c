"""The result of `tree_cocluster`."""

from dataclasses import dataclass

import pandas as pd

from chromlineage.analyses.result import Result, SummaryField


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class TreeCoclusterResult(Result):
    """The tree-constrained clusters of cell types, and their co-clusters with the locus groups.

    Attributes
    ----------
    k
        The chosen number of clusters.
    cell_clusters
        A row per sampled cell type on the tree, with its cluster at each k.
    fit
        A row per k, with its squared error, its R² values and whether it is proven optimal.
    coclusters
        A row per k, group and cluster, with its mean and its two-state form.
    accessibility
        A row per group and cell type at the chosen k, with whether it is open. `enrichment` takes it as `coclusters`.
    group_means
        A row per group and cell type, with the fraction of the group's loci that are open in the cell type.
    unsampled
        A row per unsampled node, with its cluster at each k.
    projected
        A row per k and cell type outside the tree, with its nearest cluster.
    baselines
        A row per k and method (tree-constrained, k-means or hierarchical), with its goodness of fit.
    baseline_clusters
        A row per baseline method and cell type, with its cluster at each k.
    """

    k: int
    cell_clusters: pd.DataFrame
    fit: pd.DataFrame
    coclusters: pd.DataFrame
    accessibility: pd.DataFrame
    group_means: pd.DataFrame
    unsampled: pd.DataFrame
    projected: pd.DataFrame
    baselines: pd.DataFrame
    baseline_clusters: pd.DataFrame

    chosen_k = SummaryField[int]("counts", "chosen_k")
    is_optimal = SummaryField[bool]("counts", "optimal")
    r2_cell_type = SummaryField[float | None]("counts", "r2_cell_type")
    uses_comparable_calls = SummaryField[bool]("counts", "comparable", default=False)  # absent in release 0.1.0
