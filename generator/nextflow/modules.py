"""The inputs, outputs and command line of each Nextflow module."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from chromlineage.core.spec.options import Input, Option, get_spec_inputs, get_spec_options
from chromlineage.core.spec.tool import ToolSpec
from generator.project import ROOT, render_template
from generator.specs import SPECS


@dataclass(frozen=True)
class ModuleInput:
    """One element of a module's input tuple."""

    name: str
    value_type: str
    declaration: str
    description: str


@dataclass(frozen=True)
class ModuleOutput:
    name: str
    suffix: str
    description: str
    optional: bool = False


@dataclass
class Module:
    name: str
    command: str
    resources: str
    description: str
    inputs: list[ModuleInput] = field(default_factory=list)
    input_expressions: list[str] = field(default_factory=list)  # Groovy that selects each input from the map `inputs`
    outputs: list[ModuleOutput] = field(default_factory=list)
    arguments: dict[str, str] = field(default_factory=dict)  # flag -> Groovy expression
    setup_commands: list[str] = field(default_factory=list)  # Groovy expressions that evaluate to shell commands
    helpers: list[str] = field(default_factory=lambda: ["resolveImage", "options", "quoteForShell"])

    @property
    def process(self) -> str:
        return f"CHROMLINEAGE_{self.name.upper()}"

    @property
    def tuple_function(self) -> str:
        return re.sub("_(.)", lambda match: match[1].upper(), f"{self.name}_tuple")


def build_modules() -> dict[str, Module]:
    entries = {tool: {} for tool in SPECS} | tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
    return {name: _build_module(name, entry) for name, entry in entries.items()}


def render_module_files() -> dict[Path, str]:
    return {
        ROOT / "nextflow" / "modules" / "chromlineage" / module.name / name: render_template(name, module=module)
        for module in build_modules().values()
        for name in ("main.nf", "meta.yml", "environment.yml")
    }


def _build_module(name: str, entry: dict[str, Any]) -> Module:
    spec = SPECS[entry.get("tool", name)]
    resources, description = entry.get("resources", spec.resources), entry.get("description", spec.get_summary())
    module = Module(name, spec.get_command_name(), resources, description)
    options = {option.name: option for option in get_spec_options(spec)}
    remaining_inputs = [] if entry.get("leading_inputs_only") else [option.name for option in get_spec_inputs(spec)]
    for option_name in dict.fromkeys([*entry.get("leading_inputs", ()), *remaining_inputs]):
        _add_input(module, option_name, options["samples" if option_name == "sheet" else option_name])
    module.arguments |= entry.get("arguments", {}) | {"--threads": "task.cpus"}
    _add_outputs(module, spec, emits_each_file=entry.get("emits_each_file", False))
    return module


def _add_input(module: Module, name: str, option: Option) -> None:
    module.arguments[option.flag] = name
    if name == "samples":
        module.inputs.append(_build_value_input(name, "list", "The first result of sampleInputs() in shell.nf, or []."))
        module.inputs.append(_build_file_list_input("sample_files", "Its second result, or []."))
        module.input_expressions.append("sampleInputs(inputs.samples ?: [])")
        module.arguments[option.flag] = "samples ? 'samples.tsv' : null"
        module.setup_commands.append("writeSheet(samples)")
        module.helpers += ["sampleInputs", "writeSheet"]
    elif name == "regions":
        module.inputs.append(_build_value_input(name, "list", "The first result of regionInputs() in shell.nf, or []."))
        module.inputs.append(_build_file_list_input("region_files", "Its second result, or []."))
        module.input_expressions.append("regionInputs(inputs.regions ?: [])")
        module.arguments[option.flag] = "regions*.join('')"
        module.setup_commands.append("linkRegions(regions, region_files)")
        module.helpers += ["regionInputs", "linkRegions"]
    else:
        module_inputs = [_build_input(name, option)]
        if name == "genome":
            module_inputs.append(
                _build_file_input("genome_index", name, "The genome's .fai, and its .gzi if it is bgzipped; or [].")
            )
        module.inputs += module_inputs
        module.input_expressions += [f"[inputs.{module_input.name} ?: []]" for module_input in module_inputs]


def _build_input(name: str, option: Option) -> ModuleInput:
    if not isinstance(option, Input):
        return _build_value_input(name, "string", option.description)
    if option.allows_multiple or option.concatenates_files:
        return _build_file_list_input(name, f"{option.description} A list, which may be empty.")
    return _build_file_input(name, name, option.description + ("" if option.required else " May be []."))


def _add_outputs(module: Module, spec: type[ToolSpec], *, emits_each_file: bool) -> None:
    if emits_each_file:
        module.outputs.append(ModuleOutput("results", "/*", "Each file in the command's output directory."))
        module.outputs.append(ModuleOutput("summary", "/summary.json", "The parameters and the summary statistics."))
    else:
        module.outputs.append(ModuleOutput("results", "", "The command's output directory, with summary.json."))
    if spec.main_output:
        main_file = Path(spec.main_output.file)
        module.outputs.append(ModuleOutput(main_file.stem, main_file.suffix, f"{spec.main_output.label}."))
        module.arguments |= {"--output": f'"${{prefix}}{main_file.suffix}"', "--details": "prefix"}
    else:
        module.arguments["--output"] = "prefix"
    for output in spec.outputs:
        stem = Path(output.file).stem
        name = output.file if any(stem == existing.name for existing in module.outputs) else stem
        module.outputs.append(
            ModuleOutput(re.sub(r"\W", "_", name), f"/{output.file}", f"{output.label}.", output.optional)
        )


def _build_value_input(name: str, value_type: str, description: str) -> ModuleInput:
    return ModuleInput(name, value_type, f"val({name})", description)


def _build_file_input(name: str, directory: str, description: str) -> ModuleInput:
    """Stage each input in a separate directory, so that equal file names never collide."""
    return ModuleInput(name, "file", f"path({name}, stageAs: 'in/{directory}/*')", description)


def _build_file_list_input(name: str, description: str) -> ModuleInput:
    return ModuleInput(name, "list", f"path({name}, stageAs: 'in/{name}/?/*', arity: '0..*')", description)
