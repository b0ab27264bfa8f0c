"""Inputs, parameters and outputs of `compare`."""

from typing import TYPE_CHECKING

from chromlineage.core.spec import inputs
from chromlineage.core.spec.options import declare_input, define_spec
from chromlineage.core.spec.outputs import LOCUS_COLUMNS, ColumnSpec, Output
from chromlineage.core.spec.tool import ConditionParameters, ToolSpec

if TYPE_CHECKING:
    from chromlineage.io.intervals.genes import GenesSource
    from chromlineage.io.tables.levels import LevelsSource
    from chromlineage.io.trees.lineage import LineageSource


_CHANGE_COLUMNS: dict[str, type | ColumnSpec] = {
    "condition": str,
    "change": str,
    "probability": float,
    "log2_fold_change": float,
    "q": float,
    "gene": ColumnSpec(str, optional=True),
    "distance": ColumnSpec(int, optional=True),
}
CELL_TYPES = Output(
    "cell_types.tsv",
    "Differential accessibility summary by cell type",
    {"cell_type": str, "condition": str, "samples": int, "reference_samples": int, "up": int, "down": int},
)
BRANCHES = Output(
    "branches.tsv",
    "Altered changes by branch",
    {
        "parent": str,
        "child": str,
        "condition": str,
        "gain_fails": int,
        "loss_fails": int,
        "gain_appears": int,
        "loss_appears": int,
    },
)


@define_spec
class CompareSpec(ConditionParameters, ToolSpec):
    """Test for differential accessibility between conditions, in each cell type and on each branch.

    Tests each condition, such as a knockout or treatment, against the reference, and adjusts for batch. The default
    reference is the one recorded in the levels. With a tree, it also tests the condition × branch interaction: the
    gains and losses that fail or appear in the other condition.
    """

    levels: LevelsSource = declare_input(inputs.LEVELS)
    tree: LineageSource | None = declare_input(inputs.TREE, default=None)
    genes: GenesSource | None = declare_input(inputs.GENES, default=None)

    outputs = (
        CELL_TYPES,
        Output(
            "differences.tsv",
            "Differentially accessible loci between conditions",
            {**LOCUS_COLUMNS, "group": str, "cell_type": str, **_CHANGE_COLUMNS},
            attribute="_differences",
        ),
        BRANCHES,
        Output(
            "changes.tsv",
            "Gains and losses that fail or appear",
            {**LOCUS_COLUMNS, "group": str, "parent": str, "child": str, **_CHANGE_COLUMNS},
            attribute="_changes",
        ),
    )
    libraries = ("networkx", "scipy")
