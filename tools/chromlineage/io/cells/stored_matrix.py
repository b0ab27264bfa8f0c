"""The common return type of the single-cell matrix readers."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.single_cells import AxisAnnotation, SparseEntries

RAW_LAYER = "raw"


@dataclass(frozen=True, eq=False)
class StoredMatrix:
    """A matrix with all its features. `shape` is (cell_count, feature_count); `layers` lists an AnnData's layers."""

    cells: AxisAnnotation
    features: AxisAnnotation
    shape: tuple[int, ...]
    entries: Iterator[SparseEntries]
    layers: Collection[str] = ()


def require_layer(layer: str | None, layers: Collection[str], has_x: bool, source: str) -> None:
    if layer in layers or (layer is None and has_x):
        return
    cause = "has no matrix X" if layer is None else f"has no layer {layer!r}"
    raise InputError(
        f"{cause}; " + (f"its layers are {format_name_list(layers)}" if layers else "it has no layers"), source
    )
