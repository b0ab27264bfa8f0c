"""The output tables of `stability`: per-cluster summaries of the resample scores."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from chromlineage.analyses.stability.resample import ResampleScores
from chromlineage.analyses.stability.spec import CELL_TYPE_CLUSTERS, CELL_TYPES
from chromlineage.core.arrays import FloatArray, IntArray
from chromlineage.core.grouping import Grouping

STABILITY_THRESHOLD = 0.75  # the minimum mean Jaccard index of a stable cluster: three of four members are recovered
_DECIMALS = 3


def tabulate_locus_groups(groups: Grouping, resamples: Sequence[ResampleScores]) -> pd.DataFrame:
    scores = _summarize_jaccard([resample.group_jaccard for resample in resamples])
    return pd.DataFrame({"group": groups.names, "size": groups.sizes()}).join(scores)


def tabulate_cell_type_clusters(
    labels: Mapping[int, IntArray], cluster_names: Mapping[int, Sequence[str]], resamples: Sequence[ResampleScores]
) -> pd.DataFrame:
    frames = [
        pd.DataFrame({"k": k, "cluster": cluster_names[k], "size": np.bincount(labels[k])})
        .join(_summarize_jaccard([resample.cell_cluster_scores[k].confirmed_jaccard for resample in resamples]))
        .assign(
            repeatability=np.mean(
                [resample.cell_cluster_scores[k].raw_jaccard for resample in resamples], axis=0
            ).round(_DECIMALS)
        )
        for k in labels
    ]
    return _concatenate_frames(frames, CELL_TYPE_CLUSTERS.column_names)


def tabulate_cell_types(
    cell_types: Sequence[str],
    labels: Mapping[int, IntArray],
    cluster_names: Mapping[int, Sequence[str]],
    resamples: Sequence[ResampleScores],
) -> pd.DataFrame:
    frames = [
        pd.DataFrame({"k": k, "cell_type": cell_types, "cluster": np.take(cluster_names[k], labels[k])}).assign(
            stability=np.mean(
                [resample.cell_cluster_scores[k].is_in_matched_cluster for resample in resamples], axis=0
            ).round(_DECIMALS)
        )
        for k in labels
    ]
    return _concatenate_frames(frames, CELL_TYPES.column_names)


def summarize_by_k(clusters: pd.DataFrame) -> pd.DataFrame:
    table = clusters.groupby("k", as_index=False).agg(
        mean_stability=("stability", "mean"), least_stability=("stability", "min"), stable_clusters=("stable", "sum")
    )
    return table.round(_DECIMALS)


def _summarize_jaccard(jaccards: list[FloatArray]) -> pd.DataFrame:
    scores = pd.DataFrame(jaccards)
    table = pd.DataFrame({"stability": scores.mean(), "lowest": scores.min(), "highest": scores.max()}).round(_DECIMALS)
    return table.assign(stable=table["stability"] >= STABILITY_THRESHOLD)


def _concatenate_frames(frames: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame(columns=columns)
