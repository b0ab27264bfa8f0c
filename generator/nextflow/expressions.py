"""The sources and conditions of the table of steps as Groovy expressions on the maps `sources` and `settings`."""

import json
from pathlib import Path

from chromlineage.core.spec.options import Parameter, get_spec_parameters
from chromlineage.core.spec.parameter_types import Flag, Number
from chromlineage.pipeline.run.spec import get_step_parameters
from chromlineage.pipeline.steps import STEPS
from chromlineage.pipeline.wiring import (
    AnyOf,
    Condition,
    CountExceeds,
    FirstOf,
    HasOutput,
    If,
    Not,
    ParameterOverride,
    Source,
    Step,
)
from generator.specs import SPECS
from generator.steps import RUN_OPTIONS, find_output_file, get_producer


def compile_expression(expression: Source | Condition) -> str:
    """Return Groovy whose value is false, null or [] where `expression` is absent or does not hold."""
    match expression:
        case FirstOf():
            return " ?: ".join(map(compile_operand, expression.sources))
        case AnyOf():
            return " || ".join(map(compile_operand, expression.conditions))
        case If(condition, source):
            return f"{compile_operand(condition)} ? {compile_operand(source)} : []"
        case Not(condition):
            return f"!{compile_operand(condition)}"
        case CountExceeds(directory, name, above):
            return f"isCountAbove({_compile_outputs(directory)}, '{name}', {above})"
        case HasOutput(directory, file):
            return f"{_compile_outputs(directory)}?.{Path(file).stem}"
    namespace, name = expression.split(".")
    if namespace == "option" and isinstance(option := RUN_OPTIONS[name], Parameter):
        return _compile_parameter_test(option)
    key = name if namespace in ("option", "study") else Path(find_output_file(expression)).stem
    return f"{_compile_outputs(get_producer(expression))}?.{key}"


def compile_operand(expression: Source | Condition) -> str:
    compiled = compile_expression(expression)
    return f"({compiled})" if isinstance(expression, FirstOf | AnyOf | If) else compiled


def compile_settings(step: Step) -> str:
    """Return Groovy for the map `settings` with the user's values overridden by the fixed parameters of `step`."""
    compiled = "settings"
    for fixed in step.parameters:
        flags = _compile_flags(step, fixed)
        overrides = f"{compile_operand(fixed.when)} ? {flags} : [:]" if fixed.when else flags
        compiled = f"overrideOptions({compiled}, '{step.tool_name}', {overrides})"
    return compiled


def list_receivers(option: Parameter) -> list[str]:
    """Return the keys of `settings` that hold a parameter: the tools that receive it, or else `run`."""
    return list(dict.fromkeys(step.tool_name for step in STEPS if option in get_step_parameters(step))) or ["run"]


def _compile_outputs(directory: str) -> str:
    return f"sources.{directory.replace('-', '_')}"


def _compile_parameter_test(option: Parameter) -> str:
    """`settings` has only the flags that the user set, and their values may be text."""
    flags = f"settings.{list_receivers(option)[0]}"
    if isinstance(option.parameter_type, Number):
        return f"isNonzero({flags}?.get('{option.flag}'), {option.default or 0})"
    if isinstance(option.parameter_type, Flag) and option.default:
        return f"!{flags}?.get('{option.negated_flag}')"
    return "true" if option.default else f"{flags}?.get('{option.flag}')"


def _compile_flags(step: Step, fixed: ParameterOverride) -> str:
    (option,) = [option for option in get_spec_parameters(SPECS[step.tool_name]) if option.name == fixed.name]
    values = {option.flag: fixed.value} | ({option.negated_flag: not fixed.value} if option.negated_flag else {})
    return f"[{', '.join(f'{flag!r}: {_compile_literal(value)}' for flag, value in values.items())}]"


def _compile_literal(value: bool | float | str) -> str:
    return repr(value) if isinstance(value, str) else json.dumps(value)
