"""Locus clustering: graph construction, community detection, refinement, and the assignment of every locus."""

from dataclasses import dataclass, replace

import numpy as np

from chromlineage.analyses.locus_cluster.assignment import (
    AssignmentMethod,
    ClusterAssignment,
    assign_from_communities,
    assign_from_patterns,
)
from chromlineage.analyses.locus_cluster.by_levels import refine_by_levels, refine_patterns
from chromlineage.analyses.locus_cluster.graph import PairTests
from chromlineage.analyses.locus_cluster.louvain import GraphClusters, cluster_graph
from chromlineage.analyses.locus_cluster.spec import LocusClusterParameters
from chromlineage.analyses.locus_cluster.specific import MIN_SINGLETON_FRACTION, find_specific_groups
from chromlineage.analyses.locus_cluster.unnormalized_calls import assign_weak_loci, merge_equivalent_clusters
from chromlineage.analyses.locus_cluster.weighted_patterns import WeightedPatterns
from chromlineage.analyses.snapshot_index.index_sets import find_index_sets
from chromlineage.core.arrays import BoolArray, IntArray
from chromlineage.core.grouping import NO_GROUP
from chromlineage.core.normalized_calls import NormalizedCalls
from chromlineage.core.patterns import find_unique_rows

DEFAULT_FDRS = (0.001, 0.01, 0.05, 0.1, 0.2)  # from the paper's choice for 78 cell types to what a dozen need
MIN_CONNECTED_FRACTION = 0.9  # the fraction of its loci that a usable graph connects
MIN_GRAPH_CELL_TYPES = 8  # with fewer, hardly any overlap of two loci can be significant
MAX_UBIQUITOUS_CLOSED = 1  # the number of cell types in which a ubiquitous locus may be closed
MAX_FDR_TABLE_EDGES = 150_000  # sufficient for a trial that only contributes a row to the FDR table


@dataclass(frozen=True, eq=False)
class LocusClusters:
    assignment: ClusterAssignment
    method: str  # graph, patterns, or single where neither finds a cluster
    pair_tests: PairTests | None
    trials: list[GraphClusters]  # the last one is in use if the method is graph
    candidate_count: int  # the number of loci from which the graph is sampled
    is_refined_by_levels: bool = False


def cluster_loci(
    calls: BoolArray, parameters: LocusClusterParameters, seed: int, normalized: NormalizedCalls | None = None
) -> LocusClusters:
    """Cluster the rows of `calls`. The result is independent of the row order, but not of the column order.

    If `normalized` is given, it alone determines the shared clusters, and weaker loci are only assigned to them.
    """
    clusters = _find_shared_clusters(calls if normalized is None else normalized.calls, parameters, seed)
    assignment, combined_calls = clusters.assignment, calls if normalized is None else calls | normalized.calls
    if (
        normalized is not None
        and parameters.refine
        and clusters.method == "graph"
        and (combined_calls != normalized.calls).any()
    ):
        merge_equivalent_clusters(assignment, combined_calls, parameters.resolution, seed)
    if (
        normalized is not None
        and normalized.centered_levels is not None
        and parameters.refine
        and clusters.method != "single"
    ):
        if clusters.method == "patterns":
            refine_patterns(assignment, normalized, parameters)
        else:
            refine_by_levels(assignment, normalized.centered_levels, None, parameters.min_cluster_size)
        clusters = replace(clusters, is_refined_by_levels=True)
    if not parameters.place:
        return clusters
    row_sums = combined_calls.sum(axis=1)
    is_broad = row_sums >= parameters.min_open
    if normalized is not None:
        assign_weak_loci(assignment, normalized.calls, combined_calls, is_broad & (assignment.labels == NO_GROUP), seed)
    if parameters.specific and clusters.method != "patterns":
        is_narrow, min_singleton_size = (row_sums > 0) & ~is_broad, MIN_SINGLETON_FRACTION * float(is_broad.sum())
        if normalized is not None and is_narrow.any():
            is_specific = normalized.calls.any(axis=1) & (normalized.breadths <= row_sums)
            # Scale the threshold by the fraction of the loci that qualify.
            min_singleton_size *= is_specific[is_narrow].mean()
            is_narrow &= is_specific
        _assign_specific_loci(
            assignment, combined_calls, np.flatnonzero(is_narrow), min_singleton_size, parameters.min_cluster_size
        )
    return clusters


