"""Differentially accessible loci as a groups table."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from chromlineage.analyses.enrichment.annotation import NearestTss
from chromlineage.analyses.levels.changes import Changes
from chromlineage.core.arrays import Array
from chromlineage.core.loci import Loci
from chromlineage.core.membership_table import MembershipTable


def split_by_direction(changes: Sequence[Changes]) -> list[Changes]:
    """Split each comparison into two groups: the loci with increased accessibility, then those with decreased."""
    return [comparison.take(mask) for comparison in changes for mask in (comparison.is_rise, ~comparison.is_rise)]


def build_change_table(
    labels: pd.DataFrame, groups: Sequence[Changes], loci: Loci, nearest: NearestTss | None
) -> MembershipTable:
    """Concatenate `groups` into one table. `labels` has a row for each group."""

    def concatenate_field(field: str) -> Array:
        return np.concatenate([getattr(group, field) for group in groups]) if groups else np.empty(0, np.int32)

    codes = np.arange(len(groups), dtype=np.int32).repeat([len(group.rows) for group in groups])
    statistics = pd.DataFrame(
        {field: concatenate_field(field) for field in ("probability", "log2_fold_change", "q")}, copy=False
    )
    annotations = pd.DataFrame(index=range(len(loci)))
    if nearest is not None:
        annotations["gene"] = pd.Categorical.from_codes(nearest.gene, pd.Index(nearest.names))
        annotations["distance"] = pd.Series(nearest.distance).astype("Int64")
    return MembershipTable(loci, concatenate_field("rows"), codes, labels, statistics, annotations)
