"""The `locus-cluster` tool."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from chromlineage.analyses.levels.evidence import read_comparable
from chromlineage.analyses.locus_cluster.assignment import AssignmentMethod
from chromlineage.analyses.locus_cluster.cluster import (
    MIN_CONNECTED_FRACTION,
    MIN_GRAPH_CELL_TYPES,
    LocusClusters,
    cluster_loci,
    collect_fdr_trials,
)
from chromlineage.analyses.locus_cluster.louvain import GraphClusters
from chromlineage.analyses.locus_cluster.numbering import (
    CONFIDENCE_DECIMALS,
    build_grouping,
    compute_defining_fractions,
    get_group_type,
)
from chromlineage.analyses.locus_cluster.result import LocusClusterResult
from chromlineage.analyses.locus_cluster.spec import FDR_TRIALS_OUTPUT, LocusClusterParameters, LocusClusterSpec
from chromlineage.analyses.summarize.group_names import name_groups
from chromlineage.analyses.tool import tool
from chromlineage.core.arrays import BoolArray, IntArray, sum_columns
from chromlineage.core.errors import SettingError
from chromlineage.core.grouping import is_specific
from chromlineage.core.log import log
from chromlineage.core.names import sort_naturally
from chromlineage.io.tables.matrix import read_calls
from chromlineage.io.trees.lineage import read_lineage


@tool(LocusClusterSpec)
def locus_cluster(options: LocusClusterSpec) -> LocusClusterResult:
    """Cluster loci that are open in the same cell types (George et al. 2021, section 2.2).

    Two loci are joined by an edge when they share significantly many open cell types (hypergeometric test), and the
    Louvain algorithm clusters that graph. The groups are L1, L2, … by decreasing size, and `ubiquitous` for loci closed
    in at most one cell type. Loci of one cell type or a small clade form specific_1, specific_2, …. `groups.titles` has
    a name for each group. With fewer than 8 cell types, or no usable graph, each abundant call pattern is a cluster.

    With `levels`, the depth-normalized calls are clustered, so sequencing depth does not confound the clusters.
    Normalized accessibility from counts or tracks then refines them by k-means.
    """
    matrix = read_calls(options.calls)
    matrix = matrix.select_cell_types(sort_naturally(matrix.cell_types))
    validate_min_open(options, len(matrix.cell_types))
    lineage = None if options.tree is None else read_lineage(options.tree, matrix.cell_types)
    normalized = read_comparable(options.levels, matrix)
    clustering = cluster_loci(matrix.values, options, options.seed, normalized)
    groups = build_grouping(matrix.loci, clustering.assignment)
    if not groups.names:
        log.warning(
            "no group was formed: too few loci are open in enough cell types (--min-open is %d)", options.min_open
        )
    else:
        _log_clustering_method(clustering, options, len(matrix.cell_types))

    sizes, open_fractions = groups.sizes(), groups.compute_means(matrix.values)
    defining_fractions = (
        open_fractions
        if normalized is None
        else compute_defining_fractions(groups, clustering.assignment, normalized.calls, open_fractions)
    )
    titles = dict(
        zip(groups.names, name_groups(defining_fractions, matrix.cell_types, lineage, open_fractions), strict=True)
    )
    scale = 10**CONFIDENCE_DECIMALS  # sums of integers do not depend on the row order
    clusters = {
        "group": groups.names,
        "size": sizes,
        "mean_open": open_fractions.sum(axis=1),
        "mean_confidence": groups.compute_means(np.rint(scale * clustering.assignment.confidence)[:, None])[:, 0]
        / scale,
        "kind": list(map(get_group_type, groups.names)),
        "group_name": list(titles.values()),
    }
    profiles = {
        "group": np.repeat(groups.names, len(matrix.cell_types)),
        "cell_type": matrix.cell_types * len(sizes),
        "size": sizes.repeat(len(matrix.cell_types)),
        "open_share": open_fractions.ravel(),
        "group_name": np.repeat(list(titles.values()), len(matrix.cell_types)),
    }
    is_eligible = ~np.isin(clustering.assignment.methods, [AssignmentMethod.SET_ASIDE, AssignmentMethod.SPECIFIC])
    chosen_fdr = clustering.trials[-1].fdr if clustering.method == "graph" else None
    counts = {
        "loci": len(matrix.loci),
        "cell_types": len(matrix.cell_types),
        "eligible_loci": is_eligible.sum(),
        "grouped_loci": sizes.sum(),
        "graph_loci": clustering.pair_tests.rows.locus_count if clustering.pair_tests else 0,
        "groups": len(sizes),
        "specific_groups": sum(map(is_specific, groups.names)),
        "specific_loci": np.count_nonzero(clustering.assignment.methods == AssignmentMethod.SPECIFIC),
        "explained": _compute_explained_variance(matrix.values[is_eligible], groups.codes[is_eligible]),
        "comparable": normalized is not None,
        "method": clustering.method,
        "refined_by_levels": clustering.is_refined_by_levels,
        "fdr": chosen_fdr,
    }
    log.info("%s groups contain %s of %s loci", f"{len(sizes):,}", f"{sizes.sum():,}", f"{len(matrix.loci):,}")
    return LocusClusterResult(
        groups=replace(groups, titles=titles),
        clusters=pd.DataFrame(clusters),
        profiles=pd.DataFrame(profiles),
        fdr_table=_tabulate_fdr_trials(collect_fdr_trials(clustering, options, options.seed), chosen_fdr),
        counts=counts,
    )


def validate_min_open(parameters: LocusClusterParameters, cell_type_count: int) -> None:
    """Reject a `min_open` above `cell_type_count`. The default is always accepted: smaller studies do not use it."""
    if parameters.min_open > max(cell_type_count, LocusClusterParameters.min_open):
        raise SettingError(f"min_open is {parameters.min_open}, but there are only {cell_type_count} cell types")


def _tabulate_fdr_trials(trials: list[GraphClusters], chosen_fdr: float | None) -> pd.DataFrame:
    rows = [
        (
            trial.fdr,
            trial.p_cutoff,
            trial.connected_fraction,
            trial.cluster_count,
            trial.clustered_fraction,
            trial.fdr == chosen_fdr,
        )
        for trial in trials
    ]
    return pd.DataFrame(rows, columns=FDR_TRIALS_OUTPUT.column_names)


def _log_clustering_method(clustering: LocusClusters, parameters: LocusClusterParameters, cell_type_count: int) -> None:
    if clustering.method == "single":
        log.warning("No loci are significantly co-accessible, so they were not divided into clusters")
    elif clustering.method == "patterns" and clustering.is_refined_by_levels:
        log.info("The clusters were initialized from the most frequent call patterns, and refined on --levels")
    elif clustering.method == "patterns" and not parameters.fdr and cell_type_count < MIN_GRAPH_CELL_TYPES:
        log.info("With fewer than %d cell types, the abundant call patterns are the clusters", MIN_GRAPH_CELL_TYPES)
    elif clustering.method == "patterns":
        log.warning(
            "Too few loci are significantly co-accessible for graph clustering, so each abundant call pattern is a "
            "cluster, regardless of --min-cluster-size and --min-open"
        )
    else:
        graph = clustering.trials[-1]
        log_message = log.info if graph.connected_fraction >= MIN_CONNECTED_FRACTION else log.warning
        log_message(
            "The clusters were initialized from the %.0f%% of loci significantly co-accessible with another (FDR %g)",
            100 * graph.connected_fraction,
            graph.fdr,
        )


def _compute_explained_variance(calls: BoolArray, codes: IntArray) -> float:
    """Return 1 − within-group sum of squares / total sum of squares, each summed over the cell types.

    Loci without a group count as one additional group. The result is NaN if all rows are equal.
    """
    if not len(codes):
        return math.nan
    _, sizes = np.unique(codes, return_counts=True)
    members = np.split(np.argsort(codes, kind="stable"), sizes.cumsum()[:-1])
    open_counts = np.array([sum_columns(calls, rows) for rows in members])
    within_sum_of_squares = (open_counts * (1 - open_counts / sizes[:, None])).sum()
    total_sum_of_squares = (open_counts.sum(axis=0) * (1 - open_counts.sum(axis=0) / len(codes))).sum()
    return float(1 - within_sum_of_squares / total_sum_of_squares) if total_sum_of_squares else math.nan