def _assign_specific_loci(
    assignment: ClusterAssignment, calls: BoolArray, narrow_rows: IntArray, min_singleton_size: float, min_size: int
) -> None:
    patterns, inverse, counts = find_unique_rows(calls[narrow_rows])
    labels = find_specific_groups(patterns, counts, min_singleton_size, min_size)[inverse]
    is_grouped = labels != NO_GROUP
    assignment.set_rows(
        narrow_rows[is_grouped], assignment.labels.max() + 1 + labels[is_grouped], AssignmentMethod.SPECIFIC, np.nan
    )


def _find_shared_clusters(calls: BoolArray, parameters: LocusClusterParameters, seed: int) -> LocusClusters:
    patterns, inverse, counts = find_unique_rows(calls)
    row_sums = patterns.sum(axis=1)
    is_ubiquitous = row_sums >= max(calls.shape[1] - MAX_UBIQUITOUS_CLOSED, parameters.min_open)
    is_candidate = (row_sums >= parameters.min_open) & ~is_ubiquitous
    # Each locus is represented by its pattern index, and every subsample is a prefix of this permutation.
    shuffled_loci = np.random.default_rng(seed).permutation(np.arange(len(patterns)).repeat(counts * is_candidate))

    pair_tests, trials = _run_fdr_trials(patterns, shuffled_loci, parameters, seed)
    graph = trials[-1] if trials and trials[-1].cluster_count else None
    if not (graph and (parameters.fdr or graph.connected_fraction >= MIN_CONNECTED_FRACTION)):
        is_abundant = np.bincount(inverse, find_index_sets(calls).codes != NO_GROUP) > 0
        abundant_fraction = is_abundant[shuffled_loci].mean() if pair_tests else is_abundant.any()
        if abundant_fraction > (graph.clustered_fraction if graph else 0):
            assignment = assign_from_patterns(patterns, counts, is_abundant, parameters)
            return LocusClusters(assignment.select_rows(inverse), "patterns", pair_tests, trials, len(shuffled_loci))

    if pair_tests and graph:
        assignment = assign_from_communities(patterns, shuffled_loci, pair_tests.rows, graph.labels, parameters)
    else:
        assignment = ClusterAssignment.create_unassigned(len(patterns))
        assignment.set_rows(is_candidate, 0, AssignmentMethod.LIKELIHOOD)
    assignment.set_rows(is_ubiquitous, assignment.labels.max() + 1, AssignmentMethod.UBIQUITOUS)
    return LocusClusters(
        assignment.select_rows(inverse), "graph" if graph else "single", pair_tests, trials, len(shuffled_loci)
    )


def collect_fdr_trials(clusters: LocusClusters, parameters: LocusClusterParameters, seed: int) -> list[GraphClusters]:
    """Return a trial for each of `DEFAULT_FDRS` and the chosen FDR. Missing trials are run on a subsampled graph."""
    if clusters.pair_tests is None:
        return []
    trials_by_fdr = {trial.fdr: trial for trial in clusters.trials}
    fast_parameters = replace(parameters, engine=LocusClusterParameters.engine)
    return [
        trials_by_fdr.get(fdr)
        or cluster_graph(clusters.pair_tests, fdr, clusters.candidate_count, fast_parameters, seed, MAX_FDR_TABLE_EDGES)
        for fdr in sorted({*DEFAULT_FDRS, *trials_by_fdr})
    ]


def _run_fdr_trials(
    patterns: BoolArray, shuffled_loci: IntArray, parameters: LocusClusterParameters, seed: int
) -> tuple[PairTests | None, list[GraphClusters]]:
    """Cluster the graph at `parameters.fdr`, or else at each of `DEFAULT_FDRS` until it connects enough loci."""
    if len(shuffled_loci) < 2 or (patterns.shape[1] < MIN_GRAPH_CELL_TYPES and not parameters.fdr):
        return None, []
    pair_tests = PairTests(
        WeightedPatterns.from_loci(patterns, _truncate_to_pattern_count(shuffled_loci, parameters.graph_size))
    )
    trials = []
    for fdr in (parameters.fdr,) if parameters.fdr else DEFAULT_FDRS:
        trials.append(cluster_graph(pair_tests, fdr, len(shuffled_loci), parameters, seed))
        if trials[-1].cluster_count and trials[-1].connected_fraction >= MIN_CONNECTED_FRACTION:
            break
    return pair_tests, trials


def _truncate_to_pattern_count(loci: IntArray, max_pattern_count: int) -> IntArray:
    """Return the longest prefix of `loci` (pattern indices) with at most `max_pattern_count` distinct values."""
    first_indices = np.sort(np.unique(loci, return_index=True)[1])
    return loci[: first_indices[max_pattern_count]] if len(first_indices) > max_pattern_count else loci
