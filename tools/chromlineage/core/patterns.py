"""The unique rows (patterns) of a call matrix."""

import numpy as np

from chromlineage.core.arrays import BoolArray, IntArray


def find_unique_rows(calls: BoolArray) -> tuple[BoolArray, IntArray, IntArray]:
    """Return the unique rows in lexicographic order, the inverse indices and the counts, as `np.unique` does."""
    representative_rows, inverse = encode_patterns(calls)
    return calls.take(representative_rows, axis=0), inverse, np.bincount(inverse)


def encode_patterns(calls: BoolArray) -> tuple[IntArray, IntArray]:
    """Return one representative row index per unique pattern, in lexicographic order, and each row's pattern index."""
    packed = np.packbits(calls, axis=1)
    words = np.zeros((len(calls), -(-packed.shape[1] // 8) * 8), dtype=np.uint8)
    words[:, : packed.shape[1]] = packed
    keys = words.view(">u8").astype(np.uint64)
    order = np.argsort(keys[:, 0]) if keys.shape[1] == 1 else np.lexsort(keys.T[::-1])
    keys = keys.take(order, axis=0)
    is_run_start = np.ones(len(calls), dtype=bool)
    is_run_start[1:] = (keys[1:] != keys[:-1]).any(axis=1)
    inverse = np.empty(len(calls), dtype=np.int64)
    inverse[order] = np.cumsum(is_run_start) - 1
    return order[is_run_start], inverse
