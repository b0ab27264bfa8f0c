"""The result of `qda_rescue`."""

from dataclasses import dataclass

import pandas as pd

from chromlineage.analyses.result import Result, SummaryField
from chromlineage.core.grouping import Grouping
from chromlineage.core.matrix import Matrix
from chromlineage.core.memberships import Memberships


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class QdaRescueResult(Result):
    """The index sets and calls after reclassification by quadratic discriminant analysis of the signal.

    Attributes
    ----------
    groups
        The new set of each locus, with the details `original_group` and `posterior`.
    calls
        Loci × cell types: the corrected calls.
    meta_groups
        The meta set of each locus.
    sets
        A row per set, with its size before and after the rescue.
    cell_types
        A row per cell type, with its numbers of changed calls.
    rescued_loci
        Each set's original and added loci, and each cell type's changed calls, as groups.
    kmeans_groups
        The cluster of each locus by k-means on the signal. None with `kmeans=0`.
    kmeans
        A row per set, with the k-means cluster of largest overlap. None with `kmeans=0`.
    """

    groups: Grouping
    calls: Matrix
    meta_groups: Grouping
    sets: pd.DataFrame
    cell_types: pd.DataFrame
    rescued_loci: Memberships
    kmeans_groups: Grouping | None
    kmeans: pd.DataFrame | None

    rescued_count = SummaryField[int]("counts", "rescued")
    meta_set_count = SummaryField[int]("counts", "meta_sets")
    form = SummaryField[str]("parameters", "form")
    normalization = SummaryField[str]("parameters", "normalize")
    round_count = SummaryField[int]("parameters", "rounds")
    kmeans_cluster_count = SummaryField[int]("parameters", "kmeans", default=0)  # absent in release 0.1.0

    @property
    def _rescued_loci(self) -> pd.DataFrame | None:
        return self.rescued_loci.to_frame() if self.rescued_loci.names else None
