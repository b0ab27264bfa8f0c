"""Blocked, parallel stacking of columns into a matrix."""

from collections.abc import Sequence

import numpy as np

from chromlineage.core.arrays import Array
from chromlineage.core.threads import parallel_map

_ELEMENTS_PER_BLOCK = 1 << 18  # small enough to be transposed within the CPU cache


def stack_columns(columns: Sequence[Array]) -> Array:
    """Return `np.column_stack(columns)`, several times as fast on long columns."""
    matrix = np.empty((len(columns[0]), len(columns)), columns[0].dtype)
    block_size = -(-_ELEMENTS_PER_BLOCK // len(columns))

    def fill_block(start: int) -> None:
        matrix[start : start + block_size] = np.array([column[start : start + block_size] for column in columns]).T

    parallel_map(fill_block, range(0, len(matrix), block_size))
    return matrix
