"""k-means on the signal, as a comparison for the index sets (Xiang et al., Figure 3)."""

import numpy as np
import pandas as pd
from scipy.cluster.vq import vq

from chromlineage.analyses.qda_rescue.scaling import LazySignal
from chromlineage.core.grouping import NO_GROUP, Grouping
from chromlineage.core.loci import Loci
from chromlineage.stats.kmeans import fit_kmeans

_MAX_SUBSAMPLE_SIZE = 10_000  # 500 for each of the paper's 20 centers
_MAX_ITERATIONS = 30
_SEED = 0  # fixed, so that qda-rescue needs no seed parameter


def cluster_by_kmeans(signal: LazySignal, loci: Loci, k: int) -> Grouping:
    """Return clusters `K1`, `K2`, … by decreasing size.

    The centers are fitted to evenly spaced loci, and every locus is then assigned to its nearest center.
    """
    points = signal[:: -(-len(signal) // _MAX_SUBSAMPLE_SIZE)].astype(float)
    _, centers = fit_kmeans(points, min(k, len(np.unique(points, axis=0))), seed=_SEED, max_iterations=_MAX_ITERATIONS)
    labels = np.concatenate([vq(chunk.astype(float), centers)[0] for chunk in signal.iter_chunks()])
    sizes = np.bincount(labels)
    codes = np.full(len(loci), NO_GROUP, dtype=np.int32)
    codes[signal.rows] = np.argsort(np.argsort(-sizes, kind="stable"))[labels]
    return Grouping(loci, tuple(f"K{index + 1}" for index in range(np.count_nonzero(sizes))), codes)


def tabulate_set_overlaps(sets: Grouping, clusters: Grouping) -> pd.DataFrame:
    """Tabulate each set's cluster of largest overlap, with the overlap as a fraction of the set and of the cluster."""
    in_both = (sets.codes != NO_GROUP) & (clusters.codes != NO_GROUP)
    shape = len(sets.names), len(clusters.names)
    flat_indices = np.ravel_multi_index((sets.codes[in_both], clusters.codes[in_both]), shape)
    contingency_table = np.bincount(flat_indices, minlength=shape[0] * shape[1]).reshape(shape)
    best_clusters, overlap_sizes = contingency_table.argmax(axis=1), contingency_table.max(axis=1)
    table = {
        "group": sets.names,
        "cluster": np.array(clusters.names)[best_clusters],
        "share_of_set": (overlap_sizes / sets.sizes().clip(min=1)).round(4),
        "share_of_cluster": (overlap_sizes / clusters.sizes()[best_clusters]).round(4),
    }
    return pd.DataFrame(table).iloc[np.flatnonzero(overlap_sizes)]
