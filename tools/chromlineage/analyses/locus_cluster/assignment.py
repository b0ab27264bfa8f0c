"""Assignment of every call pattern to a cluster, from the graph's communities or from the abundant patterns."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np
from scipy.special import logit

from chromlineage.analyses.locus_cluster.mixture import BernoulliMixture
from chromlineage.analyses.locus_cluster.refine import split_and_merge
from chromlineage.analyses.locus_cluster.spec import LocusClusterParameters
from chromlineage.analyses.locus_cluster.weighted_patterns import WeightedPatterns
from chromlineage.core.arrays import BoolArray, FloatArray, IntArray
from chromlineage.core.grouping import NO_GROUP

SEARCH_SAMPLE_SIZE = 15_000  # loci on which clusters are split and merged, which takes many fits
FIT_SAMPLE_SIZE = 100_000  # loci for the final fit
FINAL_EM_ITERATIONS = 3
CALL_ERROR_RATE = 0.05  # after the usual FDR of peak callers


class AssignmentMethod(IntEnum):
    """How a locus was assigned to its group, or why it has none. The lowercase names fill the column `placement`."""

    GRAPH = 0
    REFINED = 1
    LIKELIHOOD = 2
    PATTERN = 3
    UBIQUITOUS = 4
    SET_ASIDE = 5
    UNPLACED = 6
    SPECIFIC = 7
    WEAK = 8
    LEVELS = 9


@dataclass(frozen=True, eq=False)
class ClusterAssignment:
    """A label, an `AssignmentMethod` and a confidence for each row. Ubiquitous rows have a separate label."""

    labels: IntArray
    methods: IntArray
    confidence: FloatArray

    @classmethod
    def create_unassigned(cls, row_count: int) -> Self:
        return cls(
            np.full(row_count, NO_GROUP),
            np.full(row_count, AssignmentMethod.SET_ASIDE, np.int8),
            np.full(row_count, np.nan),
        )

    def set_rows(
        self,
        rows: BoolArray | IntArray,
        labels: IntArray | int,
        method: AssignmentMethod,
        confidence: FloatArray | float = 1.0,
    ) -> None:
        self.labels[rows], self.methods[rows], self.confidence[rows] = labels, method, confidence

    def select_rows(self, rows: IntArray) -> Self:
        return type(self)(self.labels[rows], self.methods[rows], self.confidence[rows])


def assign_from_communities(
    patterns: BoolArray,
    shuffled_loci: IntArray,
    nodes: WeightedPatterns,
    community_labels: IntArray,
    parameters: LocusClusterParameters,
) -> ClusterAssignment:
    """Fit a mixture to the communities, refine it, and assign each locus to its most probable cluster."""
    mixture = BernoulliMixture.from_labels(nodes, community_labels)
    candidates = WeightedPatterns.from_loci(patterns, shuffled_loci)
    has_community = community_labels != NO_GROUP
    members, community_labels = nodes.select_rows(has_community), community_labels[has_community]
    if parameters.refine:
        mixture = split_and_merge(
            WeightedPatterns.from_loci(patterns, shuffled_loci[:SEARCH_SAMPLE_SIZE]), mixture, parameters.resolution
        )
        mixture = mixture.run_em(
            WeightedPatterns.from_loci(patterns, shuffled_loci[:FIT_SAMPLE_SIZE]), FINAL_EM_ITERATIONS
        )
        mixture = _drop_small_clusters(mixture, candidates, parameters.min_cluster_size)
    assignment = ClusterAssignment.create_unassigned(len(patterns))
    if parameters.place:
        labels, confidence = mixture.assign_patterns(candidates.patterns)
        assignment.set_rows(candidates.ids, labels, AssignmentMethod.LIKELIHOOD, confidence)
    else:
        assignment.set_rows(candidates.ids, NO_GROUP, AssignmentMethod.UNPLACED, np.nan)
    posteriors, _ = mixture.compute_posteriors(members)
    labels = posteriors.argmax(axis=0) if parameters.refine else community_labels
    assignment.set_rows(members.ids, labels, AssignmentMethod.GRAPH, posteriors[labels, np.arange(len(members))])
    # Each community corresponds to the cluster of largest overlap. Its loci in other clusters count as refined.
    overlap_counts = np.zeros((community_labels.max() + 1, len(mixture)))
    np.add.at(overlap_counts, (community_labels, labels), members.weights)
    assignment.methods[members.ids[labels != overlap_counts.argmax(axis=1)[community_labels]]] = (
        AssignmentMethod.REFINED
    )
    return assignment


def _drop_small_clusters(mixture: BernoulliMixture, rows: WeightedPatterns, min_size: int) -> BernoulliMixture:
    sizes = np.bincount(mixture.assign_patterns(rows.patterns)[0], rows.weights, len(mixture))
    return mixture.select_clusters(sizes >= min(min_size, sizes.max()))


def assign_from_patterns(
    patterns: BoolArray, counts: IntArray, is_abundant: BoolArray, parameters: LocusClusterParameters
) -> ClusterAssignment:
    """Make each abundant pattern a cluster, and assign rare patterns as abundant ones observed with call errors."""
    assignment = ClusterAssignment.create_unassigned(len(patterns))
    abundant_indices = np.flatnonzero(is_abundant)
    is_rare = ~is_abundant & patterns.any(axis=1)
    assignment.set_rows(abundant_indices, np.arange(len(abundant_indices)), AssignmentMethod.PATTERN)
    assignment.methods[abundant_indices[patterns[abundant_indices].all(axis=1)]] = AssignmentMethod.UBIQUITOUS
    assignment.methods[is_rare] = AssignmentMethod.UNPLACED
    if parameters.place and is_rare.any():
        centers, correct_call_log_odds = patterns[abundant_indices], logit(1 - CALL_ERROR_RATE)
        log_odds = np.where(centers, correct_call_log_odds, -correct_call_log_odds)
        log_all_closed = np.log(counts[abundant_indices]) - correct_call_log_odds * centers.sum(axis=1)
        mixture = BernoulliMixture(log_odds, log_all_closed[:, None].repeat(patterns.shape[1] + 1, axis=1))
        labels, confidence = mixture.assign_patterns(patterns[is_rare])
        assignment.set_rows(is_rare, labels, AssignmentMethod.LIKELIHOOD, confidence)
    return assignment
