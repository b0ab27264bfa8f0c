"""The inputs, parameters and outputs of `infer-tree`."""

from dataclasses import KW_ONLY
from typing import TYPE_CHECKING

from chromlineage.core.spec import inputs
from chromlineage.core.spec.options import declare_input, declare_parameter, define_spec
from chromlineage.core.spec.outputs import Output
from chromlineage.core.spec.parameter_types import Text
from chromlineage.core.spec.tool import ColumnNameParameters, SeedParameters, ToolSpec

if TYPE_CHECKING:
    from chromlineage.io.tables.levels import LevelsSource
    from chromlineage.io.tables.matrix import MatrixSource

EDGES_OUTPUT = Output(
    "edges.tsv",
    "Bootstrap support of each edge",
    {
        "parent": str,
        "child": str,
        "support": float,
        "correlation": float,
        "alternative": str,
        "alternative_support": float,
    },
)


@define_spec
class InferTreeSpec(ColumnNameParameters, SeedParameters, ToolSpec):
    """Infer a lineage tree from the calls, with bootstrap support.

    Every cell type becomes a node. The result is valid input for any tool that takes a lineage tree.
    """

    calls: MatrixSource = declare_input(inputs.CALLS)
    levels: LevelsSource | None = declare_input(inputs.LEVELS_WITH_CALLS, default=None)
    _: KW_ONLY
    root: str = declare_parameter(Text("NAME"), "Root", "The cell type from which all others descend, such as HSC.")

    outputs = (Output("tree.csv", "Inferred tree"), EDGES_OUTPUT)
    libraries = ("networkx", "scikit-learn", "scipy")
