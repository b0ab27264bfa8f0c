"""The inputs and outputs of `summarize`."""

from typing import TYPE_CHECKING

from chromlineage.core.spec import inputs
from chromlineage.core.spec.options import declare_input, define_spec
from chromlineage.core.spec.outputs import GROUP_NAME_COLUMN, ColumnSpec, Output
from chromlineage.core.spec.tool import ColumnNameParameters, ToolSpec

if TYPE_CHECKING:
    from chromlineage.io.tables.groups import GroupsSource
    from chromlineage.io.tables.matrix import MatrixSource


@define_spec
class SummarizeSpec(ColumnNameParameters, ToolSpec):
    """Compute summary statistics and BED files for any groups of loci.

    For each group and cell type, calls give the fraction of open loci, signal the mean, and states the fraction of
    each state and the most frequent one. The loci of each group are written to beds/GROUP.bed.
    """

    groups: GroupsSource = declare_input(inputs.GROUPS)
    calls: MatrixSource | None = declare_input(inputs.CALLS, default=None)
    signal: MatrixSource | None = declare_input(inputs.SIGNAL, default=None)
    states: MatrixSource | None = declare_input(inputs.STATES, default=None)

    outputs = (
        Output(
            "sizes.tsv",
            "Sizes of the groups",
            {"group": str, "size": int, "file": ColumnSpec(str, optional=True), **GROUP_NAME_COLUMN},
        ),
        Output(
            "profiles.tsv",
            "Profiles of the groups",
            {
                "group": str,
                "cell_type": str,
                "size": int,
                "open_share": ColumnSpec(float, optional=True),
                "mean_signal": ColumnSpec(float, optional=True),
                "state": ColumnSpec(str, optional=True),
                "state_share": ColumnSpec(float, optional=True),
                **GROUP_NAME_COLUMN,
            },
            optional=True,
        ),
        Output(
            "state_shares.tsv",
            "Fractions of the states",
            {"group": str, "cell_type": str, "state": str, "loci": int, "share": float},
            optional=True,
        ),
        Output("groups.bed", "Coloured track of the groups", optional=True, attribute="_track"),
    )
    resources = "single"
