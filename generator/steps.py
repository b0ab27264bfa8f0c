"""Queries on the table of steps, and its validation against the specs."""

import sys
from collections.abc import Iterator

from chromlineage.core.spec.options import get_spec_inputs, get_spec_options, get_spec_parameters
from chromlineage.pipeline.run.spec import RunSpec, StepSelectionParameters, get_step_parameters
from chromlineage.pipeline.steps import OUTPUT_FILES, STEPS
from chromlineage.pipeline.wiring import AnyOf, Condition, CountExceeds, FirstOf, HasOutput, If, Not, Source, Step
from generator.specs import SPECS

STEPS_BY_DIRECTORY = {step.directory: step for step in STEPS}
RUN_OPTIONS = {option.name: option for option in get_spec_options(RunSpec)}


def iter_references(*expressions: Source | Condition | None) -> Iterator[str]:
    """Yield every `NAMESPACE.NAME` in `expressions`. A condition on a whole step yields its directory alone."""
    for expression in expressions:
        match expression:
            case str():
                yield expression
            case FirstOf():
                yield from iter_references(*expression.sources)
            case AnyOf():
                yield from iter_references(*expression.conditions)
            case If(condition, source):
                yield from iter_references(condition, source)
            case Not(condition):
                yield from iter_references(condition)
            case CountExceeds() | HasOutput():
                yield expression.step


def get_producer(reference: str) -> str:
    """Return the directory of the step that produces `reference`, or `option`."""
    namespace = reference.partition(".")[0]
    return "check" if namespace == "study" else namespace


def find_output_file(reference: str) -> str | None:
    """Return the file of the output `STEP.NAME`, if the spec of the step's tool declares it."""
    directory, name = reference.split(".")
    spec = SPECS[STEPS_BY_DIRECTORY[directory].tool_name]
    outputs = [output for output in (*spec.outputs, spec.main_output) if output]
    files = {output.field_name.removeprefix("_"): output.file for output in outputs}
    return OUTPUT_FILES.get(reference) or files.get(name)


def validate_steps() -> None:
    """Exit with a list of the rows that do not match the specs. Nextflow would take a misspelled name as absent."""
    errors = [f"Step {step.directory!r}: {error}" for step in STEPS for error in _iter_errors(step)]
    if errors:
        sys.exit("\n".join(errors))


def _iter_errors(step: Step) -> Iterator[str]:
    spec = SPECS[step.tool_name]
    inputs = {option.name: option for option in get_spec_inputs(spec)}
    parameters = {option.name: option for option in get_spec_parameters(spec)}
    if STEPS_BY_DIRECTORY[step.directory] is not step:
        yield "a later step has the same directory"
    yield from (f"its tool has no input {name!r}" for name in step.inputs if name not in inputs)
    for option in inputs.values():
        if option.required and option.name not in step.inputs:
            yield f"the required input {option.name!r} has no source"
    for fixed in step.parameters:
        if fixed.name not in parameters:
            yield f"its tool has no parameter {fixed.name!r}"
        if any(get_producer(reference) != "option" for reference in iter_references(fixed.when)):
            yield f"the condition of the parameter {fixed.name!r} may refer only to options"
    for option in get_step_parameters(step):
        if option != parameters[option.name] and option not in get_spec_parameters(StepSelectionParameters):
            yield f"run has another parameter named {option.name!r}"

    earlier_directories = [other.directory for other in STEPS[: STEPS.index(step)]]
    for reference in iter_references(*step.inputs.values(), step.when, *(fixed.when for fixed in step.parameters)):
        namespace, _, name = reference.partition(".")
        if namespace == "option":
            if name not in RUN_OPTIONS:
                yield f"{reference!r} is no option of run"
        elif get_producer(reference) not in earlier_directories:
            yield f"{reference!r} refers to no earlier step"
        elif name and namespace != "study" and not find_output_file(reference):
            yield f"{reference!r} is no declared output of that step"
