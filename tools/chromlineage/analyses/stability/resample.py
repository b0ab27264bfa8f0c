"""Split-half resampling: recluster each half of the genome, and compare with the clusters of the full data."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from chromlineage.analyses.locus_cluster.cluster import cluster_loci
from chromlineage.analyses.locus_cluster.numbering import build_grouping
from chromlineage.analyses.locus_cluster.spec import LocusClusterParameters
from chromlineage.analyses.stability.blocks import sample_half_of_blocks
from chromlineage.analyses.stability.cluster_separation import merge_indistinct_clusters
from chromlineage.analyses.tree_cocluster.profiles import GroupProfiles
from chromlineage.analyses.tree_cocluster.solve import cluster_tree
from chromlineage.core.arrays import BoolArray, FloatArray, IntArray
from chromlineage.core.grouping import Grouping
from chromlineage.core.lineage import Lineage
from chromlineage.core.matrix import Matrix
from chromlineage.core.normalized_calls import NormalizedCalls
from chromlineage.core.threads import parallel_map

UNMATCHED = -2  # differs from every label, including -1 (unassigned)


@dataclass(frozen=True, eq=False)
class ReferenceClustering:
    """The clusters to evaluate: for each k, a 0-based label per sampled node, in the lineage's order."""

    lineage: Lineage
    labels: Mapping[int, IntArray]
    effort: float


@dataclass(frozen=True, eq=False)
class CellClusterScores:
    """The scores of the cell type clusters in one resample at one k."""

    raw_jaccard: FloatArray  # per cluster, the Jaccard index with its match in the resample
    confirmed_jaccard: FloatArray  # the same after merging the clusters that the held-out half does not separate
    is_in_matched_cluster: BoolArray  # per cell type, whether it is in its cluster's match after that merging


@dataclass(frozen=True, eq=False)
class ResampleScores:
    group_jaccard: FloatArray  # the Jaccard index of each locus group; NaN where the half has none of its loci
    cell_cluster_scores: Mapping[int, CellClusterScores]


def score_resamples(
    calls: Matrix,
    normalized_calls: NormalizedCalls | None,
    groups: Grouping,
    blocks: IntArray,
    reference: ReferenceClustering | None,
    parameters: LocusClusterParameters,
    resample_count: int,
    seed: int,
) -> list[ResampleScores]:
    """Return the scores of `resample_count` resamples. Each random split yields two, its complementary halves."""
    half_parameters = replace(parameters, min_cluster_size=math.ceil(parameters.min_cluster_size / 2))

    def score_split(rng: np.random.Generator) -> list[ResampleScores]:
        is_first_half = sample_half_of_blocks(blocks, rng)
        scores, profiles = [], []
        for rows in (is_first_half, ~is_first_half):
            half_calls, half_normalized_calls = calls.take(rows), normalized_calls and normalized_calls.take(rows)
            clusters = cluster_loci(half_calls.values, half_parameters, int(rng.integers(2**31)), half_normalized_calls)
            half_groups = build_grouping(half_calls.loci, clusters.assignment)
            scores.append(match_clusters(groups.codes[rows], half_groups.codes, len(groups.names))[1])
            if reference:
                profiles.append(
                    GroupProfiles.from_calls(
                        half_calls, _ensure_nonempty_grouping(half_groups), reference.lineage, half_normalized_calls
                    )
                )
        if not reference:
            return [ResampleScores(score, {}) for score in scores]
        return [
            ResampleScores(score, _score_cell_clusters(reference, training, held_out, seed))
            for score, training, held_out in zip(scores, profiles, profiles[::-1], strict=True)
        ]

    split_rngs = np.random.default_rng(seed).spawn(math.ceil(resample_count / 2))
    return [half for halves in parallel_map(score_split, split_rngs, "Clustering pairs of halves") for half in halves][
        :resample_count
    ]


def _ensure_nonempty_grouping(grouping: Grouping) -> Grouping:
    """Return `grouping`, or a single group of all loci if it has no groups."""
    return grouping if grouping.names else Grouping(grouping.loci, ("all",), np.zeros_like(grouping.codes))


def _score_cell_clusters(
    reference: ReferenceClustering, training: GroupProfiles, held_out: GroupProfiles, seed: int
) -> dict[int, CellClusterScores]:
    solutions = cluster_tree(
        training.lineage, training.sampled, training.vectors, list(reference.labels), effort=reference.effort, seed=seed
    )
    scores = {}
    for k, labels in reference.labels.items():
        confirmed_labels = merge_indistinct_clusters(solutions[k].labels, held_out)[training.sampled]
        matches, confirmed_jaccard = match_clusters(labels, confirmed_labels, k)
        raw_jaccard = match_clusters(labels, solutions[k].labels[training.sampled], k)[1]
        scores[k] = CellClusterScores(raw_jaccard, confirmed_jaccard, matches[labels] == confirmed_labels)
    return scores


def match_clusters(labels: IntArray, other_labels: IntArray, cluster_count: int) -> tuple[IntArray, FloatArray]:
    """Return, for each of `cluster_count` clusters, its match in `other_labels` and their Jaccard index.

    Matching is one-to-one and greedy by Jaccard index, so if two clusters are merged, one of them scores 0.
    An empty cluster scores NaN. The label -1 means unassigned.
    """
    column_count = int(other_labels.max(initial=0)) + 2
    contingency = np.bincount(
        (labels + 1) * column_count + other_labels + 1, minlength=(cluster_count + 1) * column_count
    ).reshape(-1, column_count)
    sizes = contingency.sum(axis=1, keepdims=True)
    similarities = (contingency / (sizes + contingency.sum(axis=0) - contingency).clip(1))[1:, 1:]
    matches, jaccard = np.full(cluster_count, UNMATCHED), np.where(sizes[1:, 0] > 0, 0.0, np.nan)
    matched_labels = set()
    pairs = np.argwhere(similarities > 0)
    for label, other_label in pairs[np.argsort(-similarities[similarities > 0], kind="stable")].tolist():
        if matches[label] == UNMATCHED and other_label not in matched_labels:
            matches[label], jaccard[label] = other_label, similarities[label, other_label]
            matched_labels.add(other_label)
    return matches, jaccard
