"""The inputs, parameters and outputs of `report`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from chromlineage.core.errors import require_choice
from chromlineage.core.spec import inputs
from chromlineage.core.spec.figure_formats import FIGURE_FORMATS
from chromlineage.core.spec.options import Input, declare_input, declare_parameter, define_parameters, define_spec
from chromlineage.core.spec.outputs import Output
from chromlineage.core.spec.parameter_types import Flag, Integer, Text
from chromlineage.core.spec.tool import ColumnNameParameters, ToolSpec

if TYPE_CHECKING:
    from chromlineage.analyses.result import Result
    from chromlineage.io.parsing.text import PathLike
    from chromlineage.io.study.samples import SamplesSource
    from chromlineage.io.tables.groups import GroupsSource
    from chromlineage.io.tables.matrix import MatrixSource
    from chromlineage.io.tracks.colors import ColorsSource
    from chromlineage.io.trees.lineage import LineageSource

TABLE_FORMAT = "tsv"
_RESULTS_INPUT = Input(
    label="Results to report",
    help="The output of any tool, or of run.",
    formats="zip",
    allows_multiple=True,
    is_directory=True,
)


def parse_formats(figures: str | Sequence[str]) -> list[str]:
    requested_formats = [
        file_format.strip().lower() for file_format in (figures.split(",") if isinstance(figures, str) else figures)
    ]
    for file_format in requested_formats:
        require_choice("figures", file_format, (*FIGURE_FORMATS, TABLE_FORMAT, "none"))
    return [file_format for file_format in (*FIGURE_FORMATS, TABLE_FORMAT) if file_format in requested_formats]


@define_parameters
class ReportParameters:
    title: str = declare_parameter(Text(), "Title of the report", default="chromlineage report")
    figures: str | Sequence[str] = declare_parameter(
        Text("FORMATS", parse_formats),
        "Formats of the figure files",
        f"Any of {','.join(FIGURE_FORMATS)}, and {TABLE_FORMAT} for each figure's source data; or none.",
        default="svg",
    )
    pdf: bool = declare_parameter(
        Flag(negatable=True), "Write the findings and main figures as report.pdf", default=False
    )
    per_group: int = declare_parameter(
        Integer(0),
        "Number of groups with separate figure files",
        "The largest groups of each grouping get files of their trees, signal and states. The HTML report always "
        "shows every group.",
        default=0,
    )
    profiles: int = declare_parameter(
        Integer(0),
        "Number of groups with a signal profile heatmap",
        "For the largest groups of each grouping, the signal around their loci. Requires samples with signal tracks.",
        default=0,
    )


@define_spec
class ReportSpec(ReportParameters, ColumnNameParameters, ToolSpec):
    """Draw figures and an interactive HTML report.

    Calls, a tree, signal and states enable the per-group figures; the results of `run` supply them.
    The report works offline, and the figures are written to the directory figures/.
    """

    results: PathLike | Result | Sequence[PathLike | Result] = declare_input(_RESULTS_INPUT, default=())
    calls: MatrixSource | None = declare_input(inputs.CALLS, default=None)
    groups: GroupsSource | None = declare_input(inputs.GROUPS, default=None, label="Additional groups of loci")
    tree: LineageSource | None = declare_input(inputs.TREE, default=None)
    signal: MatrixSource | None = declare_input(inputs.SIGNAL, default=None)
    states: MatrixSource | None = declare_input(inputs.STATES, default=None)
    samples: SamplesSource | None = declare_input(
        inputs.SAMPLES, default=None, help="With the signal tracks for profiles."
    )
    colors: ColorsSource | None = declare_input(inputs.COLORS, default=None)

    outputs = (Output("report.html", "Report as a web page"), Output("report.pdf", "Report as PDF", optional=True))
    libraries = ("networkx", "pypdf", "pysam", "scipy", "vl-convert-python")
