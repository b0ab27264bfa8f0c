"""The Nextflow workflow of each step, and the main workflow that connects them."""

from collections.abc import Iterable
from pathlib import Path

from chromlineage.core.spec.options import get_spec_inputs
from chromlineage.pipeline.steps import CALLS, STEPS
from chromlineage.pipeline.wiring import EarlierResults, Step
from generator.nextflow.expressions import compile_expression, compile_operand, compile_settings
from generator.nextflow.modules import build_modules
from generator.project import ROOT, render_template
from generator.specs import SPECS
from generator.steps import get_producer, iter_references

# The tools that take more than one job, and the hand-written workflows in nextflow/subworkflows that run them.
_SUBWORKFLOWS = {
    "check": {"directory": "inputs", "name": "CHECK_STUDY"},
    "quantify": {"directory": "tracks", "name": "QUANTIFY_STUDY"},
    "motif_scan": {"directory": "motifs", "name": "SCAN_STUDY"},
}


def render_workflow_files() -> dict[Path, str]:
    """One file per tool: the strict parser of Nextflow 25.04 fails if two scripts include the same module."""
    files = {ROOT / "nextflow" / "workflows" / "chromlineage.nf": _render_main_workflow()}
    for tool, module in build_modules().items():
        if steps := [step for step in STEPS if step.tool_name == tool]:
            files[ROOT / "nextflow" / "subworkflows" / "steps" / f"{tool}.nf"] = render_template(
                "steps.nf",
                steps=steps,
                module=module,
                subworkflow=_SUBWORKFLOWS.get(tool),
                main_output=SPECS[tool].main_output,
                compile_inputs=_compile_inputs,
                compile_condition=_compile_condition,
                compile_settings=compile_settings,
            )
    return files


def _render_main_workflow() -> str:
    ancestors: dict[str, set[str]] = {}  # the steps that each step waits for, directly or not
    for step in STEPS:
        producers = _list_producers(step)
        ancestors[step.directory] = set(producers).union(*(ancestors[producer] for producer in producers))

    def compile_join(directories: Iterable[str]) -> str:
        """A step's channel also carries the outputs of its ancestors, so those need no join."""
        selected = set(directories)
        selected -= set().union(*(ancestors[directory] for directory in selected))
        channels = [f"ch_{step.identifier}" for step in STEPS if step.directory in selected] or ["ch_options"]
        return channels[0] if len(channels) == 1 else f"joinSources([{', '.join(channels)}])"

    return render_template(
        "workflow.nf",
        steps=STEPS,
        input_channels={directory: compile_join(directories) for directory, directories in ancestors.items()},
        output_channel=compile_join(ancestors),
        calls_channel=compile_join(map(get_producer, iter_references(CALLS))),
        calls=compile_expression(CALLS),
    )


def _list_producers(step: Step) -> list[str]:
    """Return the directories of the steps that `step` refers to."""
    if any(isinstance(source, EarlierResults) for source in step.inputs.values()):
        return [earlier.directory for earlier in STEPS[: STEPS.index(step)]]
    producers = map(get_producer, iter_references(*step.inputs.values(), step.when))
    return [producer for producer in producers if producer != "option"]


def _compile_inputs(step: Step) -> dict[str, str]:
    inputs = {}
    for name, source in step.inputs.items():
        if isinstance(source, EarlierResults):
            names = [earlier.identifier for earlier in STEPS[: STEPS.index(step)]]
            inputs[name] = f"collectResults(sources, {names})"
        else:
            inputs[name] = compile_expression(source)
    if "genome" in inputs:  # a job sees the index only if it is staged too
        inputs["genome_index"] = inputs["genome"].replace("?.genome", "?.genome_index")
    return inputs


def _compile_condition(step: Step) -> str:
    required = [f"inputs.{option.name}" for option in get_spec_inputs(SPECS[step.tool_name]) if option.required]
    return " && ".join([*required, compile_operand(step.when)] if step.when else required)
