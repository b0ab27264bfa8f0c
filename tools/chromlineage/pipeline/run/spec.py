"""The inputs, parameters and outputs of `run`."""

from typing import TYPE_CHECKING

from chromlineage.analyses.check.spec import CheckParameters, StudySources
from chromlineage.analyses.pseudobulk.spec import PseudobulkParameters
from chromlineage.analyses.stability.spec import RESAMPLES
from chromlineage.core.errors import SettingError
from chromlineage.core.limits import MAX_RESAMPLES
from chromlineage.core.spec import inputs
from chromlineage.core.spec.options import (
    Parameter,
    declare_input,
    declare_parameter,
    define_parameters,
    define_spec,
    get_spec_inputs,
    get_spec_parameters,
)
from chromlineage.core.spec.outputs import LOCUS_COLUMNS, Output
from chromlineage.core.spec.parameter_types import Flag, Integer, Text
from chromlineage.core.spec.tool import ConditionParameters, ToolSpec, import_tool_spec
from chromlineage.pipeline.run.step_parameters import StepParameters
from chromlineage.pipeline.steps import STEPS
from chromlineage.pipeline.wiring import Step

if TYPE_CHECKING:
    from chromlineage.io.cells.matrix import CellsSource
    from chromlineage.io.parsing.table import Source


# The options that `--help` lists first.
_COMMON_OPTIONS = (
    "samples", "counts", "cells", "by", "tree", "root", "reference", "genes", "expression", "motifs", "genome",
    "output", "threads",
)  # fmt: skip


@define_parameters
class StepSelectionParameters:
    """The parameters that conditions in the step table refer to, and that `run` does not inherit from a step."""

    root: str | None = declare_parameter(
        Text("NAME"),
        "Root of the tree to infer, if none is given",
        "The cell type from which all others descend.",
        default=None,
        default_description="the steps that require a tree are skipped",
    )
    resamples: int | None = declare_parameter(
        Integer(0, MAX_RESAMPLES),
        "Number of resamples for cluster stability",
        "Each is a random half of the genome. For example, 20.",
        default=None,
        default_description="stability is not measured",
    )
    comparable: bool = declare_parameter(
        Flag(),
        "Use depth-normalized calls for clustering and tree inference",
        "Otherwise the unnormalized calls are used, as published; sequencing depth may then confound the results.",
        default=True,
    )
    anndata: bool = declare_parameter(Flag(), "Also export the results to export-anndata/study.h5ad", default=False)


@define_spec
class RunSpec(StudySources, ConditionParameters, CheckParameters, StepSelectionParameters, StepParameters, ToolSpec):
    """Run every step that the inputs allow, from peaks, counts or single cells to the report.

    Give a sample sheet (or peak files, counts, cells or calls) and, optionally, a lineage tree.
    """

    cells: CellsSource | None = declare_input(inputs.CELLS, default=None)
    barcodes: Source | None = declare_input(inputs.BARCODES, default=None)

    outputs = (Output("report.html", "Report as a web page"), Output("calls.tsv", "Calls", LOCUS_COLUMNS))
    libraries = None
    resources = "high"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.tree is not None and self.root:
            raise SettingError("--tree and --root are mutually exclusive: give a tree, or a root to infer one from")
        if self.cells is not None and any(value is not None for value in (self.samples, self.counts, self.calls)):
            raise SettingError("--cells provides the samples, counts and calls; omit --samples, --counts and --calls")
        has_pseudobulk_parameters = any(
            getattr(self, option.name) != option.default for option in get_spec_parameters(PseudobulkParameters)
        )
        if self.cells is None and (has_pseudobulk_parameters or self.barcodes is not None):
            raise SettingError("--barcodes and the parameters of pseudobulk, such as --by, require --cells")
        if self.resamples:
            RESAMPLES.validate_value("resamples", self.resamples)

    @classmethod
    def group_options(cls) -> dict[str, list[str]]:
        """List each parameter under the tools that receive it, unless there are more than two."""
        tools_by_parameter: dict[str, list[str]] = {}
        for step in {step.tool_name: step for step in STEPS}.values():
            for option in get_step_parameters(step):
                tools_by_parameter.setdefault(option.name, []).append(step.tool or step.directory)
        groups = {
            "Common options": list(_COMMON_OPTIONS),
            "Other inputs": [option.name for option in get_spec_inputs(cls)],
        }
        for name, tools in tools_by_parameter.items():
            if len(tools) <= 2:
                groups.setdefault(f"Options of {' and '.join(tools)}", []).append(name)
        return groups


def get_step_parameters(step: Step) -> list[Parameter]:
    """Return the parameters of `run` that `step` receives: those that its tool has under the same name."""
    names = {option.name for option in get_spec_parameters(import_tool_spec(step.tool_name))}
    if step.directory != "check":  # the matrices that check passes on have their column names
        names.discard("cell_types")
    return [option for option in get_spec_parameters(RunSpec) if option.name in names]
