"""Consensus calls per cell type from the calls of its replicates."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from chromlineage.core.arrays import BoolArray
from chromlineage.core.column_stack import stack_columns
from chromlineage.core.samples import Sample, group_by_cell_type


def count_required_replicates(replicate_count: int, min_replicates: int | None) -> int:
    """Return `min_replicates`, or by default half of `replicate_count` but at least 2; at most `replicate_count`."""
    return min(replicate_count, min_replicates or max(-(-replicate_count // 2), 2))


def combine_replicates(samples: Sequence[Sample], calls: Sequence[BoolArray], min_replicates: int | None) -> BoolArray:
    """Return calls of loci × cell types: open where at least `count_required_replicates` replicates are open."""
    columns = [
        np.asarray(np.sum([calls[index] for index in sample_indices], axis=0, dtype=np.int16))
        >= count_required_replicates(len(sample_indices), min_replicates)
        for sample_indices in group_by_cell_type(samples).values()
    ]
    return stack_columns(columns)


def compute_replicate_agreement(samples: Sequence[Sample], calls: Sequence[BoolArray]) -> pd.DataFrame:
    """Return the Jaccard index of the open loci for each pair of replicates."""
    rows = []
    for cell_type, sample_indices in group_by_cell_type(samples).items():
        for a, b in combinations(sample_indices, 2):
            union_size = np.count_nonzero(calls[a] | calls[b])
            jaccard = np.count_nonzero(calls[a] & calls[b]) / union_size if union_size else np.nan
            rows.append((cell_type, samples[a].replicate, samples[b].replicate, jaccard))
    return pd.DataFrame(rows, columns=["cell_type", "replicate_a", "replicate_b", "jaccard"])
