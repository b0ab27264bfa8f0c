"""Enrichment of region sets such as ChIP peaks (George et al. 2021, sections 2.6 and 3.5)."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from chromlineage.analyses.enrichment.block_test import BlockNullModel
from chromlineage.analyses.enrichment.group_matrix import (
    LocusSets,
    build_membership_matrix,
    compute_ratio,
    decode_labels,
    order_by_p_value,
    round_statistic,
)
from chromlineage.core.arrays import Array, BoolArray, FloatArray, IntArray
from chromlineage.core.loci import NO_SUMMIT, Intervals, Peaks
from chromlineage.core.overlaps import flag_overlapping
from chromlineage.core.threads import parallel_map
from chromlineage.stats.multiple_testing import DEFAULT_FDR, adjust_benjamini_hochberg
from chromlineage.stats.tail_probabilities import compute_hypergeometric_tail


def find_bound_loci(loci: Intervals, regions: Peaks) -> BoolArray:
    """Return whether each locus contains a region's summit, or overlaps a region without a summit."""
    has_summit = regions.summit != NO_SUMMIT
    start, end = np.where(has_summit, [regions.summit, regions.summit + 1], [regions.start, regions.end])
    return flag_overlapping(loci, Intervals(regions.chromosomes, regions.chrom, start, end))


def compute_region_enrichment(
    loci: Intervals,
    weights: Mapping[str, Array],
    locus_sets: LocusSets,
    is_open: BoolArray,
    cell_types: Sequence[str],
    *,
    matched: bool,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Test each group against all loci, then test per cell type whether its open groups are the enriched ones.

    `weights` maps each region set to an array over loci: a mask of the bound loci, or their summed variant weights.
    `is_open` is groups × cell types. Return the tables of regions.tsv and region_cell_types.tsv.
    """
    run_test = (
        BlockNullModel.from_loci(loci, locus_sets).test_enrichment
        if matched
        else partial(_run_hypergeometric_test, build_membership_matrix(locus_sets.values(), len(loci)))
    )
    observed, expected, p = np.stack(parallel_map(run_test, weights.values()), axis=-1)
    group_sizes = np.array([len(rows) for rows in locus_sets.values()], dtype=np.int64)
    is_unweighted = all(locus_weights.dtype == bool for locus_weights in weights.values())
    group_indices, region_set_indices = pair_indices = order_by_p_value(p, observed - expected)
    table = pd.DataFrame(
        {
            "group": decode_labels(locus_sets, group_indices),
            "regions": decode_labels(weights, region_set_indices),
            "loci": group_sizes[group_indices],
            "observed": observed[pair_indices].astype(np.int64)
            if is_unweighted
            else round_statistic(observed[pair_indices]),
            "expected": round_statistic(expected[pair_indices]),
            "ratio": round_statistic(compute_ratio(observed, expected)[pair_indices]),
            "p": p[pair_indices],
            "q": adjust_benjamini_hochberg(p)[pair_indices],
        }
    )
    # The paper counts any excess as enriched, but groups with neighbouring loci have correlated counts under the null.
    is_enriched = p < DEFAULT_FDR if matched else observed > expected
    return table, _test_cell_type_association(is_enriched, is_open, list(weights), cell_types)


def _run_hypergeometric_test(membership_matrix: Any, weights: Array) -> tuple[IntArray, FloatArray, FloatArray]:
    """Return the observed and expected counts and p of the paper's test, which assumes exchangeable loci."""
    is_bound = weights > 0
    observed, group_sizes, bound_count = (
        membership_matrix @ is_bound,
        np.diff(membership_matrix.indptr),
        int(is_bound.sum()),
    )
    return (
        observed,
        group_sizes * (bound_count / len(weights)),
        compute_hypergeometric_tail(observed, len(weights), bound_count, group_sizes),
    )


def _test_cell_type_association(
    is_enriched: BoolArray, is_open: BoolArray, region_set_names: Sequence[str], cell_types: Sequence[str]
) -> pd.DataFrame:
    overlap_counts = is_enriched.T.astype(np.int64) @ is_open
    enriched_counts, open_counts = is_enriched.sum(axis=0), is_open.sum(axis=0)
    p = compute_hypergeometric_tail(overlap_counts, len(is_open), open_counts, enriched_counts[:, None])
    region_set_indices, cell_type_indices = pair_indices = order_by_p_value(p, overlap_counts)
    return pd.DataFrame(
        {
            "regions": decode_labels(region_set_names, region_set_indices),
            "cell_type": decode_labels(cell_types, cell_type_indices),
            "groups": len(is_open),
            "enriched": enriched_counts[region_set_indices],
            "open": open_counts[cell_type_indices],
            "enriched_and_open": overlap_counts[pair_indices],
            "p": p[pair_indices],
            "q": adjust_benjamini_hochberg(p)[pair_indices],
        }
    )
