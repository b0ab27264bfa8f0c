"""Evaluate the sources and conditions of the step table on objects in memory."""

from collections.abc import Mapping
from typing import Any

from chromlineage.analyses.result import Result
from chromlineage.pipeline.wiring import (
    AnyOf,
    Condition,
    CountExceeds,
    EarlierResults,
    FirstOf,
    HasOutput,
    If,
    Not,
    Source,
    Step,
)

# `option`, `study`, and the result of each step that ran by its directory.
type Namespaces = Mapping[str, Any]


def resolve_inputs(step: Step, namespaces: Namespaces) -> dict[str, Any]:
    """Return the inputs of `step` that are present, by name."""
    inputs = {name: resolve_source(source, namespaces) for name, source in step.inputs.items()}
    return {name: value for name, value in inputs.items() if value is not None}


def resolve_source(source: Source, namespaces: Namespaces) -> Any:
    """Return the value of `source`, or None."""
    match source:
        case FirstOf():
            return next(filter(_is_available, (resolve_source(item, namespaces) for item in source.sources)), None)
        case If():
            return resolve_source(source.source, namespaces) if is_satisfied(source.condition, namespaces) else None
        case EarlierResults():
            return [value for value in namespaces.values() if isinstance(value, Result)]
    namespace, name = source.split(".")
    return getattr(namespaces[namespace], name) if namespace in namespaces else None


def is_satisfied(condition: Condition | None, namespaces: Namespaces) -> bool:
    match condition:
        case AnyOf():
            return any(is_satisfied(item, namespaces) for item in condition.conditions)
        case Not():
            return not is_satisfied(condition.condition, namespaces)
        case CountExceeds(step, name, threshold):
            return step in namespaces and namespaces[step].counts.get(name, 0) > threshold
        case HasOutput(step, file):
            return step in namespaces and file in namespaces[step].files()
    return condition is None or _is_available(resolve_source(condition, namespaces))


def _is_available(value: object) -> bool:
    """Only built-in types are tested for truth: a data frame has no truth value, and an empty table is present."""
    return bool(value) if isinstance(value, int | float | str | list | tuple | dict | None) else True
