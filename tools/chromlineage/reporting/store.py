"""Serialize the data that is embedded in the page. assets/store.js deserializes it."""

import base64
import json
import math
import zlib
from typing import Any

import numpy as np
import pandas as pd

from chromlineage.analyses.sections import Plot, TableBlock
from chromlineage.core.arrays import Array
from chromlineage.plotting.data import DataColumn
from chromlineage.plotting.figure import Figure, HeatmapGrid
from chromlineage.plotting.text import escape_markup


class PageDataStore:
    """Stores values as JSON and arrays as bytes, each deflated in one `script` element. Duplicates are stored once."""

    def __init__(self) -> None:
        self.elements: list[str] = []
        self._element_ids: dict[bytes, str] = {}

    def store_value(self, value: Any) -> str:
        return self._store_bytes(
            json.dumps(value, default=self._to_json_compatible, separators=(",", ":"), allow_nan=False).encode()
        )

    def _store_bytes(self, content: bytes) -> str:
        if content not in self._element_ids:
            self._element_ids[content] = element_id = f"data-{len(self._element_ids)}"
            encoded = base64.b64encode(zlib.compress(content, 1)).decode()
            self.elements.append(f'<script type="application/octet-stream" id="{element_id}">{encoded}</script>\n')
        return self._element_ids[content]

    def _to_json_compatible(self, value: Any) -> Any:
        match value:
            case np.ndarray():
                return self._store_array(value)
            case Plot():
                return {"name": value.name, "title": value.title, "caption": value.caption, "figure": value.figure}
            case Figure():
                words = [escape_markup(word) for word in value.strings]
                substitutions = {
                    "values": value.placeholder_values,
                    "columns": value.placeholder_values.shape[1],
                    "words": words,
                }
                template_id = self.store_value({"template": value.to_svg_template(), **substitutions})
                return {
                    "width": value.width,
                    "stored": template_id,
                    "numbers": self.store_value(list(value.data.items())),
                }
            case DataColumn():
                return {**vars(value), "rows": value.values.shape[-1]}
            case HeatmapGrid():
                return {**vars(value), "values": np.asarray(value.values, np.float32)}
            case TableBlock():
                return _serialize_table(value)
        raise TypeError(f"value has the type {type(value).__name__}, which cannot be serialized for the page")

    def _store_array(self, values: Array) -> dict[str, str]:
        """Store `values` in the smallest sufficient dtype, with a byte shuffle, which improves compression."""
        integer_dtypes = ("u1", "i1", "i2", "i4") if values.dtype.kind in "iub" else ()
        low, high = (int(values.min(initial=0)), int(values.max(initial=0))) if integer_dtypes else (0, 0)
        fitting_dtypes = (
            dtype for dtype in integer_dtypes if np.iinfo(dtype).min <= low and high <= np.iinfo(dtype).max
        )
        needs_double = (
            integer_dtypes or ((values != 0) & (np.abs(values) < np.finfo("f4").tiny)).any()
        )  # e.g. tiny q-values
        dtype = next(fitting_dtypes, "f8" if needs_double else "f4")
        byte_planes = np.ascontiguousarray(values, f"<{dtype}").reshape(-1, 1).view(np.uint8).T
        return {"array": self._store_bytes(byte_planes.tobytes()), "type": dtype}


def _serialize_table(table: TableBlock) -> dict[str, Any]:
    links = table.links if table.group_set else {}
    columns = [
        {"title": title, "cells": _serialize_cells(cells), "groups": links.get(str(title))}
        for title, cells in table.frame.items()
    ]
    open_mask = (
        None if table.open_mask is None else {"cellTypes": list(table.open_mask), "flags": table.open_mask.to_numpy()}
    )
    return {
        "title": table.title,
        "caption": table.caption,
        "set": table.group_set,
        "columns": columns,
        "openIn": open_mask,
    }


def _serialize_cells(column: pd.Series) -> list[Any]:
    """Round non-integer floats to four significant digits, and convert missing values to None."""
    if column.dtype.kind == "f":
        return [
            None if not math.isfinite(cell) else cell if cell.is_integer() else float(f"{cell:.4g}")
            for cell in column.tolist()
        ]
    return [None if pd.isna(cell) or cell == "." else cell for cell in column.tolist()]
