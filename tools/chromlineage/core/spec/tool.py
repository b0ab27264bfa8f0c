"""The base class of every tool spec, and the parameters that several specs share."""

import inspect
import re
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any, ClassVar, Literal

from chromlineage.core.spec.options import declare_parameter, define_parameters, get_spec_parameters
from chromlineage.core.spec.outputs import Output
from chromlineage.core.spec.parameter_types import Integer, StringList, Text


@define_parameters
class ToolSpec:
    """The base class of tool specs. A subclass's docstring is the tool's help; an instance holds one call's options."""

    outputs: ClassVar[Sequence[Output]] = ()
    # The file that `-o` names, for a tool with a single main output. `outputs` then go to the directory `--details`.
    main_output: ClassVar[Output | None] = None
    requires_output: ClassVar[bool] = True
    # The libraries that its container image needs beyond the core set of containers/build.py; None for all.
    libraries: ClassVar[Sequence[str] | None] = ()
    # The nf-core resource label of its process.
    resources: ClassVar[Literal["single", "low", "medium", "high"]] = "low"

    threads: int | None = declare_parameter(
        Integer(1), "Number of threads", default=None, default_description="the cores allocated to this job"
    )

    def __post_init__(self) -> None:
        for option in get_spec_parameters(type(self)):
            if (value := getattr(self, option.name)) is not None or option.default is not None or option.required:
                object.__setattr__(self, option.name, option.parameter_type.validate_value(option.name, value))

    @classmethod
    def get_tool_name(cls) -> str:
        """Return the name of the tool's function: `locus_cluster` for `LocusClusterSpec`."""
        return re.sub(r"(?<=.)(?=[A-Z])", "_", cls.__name__.removesuffix("Spec")).lower()

    @classmethod
    def get_command_name(cls) -> str:
        return cls.get_tool_name().replace("_", "-")

    @classmethod
    def get_summary(cls) -> str:
        return cls.get_description().partition("\n")[0]

    @classmethod
    def get_description(cls) -> str:
        return inspect.cleandoc(cls.__doc__ or "")

    @classmethod
    def group_options(cls) -> dict[str, list[str]]:
        """Return the option names under each heading of `--help`. An option is listed under its first heading only."""
        return {}


@define_parameters
class SeedParameters:
    seed: int = declare_parameter(Integer(0), "Random seed", "The same seed gives the same result.", default=0)


@define_parameters
class ColumnNameParameters:
    cell_types: Sequence[str] | None = declare_parameter(
        StringList(),
        "Cell type names",
        "Only for matrices without a header: one name per column.",
        default=None,
    )


@define_parameters
class ConditionParameters:
    reference: str | None = declare_parameter(
        Text("CONDITION"),
        "Reference condition",
        "If the sample sheet has several conditions, the one whose samples define the lineage.",
        default=None,
    )


def get_tool_package(tool: str) -> str:
    """Return the package of `tool`, relative to `chromlineage`."""
    return {"run": "pipeline.run", "demo": "pipeline.demo", "report": "reporting"}.get(tool, f"analyses.{tool}")


def import_tool_spec(tool: str) -> type[ToolSpec]:
    """Import the spec class of a name in `chromlineage.TOOLS`: `LocusClusterSpec` for `locus_cluster`."""
    class_name = tool.title().replace("_", "") + "Spec"
    spec: type[ToolSpec] = getattr(import_module(f"chromlineage.{get_tool_package(tool)}.spec"), class_name)
    return spec


def import_tool_function(tool: str) -> Callable[..., Any]:
    """Import the function of a name in `chromlineage.TOOLS`, and with it the libraries that the tool needs."""
    return getattr(import_module(f"chromlineage.{get_tool_package(tool)}.api"), tool)
