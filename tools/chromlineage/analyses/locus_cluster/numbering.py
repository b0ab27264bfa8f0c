"""Conversion of cluster labels to a `Grouping` with group ids."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from chromlineage.analyses.locus_cluster.assignment import AssignmentMethod, ClusterAssignment
from chromlineage.core.arrays import BoolArray, FloatArray
from chromlineage.core.grouping import NO_GROUP, SPECIFIC_PREFIX, UBIQUITOUS, Grouping, is_specific
from chromlineage.core.loci import Loci

CONFIDENCE_DECIMALS = 3


def build_grouping(loci: Loci, assignment: ClusterAssignment) -> Grouping:
    """Order and name the groups: shared clusters by decreasing size, then specific groups likewise, then ubiquitous."""
    sizes = np.bincount(assignment.labels + 1)[1:]
    labels_by_size = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    is_specific_label, is_ubiquitous_label = (
        np.isin(labels_by_size, assignment.labels[assignment.methods == method])
        for method in (AssignmentMethod.SPECIFIC, AssignmentMethod.UBIQUITOUS)
    )
    group_ids = {
        label: f"L{rank}"
        for rank, label in enumerate(labels_by_size[~is_specific_label & ~is_ubiquitous_label], start=1)
    }
    group_ids |= {
        label: f"{SPECIFIC_PREFIX}{rank}" for rank, label in enumerate(labels_by_size[is_specific_label], start=1)
    }
    group_ids |= dict.fromkeys(labels_by_size[is_ubiquitous_label], UBIQUITOUS)
    codes = np.full(len(sizes) + 1, NO_GROUP, dtype=np.int32)
    codes[list(group_ids)] = np.arange(len(group_ids))
    details: dict[str, Any] = {
        "placement": pd.Categorical.from_codes(
            assignment.methods, pd.Index([method.name.lower() for method in AssignmentMethod])
        ),
        "confidence": assignment.confidence.round(CONFIDENCE_DECIMALS).astype(np.float32),
    }
    return Grouping(loci, tuple(group_ids.values()), codes[assignment.labels], details)


def compute_defining_fractions(
    groups: Grouping, assignment: ClusterAssignment, normalized_calls: BoolArray, open_fractions: FloatArray
) -> FloatArray:
    """Return the means of the calls that formed each group, shape (group_count, cell_type_count), for naming it."""
    strong_groups = replace(groups, codes=np.where(assignment.methods == AssignmentMethod.WEAK, NO_GROUP, groups.codes))
    is_specific_group = np.array([is_specific(name) for name in groups.names], dtype=bool)[:, None]
    return np.where(
        is_specific_group,
        np.maximum(open_fractions, strong_groups.compute_means(normalized_calls)),
        strong_groups.compute_means(normalized_calls),
    )


def get_group_type(group: str) -> str:
    return "specific" if is_specific(group) else UBIQUITOUS if group == UBIQUITOUS else "shared"
