"""Inputs, parameters and outputs of `branches`."""

from typing import TYPE_CHECKING

from chromlineage.core.limits import MAX_PERMUTATIONS
from chromlineage.core.spec import inputs
from chromlineage.core.spec.options import declare_input, declare_parameter, define_parameters, define_spec
from chromlineage.core.spec.outputs import LOCUS_COLUMNS, ColumnSpec, Output
from chromlineage.core.spec.parameter_types import Integer
from chromlineage.core.spec.tool import ColumnNameParameters, SeedParameters, ToolSpec

if TYPE_CHECKING:
    from chromlineage.io.intervals.genes import GenesSource
    from chromlineage.io.tables.levels import LevelsSource
    from chromlineage.io.tables.matrix import MatrixSource
    from chromlineage.io.trees.lineage import LineageSource

BRANCHES = Output(
    "branches.tsv",
    "Differential accessibility summary by branch",
    {
        "parent": str,
        "child": str,
        "via": str,
        "gains": int,
        "losses": int,
        "differences": int,
        "expected_gains": int,
        "expected_losses": int,
        "gains_group": str,
        "losses_group": str,
        "differences_group": str,
    },
)
CHANGES = Output(
    "changes.tsv",
    "Differentially accessible loci by branch",
    {
        **LOCUS_COLUMNS,
        "group": str,
        "parent": str,
        "child": str,
        "change": str,
        "probability": float,
        "log2_fold_change": ColumnSpec(float, added=True),
        "q": ColumnSpec(float, added=True),
        "gene": ColumnSpec(str, optional=True),
        "distance": ColumnSpec(int, optional=True),
    },
    attribute="_changes",
)


@define_parameters
class BranchesParameters:
    permutations: int = declare_parameter(
        Integer(0, MAX_PERMUTATIONS),
        "Permutations for the test of the tree",
        "Each shuffles the cell types over the tree. 0 skips the test; use it for a tree inferred from these calls.",
        default=999,
    )


@define_spec
class BranchesSpec(BranchesParameters, ColumnNameParameters, SeedParameters, ToolSpec):
    """Test for differential accessibility along each branch, and test the fit of the lineage.

    With levels (normalized log2 accessibility), each gain or loss has a log2 fold change and a probability, and with
    replicates a q-value; with calls alone, the changes are the differences between the calls. It also reconstructs
    the ancestral states of unsampled progenitors, and flags cell types that fit better elsewhere in the tree, such as
    swapped samples.
    """

    calls: MatrixSource = declare_input(inputs.CALLS)
    tree: LineageSource = declare_input(inputs.TREE)
    levels: LevelsSource | None = declare_input(inputs.LEVELS, default=None)
    genes: GenesSource | None = declare_input(inputs.GENES, default=None)

    outputs = (
        BRANCHES,
        CHANGES,
        Output(
            "cell_types.tsv",
            "Fit of each cell type",
            {
                "cell_type": str,
                "in_tree": bool,
                "misplaced": bool,
                "misfit": float,
                "better_place": str,
                "swapped_with": str,
                "most_similar": str,
                "open_calls": int,
                "miss_rate": float,
                "false_rate": float,
                "own_rates": bool,
            },
        ),
        Output("calls.tsv", "Input calls", LOCUS_COLUMNS, content="calls"),
        Output(
            "progenitors.tsv", "Ancestral states of the unsampled nodes", LOCUS_COLUMNS, optional=True, content="signal"
        ),
        Output(
            "tree_test.tsv",
            "Lengths of the input tree and the permuted trees",
            {"tree": str, "length": float},
            optional=True,
        ),
    )
    libraries = ("networkx", "scipy")
