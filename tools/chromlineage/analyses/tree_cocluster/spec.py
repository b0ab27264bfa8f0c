"""The inputs, parameters and outputs of `tree-cocluster`."""

import re
from collections.abc import Iterable
from numbers import Integral
from typing import TYPE_CHECKING

from chromlineage.core.errors import SettingError
from chromlineage.core.limits import MAX_CELL_TYPES
from chromlineage.core.spec import inputs
from chromlineage.core.spec.options import declare_input, declare_parameter, define_parameters, define_spec
from chromlineage.core.spec.outputs import GROUP_NAME_COLUMN, ColumnSpec, Output
from chromlineage.core.spec.parameter_types import Number, Text
from chromlineage.core.spec.tool import SeedParameters, ToolSpec

if TYPE_CHECKING:
    from chromlineage.io.tables.groups import GroupsSource
    from chromlineage.io.tables.levels import LevelsSource
    from chromlineage.io.tables.matrix import MatrixSource
    from chromlineage.io.trees.lineage import LineageSource

DEFAULT_KS = range(2, 13)

_CLUSTER_COLUMNS = {"k*": ColumnSpec(int, optional=True)}  # k2, k3, …: the cluster at each k
ACCESSIBILITY = Output(
    "accessibility.tsv",
    "Accessibility co-clusters",
    {
        "group": str,
        "cell_type": str,
        "cluster": int,
        "open": bool,
        "group_digest": ColumnSpec(str, added=True),
        **GROUP_NAME_COLUMN,
    },
)


def parse_ks(k: int | str | Iterable[int]) -> list[int]:
    """Parse `k` into a sorted list of distinct cluster counts."""
    ks: set[int] = set()
    for part in k.split(",") if isinstance(k, str) else k if isinstance(k, Iterable) else [k]:
        is_parsable = isinstance(part, str | Integral)
        match = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:[-–:]\s*([0-9]{1,9})\s*)?", str(part)) if is_parsable else None
        first, last = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
        if not 1 <= first <= last <= MAX_CELL_TYPES:
            raise SettingError(f"k must be integers from 1 to {MAX_CELL_TYPES:,}, such as 8, 2-12 or 3,8,12; got {k!r}")
        ks.update(range(first, last + 1))
    if not ks:
        raise SettingError("k must contain at least one integer; got an empty collection")
    return sorted(ks)


@define_parameters
class TreeCoclusterParameters:
    k: int | str | Iterable[int] | None = declare_parameter(
        Text("K", parse_ks),
        "Numbers of cell type clusters",
        "Such as 8, 2-12 or 3,8,12.",
        default=None,
        default_description=f"{DEFAULT_KS[0]}-{DEFAULT_KS[-1]}, limited to the number of sampled cell types",
    )
    effort: float = declare_parameter(
        Number(0),
        "Effort of the exact search for cell type clusters",
        "Multiplies the work budget for proving optimality; 0 runs only local search.",
        default=1.0,
    )


@define_spec
class TreeCoclusterSpec(TreeCoclusterParameters, SeedParameters, ToolSpec):
    """Cluster cell types under a lineage tree constraint.

    For each k, finds the tree-constrained clusters that minimize the squared error between the calls and their
    co-cluster means (locus group by cell type cluster), and reports whether they are proven optimal.
    """

    calls: MatrixSource = declare_input(inputs.CALLS)
    groups: GroupsSource = declare_input(inputs.GROUPS)
    tree: LineageSource = declare_input(inputs.TREE)
    levels: LevelsSource | None = declare_input(inputs.LEVELS_WITH_CALLS, default=None)

    outputs = (
        Output("cell_clusters.tsv", "Cell type clusters", {"cell_type": str, **_CLUSTER_COLUMNS}),
        Output(
            "fit.tsv",
            "Goodness of fit for each k",
            {
                "k": int,
                "sse": float,
                "optimal": bool,
                "r2_total": float,
                "r2_cell_type": float,
                "two_state_sse": float,
                "two_state_r2_total": float,
                "two_state_r2_cell_type": float,
                "chosen": bool,
            },
        ),
        Output(
            "coclusters.tsv",
            "Co-clusters",
            {
                "k": int,
                "group": str,
                "cluster": int,
                "loci": int,
                "cell_types": int,
                "mean": float,
                "two_state": float,
                "state": str,
                "open": bool,
                **GROUP_NAME_COLUMN,
            },
        ),
        ACCESSIBILITY,
        Output(
            "group_means.tsv",
            "Mean accessibility of each locus group in each cell type",
            {"group": str, "cell_type": str, "on_tree": bool, "loci": int, "mean": float, **GROUP_NAME_COLUMN},
        ),
        Output("unsampled.tsv", "Clusters of the unsampled nodes", {"node": str, **_CLUSTER_COLUMNS}),
        Output(
            "projected.tsv",
            "Nearest clusters of cell types outside the tree",
            {
                "cell_type": str,
                "k": int,
                "cluster": int,
                "distance": float,
                "largest_member_distance": float,
                "nearest_cell_type": str,
                "outlier": bool,
            },
        ),
        Output(
            "baselines.tsv",
            "Goodness of fit of the baseline methods",
            {
                "method": str,
                "k": int,
                "sse": float,
                "r2_total": float,
                "r2_cell_type": float,
                "connected_parts": int,
                "tree_parts": int,
            },
        ),
        Output(
            "baseline_clusters.tsv",
            "Clusters of the baseline methods",
            {"method": str, "cell_type": str, **_CLUSTER_COLUMNS},
        ),
    )
    libraries = ("networkx", "scikit-learn", "scipy")
