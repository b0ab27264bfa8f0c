"""Cluster labels that are consistent between consecutive values of k."""

from collections.abc import Mapping

import numpy as np

from chromlineage.core.arrays import IntArray


def align_labels_across_k(labels: Mapping[int, IntArray]) -> dict[int, IntArray]:
    """Return, for each k, an array that maps each label to a new 0-based label.

    Clusters of consecutive k are matched greedily by their number of common cell types, and matched clusters get the
    same label. Unmatched clusters get the unused labels, in the order of their first cell types.
    """
    mappings: dict[int, IntArray] = {}
    previous_labels = np.zeros_like(labels[min(labels)])
    for k in sorted(labels):
        label_order = np.argsort(np.unique(labels[k], return_index=True)[1])
        overlaps = np.zeros((k, k), dtype=np.int64)
        np.add.at(overlaps, (labels[k], previous_labels), bool(mappings))
        overlaps = overlaps[label_order]
        mappings[k] = np.empty(k, dtype=np.int64)
        for _ in range(k):
            row, new_label = divmod(int(overlaps.argmax()), k)
            mappings[k][label_order[row]] = new_label
            overlaps[row] = overlaps[:, new_label] = -1
        previous_labels = mappings[k][labels[k]]
    return mappings
