"""Atlases in which the clusters of cell types are planted too."""

import numpy as np

from chromlineage.core.arrays import IntArray
from chromlineage.core.lineage import Lineage
from chromlineage.simulation.atlas import Atlas, simulate_programmes

_MIN_CLUSTER_SIZE = 3


def simulate_clades(lineage: Lineage, cluster_count: int, locus_count: int, seed: int) -> tuple[Atlas, IntArray]:
    """Return an atlas and each node's planted cluster. Each cluster, and some pairs of clusters, has one programme.

    The cell types of a cluster still differ by the atlas's noise, as the samples of real studies do.
    """
    rng = np.random.default_rng(seed)
    labels = _partition_lineage(lineage, cluster_count, rng)
    is_member = labels == np.arange(cluster_count)[:, None]
    is_active = np.r_[np.ones((1, len(lineage)), dtype=bool), is_member, is_member[:-1:2] | is_member[1::2]]
    return simulate_programmes(lineage, is_active, locus_count, 5.0, rng), labels


def _partition_lineage(lineage: Lineage, cluster_count: int, rng: np.random.Generator) -> IntArray:
    """Repeatedly split random sibling subtrees off a cluster, keeping every cluster at `_MIN_CLUSTER_SIZE` or more."""
    labels = np.zeros(len(lineage), dtype=np.int64)
    for attempt in range(10_000 * cluster_count):
        if attempt % (1000 * cluster_count) == 0:  # restart: the first splits may have made further ones infeasible
            labels[:] = 0
        parent = rng.choice(lineage.parents[1:])
        proposed_labels = labels.copy()
        for child in lineage.children[parent]:
            if labels[child] == labels[parent] and rng.random() < 0.4:
                descendants = np.array(lineage.get_subtree(child))
                proposed_labels[descendants[labels[descendants] == labels[parent]]] = labels.max() + 1
        if np.bincount(proposed_labels).min() >= _MIN_CLUSTER_SIZE:
            labels = proposed_labels
        if labels.max() + 1 == cluster_count:
            return labels
    raise ValueError(
        f"found no partition of {len(lineage)} nodes into {cluster_count} clusters of at least "
        f"{_MIN_CLUSTER_SIZE} nodes"
    )
