"""Array type aliases, and array helpers of the data types."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
BoolArray = NDArray[np.bool_]
IntArray = NDArray[np.integer[Any]]
FloatArray = NDArray[np.floating[Any]]

_UINT8_MAX = 255


def sum_columns(values: Array, rows: IntArray) -> Array:
    """Sum each column of `values` over `rows`.

    Booleans are first summed as uint8 in batches of 255 rows, which is several times as fast.
    """
    selected = values.take(rows, axis=0)
    if values.dtype != bool:
        return np.asarray(selected.sum(axis=0, dtype=np.float64))
    batched_row_count, column_count = len(rows) - len(rows) % _UINT8_MAX, values.shape[1]
    partial_sums = selected[:batched_row_count].view(np.uint8).reshape(_UINT8_MAX, -1).sum(axis=0, dtype=np.uint8)
    return np.asarray(
        partial_sums.reshape(batched_row_count // _UINT8_MAX, column_count).sum(axis=0, dtype=np.int64)
        + selected[batched_row_count:].sum(axis=0)
    )


def get_read_only_view(values: Array) -> Array:
    view = values.view()
    view.flags.writeable = False
    return view


def set_arrays_read_only(instance: object, *field_names: str) -> None:
    """Replace the array fields `field_names` of a frozen dataclass with read-only views."""
    for field_name in field_names:
        object.__setattr__(instance, field_name, get_read_only_view(np.asarray(getattr(instance, field_name))))
