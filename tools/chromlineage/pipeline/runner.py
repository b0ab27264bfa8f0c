"""Run the step table in one process."""

from typing import Any

from chromlineage.analyses.check.result import CheckResult
from chromlineage.analyses.result import Result
from chromlineage.core.spec.options import get_spec_inputs
from chromlineage.core.spec.tool import import_tool_function, import_tool_spec
from chromlineage.io.parsing.table import describe_source
from chromlineage.io.tables.matrix import align_matrix
from chromlineage.io.writing.background import submit_background_writes
from chromlineage.io.writing.writers import Content
from chromlineage.pipeline.evaluation import is_satisfied, resolve_inputs, resolve_source
from chromlineage.pipeline.run.result import RunResult
from chromlineage.pipeline.run.spec import RunSpec, get_step_parameters
from chromlineage.pipeline.run.validation import validate_parameters
from chromlineage.pipeline.steps import CALLS, SIGNAL, STATES, STEPS, TREE
from chromlineage.pipeline.study import build_study_namespace
from chromlineage.pipeline.wiring import Step


def run_steps(options: RunSpec) -> RunResult:
    """Run each step whose requirements are met, in the order of the table."""
    namespaces: dict[str, Any] = {"option": options}
    results: dict[str, Result] = {}
    skipped_steps: dict[str, str] = {}
    background_files: dict[str, Content] = {}
    for step in STEPS:
        if step.starts_writing:
            background_files |= _start_background_writes(results, background_files)
        inputs = resolve_inputs(step, namespaces)
        if requirement := _find_unmet_requirement(step, inputs, namespaces):
            skipped_steps[step.directory] = requirement
        else:
            result = import_tool_function(step.tool_name)(**inputs, **_resolve_parameters(step, namespaces))
            if isinstance(result, CheckResult):
                validate_parameters(options, result.study)
                namespaces["study"], result = build_study_namespace(result), result.findings
            namespaces[step.directory] = results[step.directory] = result
        if step.directory == "levels":
            namespaces["study"].peak_samples.clear()  # the peaks use more memory than all later steps
            _align_tracks(namespaces)

    calls, tree = resolve_source(CALLS, namespaces), resolve_source(TREE, namespaces)
    counts = {
        "loci": len(calls.loci),
        "cell_types": len(calls.cell_types),
        "open_calls": calls.values.sum(),
        "steps": list(results),
        "tree": "inferred" if "infer-tree" in results else "given" if tree else "none",
    }
    return RunResult(
        calls=calls,
        tree=tree,
        steps=results,
        skipped_steps=skipped_steps,
        _background_files=background_files,
        counts=counts,
        inputs=results["check"].inputs,
    )


def _find_unmet_requirement(step: Step, inputs: dict[str, Any], namespaces: dict[str, Any]) -> str | None:
    """Describe the first reason to skip `step`, if there is one."""
    for option in get_spec_inputs(import_tool_spec(step.tool_name)):
        if option.required and option.name not in inputs:
            return f"the input {option.name!r}"
    return None if is_satisfied(step.when, namespaces) else str(step.when)


def _resolve_parameters(step: Step, namespaces: dict[str, Any]) -> dict[str, Any]:
    inherited = {option.name: getattr(namespaces["option"], option.name) for option in get_step_parameters(step)}
    return inherited | {
        override.name: override.value for override in step.parameters if is_satisfied(override.when, namespaces)
    }


def _align_tracks(namespaces: dict[str, Any]) -> None:
    """Align signal and states to the rows and columns of the calls, once for all later steps."""
    for name, source in (("signal", SIGNAL), ("states", STATES)):
        if matrix := resolve_source(source, namespaces):
            file_name = describe_source(getattr(namespaces["option"], name), name)
            setattr(namespaces["study"], name, align_matrix(matrix, resolve_source(CALLS, namespaces), file_name))


def _start_background_writes(results: dict[str, Result], submitted_files: dict[str, Content]) -> dict[str, Content]:
    """Submit the files of `results` that are not in `submitted_files` to the background writer.

    Summaries remain strings, since saving parses them.
    """
    files = (file for directory, result in results.items() for file in result.get_prefixed_files(directory).items())
    return submit_background_writes(
        {name: content for name, content in files if name not in submitted_files and not isinstance(content, str)}
    )
