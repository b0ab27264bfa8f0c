"""Adjust the clusters of depth-normalized calls with the unnormalized calls.

These steps create no cluster, so sequencing depth cannot create one.
"""

import numpy as np

from chromlineage.analyses.locus_cluster.assignment import SEARCH_SAMPLE_SIZE, AssignmentMethod, ClusterAssignment
from chromlineage.analyses.locus_cluster.mixture import BernoulliMixture
from chromlineage.analyses.locus_cluster.refine import are_apart, merge
from chromlineage.analyses.locus_cluster.weighted_patterns import WeightedPatterns
from chromlineage.core.arrays import BoolArray, IntArray
from chromlineage.core.grouping import NO_GROUP
from chromlineage.core.patterns import find_unique_rows

MAX_MERGE_LOSS_FRACTION = 0.01  # of the log-likelihood that the clusters gain over a single cluster


def merge_equivalent_clusters(assignment: ClusterAssignment, calls: BoolArray, resolution: float, seed: int) -> None:
    """Merge, in place, clusters that are open in the same cell types and differ only in where they are strongest.

    Restricting every cell type to its strongest loci can fragment a broad programme. The merge is applied only if
    `calls` form well-separated clusters at a negligible loss of likelihood; in a continuum, depth would determine it.
    """
    is_clustered = (assignment.labels != NO_GROUP) & (assignment.methods != AssignmentMethod.UBIQUITOUS)
    if not is_clustered.any():
        return
    rows, labels = _subsample_loci(calls[is_clustered], assignment.labels[is_clustered], seed)
    merged = merge(rows, BernoulliMixture.from_labels(rows, labels), resolution, MAX_MERGE_LOSS_FRACTION)
    if not are_apart(rows, merged, resolution):
        return
    overlap_counts = np.zeros((assignment.labels.max() + 1, len(merged)))
    np.add.at(overlap_counts, (labels, merged.assign_patterns(rows.patterns)[0]), rows.weights)
    merged_labels, sampled_labels = overlap_counts.argmax(axis=1), np.unique(labels)
    new_labels = np.arange(len(overlap_counts))
    new_labels[sampled_labels] = [
        sampled_labels[merged_labels[sampled_labels] == merged_labels[label]][0] for label in sampled_labels
    ]
    assignment.labels[is_clustered] = new_labels[assignment.labels[is_clustered]]


def assign_weak_loci(
    assignment: ClusterAssignment, normalized_calls: BoolArray, calls: BoolArray, is_weak: BoolArray, seed: int
) -> None:
    """Assign each locus with too few depth-normalized calls (`is_weak`) to the most likely cluster given `calls`."""
    is_member = assignment.labels != NO_GROUP
    if not (is_member.any() and is_weak.any()):
        return
    rows, labels = _subsample_loci(normalized_calls[is_member], assignment.labels[is_member], seed)
    patterns, inverse, _ = find_unique_rows(calls[is_weak])
    best_clusters, confidence = BernoulliMixture.from_labels(rows, labels).assign_patterns(patterns)
    assignment.set_rows(is_weak, np.unique(labels)[best_clusters][inverse], AssignmentMethod.WEAK, confidence[inverse])


def _subsample_loci(calls: BoolArray, labels: IntArray, seed: int) -> tuple[WeightedPatterns, IntArray]:
    """Return a random sample of the loci as weighted patterns, and their labels, independent of the row order."""
    patterns, inverse, _ = find_unique_rows(calls)
    label_count = labels.max() + 1
    sampled_pairs = np.random.default_rng(seed).permutation(np.sort(inverse * label_count + labels))[
        :SEARCH_SAMPLE_SIZE
    ]
    pairs, pair_indices = np.unique(sampled_pairs, return_inverse=True)
    rows = WeightedPatterns.from_loci(patterns[pairs // label_count], pair_indices)
    return rows, pairs[rows.ids] % label_count
