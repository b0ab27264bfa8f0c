"""The inputs and outputs of `export_anndata`."""

from typing import TYPE_CHECKING

from chromlineage.core.spec import inputs
from chromlineage.core.spec.options import Input, declare_input, define_spec
from chromlineage.core.spec.outputs import Output
from chromlineage.core.spec.tool import ColumnNameParameters, ToolSpec

if TYPE_CHECKING:
    from chromlineage.io.parsing.table import Source
    from chromlineage.io.tables.groups import GroupsSource
    from chromlineage.io.tables.levels import LevelsSource
    from chromlineage.io.tables.matrix import MatrixSource
    from chromlineage.io.trees.lineage import LineageSource

_CHANGES = Input(label="Gained and lost loci", help="changes.tsv, from branches.", formats=inputs.TABLE_FORMATS)


@define_spec
class ExportAnndataSpec(ColumnNameParameters, ToolSpec):
    """Export results as an AnnData of cell types by loci, for scanpy and similar tools."""

    calls: MatrixSource = declare_input(inputs.CALLS)
    levels: LevelsSource | None = declare_input(inputs.LEVELS, default=None)
    groups: GroupsSource | None = declare_input(inputs.GROUPS, default=None, help="Locus clusters, or your own groups.")
    index_sets: GroupsSource | None = declare_input(
        inputs.GROUPS, default=None, label="Index sets", help="From snapshot-index or qda-rescue."
    )
    changes: Source | None = declare_input(_CHANGES, default=None)
    tree: LineageSource | None = declare_input(inputs.TREE, default=None)

    outputs = (Output("study.h5ad", "AnnData of the study"),)
    libraries = ("anndata", "h5py", "networkx", "scipy")
    resources = "single"
