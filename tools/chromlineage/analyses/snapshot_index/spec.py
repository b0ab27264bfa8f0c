"""The inputs, parameters and outputs of `snapshot-index`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from chromlineage.core.spec import inputs
from chromlineage.core.spec.options import declare_input, declare_parameter, define_parameters, define_spec
from chromlineage.core.spec.outputs import LOCUS_COLUMNS, ColumnSpec, Output
from chromlineage.core.spec.parameter_types import Integer, StringList
from chromlineage.core.spec.tool import ColumnNameParameters, ToolSpec

if TYPE_CHECKING:
    from chromlineage.io.tables.matrix import MatrixSource
    from chromlineage.io.trees.lineage import LineageSource


@define_parameters
class SnapshotIndexParameters:
    min_size: int | None = declare_parameter(
        Integer(1),
        "Minimum loci per index set",
        default=None,
        default_description="chosen from the distribution of set sizes",
    )
    order: Sequence[str] | None = declare_parameter(
        StringList(),
        "Order of the cell types in the index",
        "Cell types that are not listed are excluded.",
        default=None,
        default_description="the tree's order, with parents before children; without a tree, the column order",
    )
    sub_lineage: Sequence[str] | None = declare_parameter(
        StringList(),
        "Sub-lineage to index",
        "One node, such as CMP, selects its subtree. Further nodes restrict it to the branches through them.",
        default=None,
    )


@define_spec
class SnapshotIndexSpec(SnapshotIndexParameters, ColumnNameParameters, ToolSpec):
    """Group loci into index sets by their exact pattern of calls.

    A set is named by its index, such as 0_1_1_0. Loci with a rare pattern get no set. A tree orders the index.
    """

    calls: MatrixSource = declare_input(inputs.CALLS)
    tree: LineageSource | None = declare_input(inputs.TREE, default=None)

    outputs = (
        Output("groups.tsv", "Index sets", {**LOCUS_COLUMNS, "group": str}, content="grouping"),
        Output(
            "sets.tsv",
            "Sizes of the index sets",
            {"group": str, "size": int, "open_count": int, "open_in": str, "label": ColumnSpec(str, added=True)},
        ),
        Output(
            "sizes.tsv",
            "Distribution of set sizes",
            {"size": int, "sets": int, "loci": int, "abundant": bool, "cumulative_share": float},
        ),
    )
    libraries = ("networkx", "scipy")
    resources = "single"
