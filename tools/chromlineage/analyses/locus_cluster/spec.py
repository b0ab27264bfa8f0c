"""The inputs, parameters and outputs of `locus-cluster`."""

from typing import TYPE_CHECKING

from chromlineage.core.limits import MAX_GRAPH_SIZE
from chromlineage.core.spec import inputs
from chromlineage.core.spec.options import declare_input, declare_parameter, define_parameters, define_spec
from chromlineage.core.spec.outputs import LOCUS_COLUMNS, ColumnSpec, Output
from chromlineage.core.spec.parameter_types import Choice, Flag, Integer, Number
from chromlineage.core.spec.tool import SeedParameters, ToolSpec

if TYPE_CHECKING:
    from chromlineage.io.tables.levels import LevelsSource
    from chromlineage.io.tables.matrix import MatrixSource
    from chromlineage.io.trees.lineage import LineageSource

ENGINES = {"networkit": "fast", "python-louvain": "much slower"}

FDR_TRIALS_OUTPUT = Output(
    "fdr.tsv",
    "Connected loci and clusters at each FDR",
    {
        "fdr": float,
        "p_cutoff": float,
        "connected_share": float,
        "clusters": int,
        "clustered_share": float,
        "chosen": bool,
    },
    attribute="fdr_table",
)


@define_parameters
class LocusClusterParameters:
    fdr: float | None = declare_parameter(
        Number(exclusive_minimum=0, maximum=0.5),
        "False discovery rate of the edges between loci",
        default=None,
        default_description="the first of 0.001, 0.01, 0.05, 0.1 and 0.2 that connects 90% of the loci",
    )
    resolution: float = declare_parameter(
        Number(0.01, 100), "Louvain resolution", "Higher values give more and smaller clusters.", default=1.0
    )
    engine: str = declare_parameter(Choice(ENGINES), "Louvain library", default="networkit")
    refine: bool = declare_parameter(
        Flag(),
        "Refine the clusters by likelihood, and on normalized accessibility from counts or tracks",
        default=True,
    )
    min_cluster_size: int = declare_parameter(
        Integer(1), "Minimum loci per cluster", "Smaller clusters are discarded.", default=30
    )
    min_open: int = declare_parameter(
        Integer(1), "Minimum open cell types per locus", "Loci open in fewer join no shared cluster.", default=3
    )
    graph_size: int = declare_parameter(
        Integer(100, MAX_GRAPH_SIZE),
        "Maximum distinct call patterns in the graph",
        "Larger studies are subsampled.",
        default=4000,
    )
    place: bool = declare_parameter(  # released name
        Flag(), "Assign loci outside the graph's communities to their most likely cluster", default=True
    )
    specific: bool = declare_parameter(
        Flag(), "Form separate groups of loci specific to one cell type or a small clade", default=True
    )


@define_spec
class LocusClusterSpec(LocusClusterParameters, SeedParameters, ToolSpec):
    """Cluster loci that are open in the same cell types.

    Each group is named after the cell types in which it is open. A tree does not change the groups, but allows names
    such as "B lineage".
    """

    calls: MatrixSource = declare_input(inputs.CALLS)
    tree: LineageSource | None = declare_input(inputs.TREE, default=None)
    levels: LevelsSource | None = declare_input(inputs.LEVELS_WITH_CALLS, default=None)

    outputs = (
        Output(
            "groups.tsv",
            "Locus clusters",
            {
                **LOCUS_COLUMNS,
                "group": str,
                "placement": str,
                "confidence": float,
                "group_name": ColumnSpec(str, added=True),
            },
            content="grouping",
        ),
        Output(
            "clusters.tsv",
            "Sizes and names of the clusters",
            {
                "group": str,
                "size": int,
                "mean_open": float,
                "mean_confidence": float,
                "kind": ColumnSpec(str, added=True),
                "group_name": ColumnSpec(str, added=True),
            },
        ),
        Output(
            "profiles.tsv",
            "Accessibility profile of each cluster",
            {
                "group": str,
                "cell_type": str,
                "size": int,
                "open_share": float,
                "group_name": ColumnSpec(str, added=True),
            },
        ),
        FDR_TRIALS_OUTPUT,
    )
    libraries = ("networkit", "networkx", "python-louvain", "scipy")
    resources = "medium"
