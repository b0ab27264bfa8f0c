"""The decorator that binds a tool's function to its spec."""

import functools
import inspect
import os
import textwrap
from annotationlib import Format
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from chromlineage.analyses.result import Result
from chromlineage.core.errors import SettingError, format_name_list
from chromlineage.core.provenance import STUDY_TOOLS, Provenance, record_provenance
from chromlineage.core.spec.options import Option, Parameter, get_spec_inputs, get_spec_options, get_spec_parameters
from chromlineage.core.spec.parameter_types import Number
from chromlineage.core.spec.tool import ToolSpec
from chromlineage.core.threads import set_thread_count

_INDENT = " " * 4


def tool[**Arguments, Spec: ToolSpec, ToolResult: Result](
    spec_constructor: Callable[Arguments, Spec],
) -> Callable[[Callable[[Spec], ToolResult]], Callable[Arguments, ToolResult]]:
    """Convert a function of a validated spec instance into a function of the spec's inputs and parameters.

    The wrapper applies `threads`, and records the provenance of the call in its result.
    """
    spec = cast(type[ToolSpec], spec_constructor)

    def wrap_function(function: Callable[[Spec], ToolResult]) -> Callable[Arguments, ToolResult]:
        @functools.wraps(function, assigned=("__module__", "__name__", "__qualname__"))
        def call_tool(*args: Arguments.args, **kwargs: Arguments.kwargs) -> ToolResult:
            if unknown_names := kwargs.keys() - {option.name for option in get_spec_options(spec)}:
                raise SettingError(
                    f"{spec.get_tool_name()} has no input or parameter {format_name_list(sorted(unknown_names))}"
                )
            options = spec_constructor(*args, **kwargs)
            with (
                set_thread_count(options.threads),
                record_provenance(is_study_tool=options.get_command_name() in STUDY_TOOLS) as provenance,
            ):
                return _attach_provenance(function(options), options, provenance)

        result_type = inspect.signature(function).return_annotation
        call_tool.__doc__ = f"{inspect.getdoc(function)}\n\n{_format_docstring_sections(spec, result_type)}"
        vars(call_tool)["__signature__"] = _build_signature(spec, result_type)
        return call_tool

    return wrap_function


def _attach_provenance[ToolResult: Result](result: ToolResult, options: ToolSpec, provenance: Provenance) -> ToolResult:
    parameters = {option.name: getattr(options, option.name) for option in get_spec_parameters(type(options))}
    del parameters["threads"]
    seed = parameters.pop("seed", None)
    sources = [getattr(options, option.name) for option in get_spec_inputs(type(options))]
    input_values = [item for source in sources for item in (source if isinstance(source, list | tuple) else [source])]
    return replace(
        result,
        tool=options.get_command_name(),
        parameters={**parameters, **result.parameters},
        seed=seed,
        made_from=provenance.made_from,
        warnings=sorted(provenance.warnings),
        inputs=[*result.inputs, *(Path(item) for item in input_values if isinstance(item, str | os.PathLike))],
    )


def _build_signature(spec: type[ToolSpec], return_annotation: Any) -> inspect.Signature:
    parameters = inspect.signature(spec, annotation_format=Format.STRING).parameters
    ordered_parameters = [parameters[option.name] for option in (*get_spec_inputs(spec), *get_spec_parameters(spec))]
    return inspect.Signature(ordered_parameters, return_annotation=return_annotation)


def _format_docstring_sections(spec: type[ToolSpec], result_type: type[Result]) -> str:
    """Return the numpydoc sections Parameters, from `spec`, and Returns, from the docstring of `result_type`."""
    parameters = [
        f"{option.name}\n{textwrap.indent(textwrap.fill(_describe_option(option), 96), _INDENT)}"
        for option in (*get_spec_inputs(spec), *get_spec_parameters(spec))
    ]
    # A section cannot be nested, so the attributes become a list within the description.
    description = (inspect.getdoc(result_type) or "").replace("Attributes\n----------\n", "Its attributes:\n\n")
    returns = [result_type.__name__, textwrap.indent(description, _INDENT)]
    return "\n".join(["Parameters", "----------", *parameters, "", "Returns", "-------", *returns])


def _describe_option(option: Option) -> str:
    text = option.description
    if isinstance(option, Parameter):
        if isinstance(option.parameter_type, Number) and (bounds := option.parameter_type.describe_bounds()):
            text += f" {bounds.capitalize()}."
        if option.default_description:
            text += f" If None: {option.default_description}."
    return text
