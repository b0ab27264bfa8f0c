"""The inputs, parameters and outputs of `pseudobulk`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from chromlineage.core.spec import inputs
from chromlineage.core.spec.options import declare_input, declare_parameter, define_parameters, define_spec
from chromlineage.core.spec.outputs import LOCUS_COLUMNS, ColumnSpec, Output
from chromlineage.core.spec.parameter_types import Flag, Integer, Text
from chromlineage.core.spec.read_counting import CountingParameters
from chromlineage.core.spec.tool import ToolSpec

if TYPE_CHECKING:
    from chromlineage.io.cells.matrix import CellsSource
    from chromlineage.io.intervals.loci import LociSource
    from chromlineage.io.parsing.table import Source
    from chromlineage.io.parsing.text import PathLike

_SAMPLE_COLUMNS: dict[str, type | ColumnSpec] = {
    "sample": str,
    "cell_type": str,
    "replicate": ColumnSpec(str, optional=True),
    "batch": ColumnSpec(str, optional=True),
    "condition": ColumnSpec(str, optional=True),
}


def _define_split_parameter(role: str, help: str) -> str | None:
    default_description = f"the column `{role}`, if there is one"
    column: str | None = declare_parameter(
        Text("COLUMN"), f"Column with each cell's {role}", help, default=None, default_description=default_description
    )
    return column


@define_parameters
class PseudobulkParameters:
    by: str | None = declare_parameter(
        Text("COLUMN"), "Column of cell type labels", "Required for single cells.", default=None
    )
    replicate: str | None = _define_split_parameter("replicate", "Such as the animal or the culture.")
    batch: str | None = _define_split_parameter("batch", "A donor or protocol to adjust for.")
    condition: str | None = _define_split_parameter("condition", "Such as a treatment.")
    pool: bool = declare_parameter(
        Flag(), "Pool each cell type into one sample", "Ignores replicate, batch and condition.", default=False
    )
    layer: str | None = declare_parameter(
        Text("NAME"), "AnnData layer with the raw counts", "`raw` selects .raw.", default=None, default_description="X"
    )
    min_cells: int = declare_parameter(Integer(1), "Minimum number of cells per cell type", default=10)


@define_spec
class PseudobulkSpec(PseudobulkParameters, CountingParameters, ToolSpec):
    """Aggregate single cells into pseudobulk counts.

    The input is a cell-by-peak count matrix, or fragments files with loci. The result is ready for `run --counts`.
    """

    cells: CellsSource | None = declare_input(inputs.CELLS, default=None)
    barcodes: Source | None = declare_input(inputs.BARCODES, default=None)
    fragments: PathLike | Sequence[PathLike] = declare_input(inputs.FRAGMENTS, default=())
    loci: LociSource | None = declare_input(
        inputs.LOCI, default=None, help="The intervals in which to count fragments."
    )

    outputs = (
        Output("counts.tsv", "Pseudobulk counts", LOCUS_COLUMNS, content="signal", attribute="matrix"),
        Output("samples.tsv", "Sample sheet", _SAMPLE_COLUMNS),
        Output(
            "cells.tsv",
            "Cell count and total count per sample",
            {**_SAMPLE_COLUMNS, "cells": int, "counts": int, "used": bool},
        ),
    )
    libraries = ("h5py", "hdf5plugin")
