"""The inputs, parameters and outputs of `stability`."""

from dataclasses import KW_ONLY
from typing import TYPE_CHECKING

from chromlineage.analyses.locus_cluster.spec import LocusClusterParameters, LocusClusterSpec
from chromlineage.analyses.tree_cocluster.spec import TreeCoclusterParameters, TreeCoclusterSpec
from chromlineage.core.limits import MAX_RESAMPLES
from chromlineage.core.spec import inputs
from chromlineage.core.spec.options import Input, declare_input, declare_parameter, define_spec
from chromlineage.core.spec.outputs import GROUP_NAME_COLUMN, Output
from chromlineage.core.spec.parameter_types import Integer
from chromlineage.core.spec.tool import SeedParameters, ToolSpec

if TYPE_CHECKING:
    from chromlineage.io.parsing.table import Source
    from chromlineage.io.tables.groups import GroupsSource
    from chromlineage.io.tables.levels import LevelsSource
    from chromlineage.io.tables.matrix import MatrixSource
    from chromlineage.io.trees.lineage import LineageSource

RESAMPLES = Integer(2, MAX_RESAMPLES)
_CELL_CLUSTERS = Input(
    label="Cell type clusters",
    help="From tree-cocluster. If omitted, they are recomputed.",
    formats=inputs.TABLE_FORMATS,
)

_SCORE_COLUMNS = {"size": int, "stability": float, "lowest": float, "highest": float, "stable": bool}
CELL_TYPE_CLUSTERS = Output(
    "cell_type_clusters.tsv",
    "Stability of the cell type clusters",
    {"k": int, "cluster": str, **_SCORE_COLUMNS, "repeatability": float},
)
CELL_TYPES = Output(
    "cell_types.tsv", "Stability of each cell type", {"k": int, "cell_type": str, "cluster": str, "stability": float}
)


@define_spec
class StabilitySpec(TreeCoclusterParameters, LocusClusterParameters, SeedParameters, ToolSpec):
    """Measure cluster stability by resampling genomic blocks.

    Repeats the clustering of loci and of cell types on random halves of the genomic blocks, and scores each cluster
    by its mean Jaccard index. Pass the locus-cluster parameters that produced the groups. Without a tree, only the
    locus groups are evaluated. Supplied cell type clusters are evaluated at each of their k, unless k selects a subset.
    """

    calls: MatrixSource = declare_input(inputs.CALLS)
    groups: GroupsSource = declare_input(inputs.GROUPS)
    tree: LineageSource | None = declare_input(inputs.TREE, default=None)
    cell_clusters: Source | None = declare_input(_CELL_CLUSTERS, default=None)
    levels: LevelsSource | None = declare_input(inputs.LEVELS_WITH_CALLS, default=None)
    _: KW_ONLY
    resamples: int = declare_parameter(
        RESAMPLES,
        "Number of resamples",
        "Each is a random half of the genome. More resamples take longer and give more precise estimates.",
        default=20,
    )

    outputs = (
        Output(
            "locus_groups.tsv", "Stability of the locus groups", {"group": str, **_SCORE_COLUMNS, **GROUP_NAME_COLUMN}
        ),
        CELL_TYPE_CLUSTERS,
        CELL_TYPES,
        Output(
            "by_k.tsv",
            "Stable clusters at each k",
            {"k": int, "mean_stability": float, "least_stability": float, "stable_clusters": int},
        ),
    )
    libraries = (*LocusClusterSpec.libraries, *TreeCoclusterSpec.libraries)
    resources = "high"
