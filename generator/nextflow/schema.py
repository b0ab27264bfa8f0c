"""The JSON schema of the pipeline's parameters: the options of `chromlineage run`, and those of Nextflow alone."""

import json
from typing import Any

from chromlineage.core.spec.options import Input, Parameter, get_spec_inputs, get_spec_parameters
from chromlineage.core.spec.parameter_types import Choice, Flag, Integer, Number, ParameterType
from chromlineage.pipeline.run.spec import RunSpec
from chromlineage.pipeline.steps import STEPS
from generator.nextflow.expressions import list_receivers
from generator.project import NOTICE

_PIPELINE_PARAMETERS = {
    "outdir": {"type": "string", "format": "directory-path", "description": "Output directory."},
    "motif_chunks": {"type": "integer", "minimum": 1, "default": 4, "description": "Parallel jobs of the motif scan."},
    "registry": {
        "type": "string",
        "description": "The registry of the images, with its host; or a directory of SIF files. "
        "If not set, the images that were built on this machine.",
    },
    "publish_dir_mode": {
        "type": "string",
        "enum": ["copy", "link", "symlink", "rellink"],
        "default": "copy",
        "description": "How results are published from the work directory to --outdir.",
    },
    "help": {"type": "boolean", "description": "Show the parameters and stop."},
}


def render_schema() -> str:
    sections: dict[str, dict[str, Any]] = {
        "inputs": {option.name: _describe_input(option) for option in get_spec_inputs(RunSpec)},
        "pipeline": dict(_PIPELINE_PARAMETERS),
    }
    sections["inputs"]["cells"]["format"] = "path"  # a 10x matrix is a directory
    for option in get_spec_parameters(RunSpec):
        tools = list_receivers(option)
        if option.name != "threads":
            section = {"cell_types": "inputs", "seed": "pipeline", "insertions": "quantify"}.get(option.name, tools[0])
            sections.setdefault(section, {})[option.name] = {**_describe_parameter(option), "x-steps": tools}
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$comment": NOTICE,
        "title": "chromlineage pipeline parameters",
        "description": "Find which regulatory elements open and close together along a cell lineage",
        "type": "object",
        "x-tools": list(dict.fromkeys(step.tool or step.directory for step in STEPS)),
        # The report is published at the top of --outdir.
        "x-directories": [step.directory for step in STEPS if step.directory != "report"],
        "$defs": {name: _build_section(name, properties) for name, properties in sections.items()},
        "allOf": [{"$ref": f"#/$defs/{name}"} for name in sections],
    }
    return json.dumps(schema, indent=2) + "\n"


def _build_section(name: str, properties: dict[str, Any]) -> dict[str, Any]:
    required = {"required": ["outdir"]} if "outdir" in properties else {}
    return {"title": name.replace("_", "-"), "type": "object", **required, "properties": properties}


def _describe_input(option: Input) -> dict[str, Any]:
    if option.allows_multiple:
        list_syntax = "Separate several by commas; * is a wildcard, and NAME=FILE names one."
        return {"type": "string", "description": f"{option.description} {list_syntax}"}
    if option.concatenates_files:
        list_syntax = "Separate several by commas; * is a wildcard."
        return {"type": "string", "format": "file-path-pattern", "description": f"{option.description} {list_syntax}"}
    return {"type": "string", "format": "file-path", "exists": True, "description": option.description}


def _describe_parameter(option: Parameter) -> dict[str, Any]:
    description = option.description + (
        f" If not set, {option.default_description}." if option.default_description else ""
    )
    entry = {**_describe_type(option.parameter_type), "description": description, "x-flag": option.flag}
    entry |= {"x-negation": option.negated_flag, "default": option.default}
    return {key: value for key, value in entry.items() if value is not None}


def _describe_type(parameter_type: ParameterType) -> dict[str, Any]:
    match parameter_type:
        case Flag():
            return {"type": "boolean"}
        case Choice():
            return {"type": "string", "enum": list(parameter_type.descriptions)}
        case Number():
            bounds = {
                "minimum": parameter_type.minimum,
                "exclusiveMinimum": parameter_type.exclusive_minimum,
                "maximum": parameter_type.maximum,
            }
            return {"type": "integer" if isinstance(parameter_type, Integer) else "number", **bounds}
    return {"type": "string"}
