"""The generated files in galaxy_wrappers/."""

from pathlib import Path
from xml.etree import ElementTree

from chromlineage.core.spec.options import get_spec_inputs, get_spec_parameters
from generator.galaxy.command import build_command_tokens
from generator.galaxy.form import Form
from generator.galaxy.macros import GENERATED_MACRO_DIRECTORY, WRAPPER_DIRECTORY
from generator.galaxy.workflows import update_workflow
from generator.project import render_template
from generator.specs import SPECS


def render_galaxy_files() -> dict[Path, str]:
    files, forms = {WRAPPER_DIRECTORY / "tool_conf.xml": render_template("tool_conf.xml", tools=SPECS)}, {}
    for tool, spec in SPECS.items():
        path = WRAPPER_DIRECTORY / f"chromlineage_{tool}.xml"
        # A tool without a wrapper gets an initial one, which is then edited by hand.
        files[path] = path.read_text("utf-8") if path.exists() else _render_initial_wrapper(tool)
        forms[tool] = Form(spec, files[path])
        files[WRAPPER_DIRECTORY / GENERATED_MACRO_DIRECTORY / f"{tool}.xml"] = _render_generated_macros(forms[tool])
    for path in WRAPPER_DIRECTORY.glob("workflows/*/*.ga"):
        files[path] = update_workflow(path.read_text("utf-8"), forms)
    return files


def _render_initial_wrapper(tool: str) -> str:
    spec = SPECS[tool]
    primary_options = [*get_spec_inputs(spec), *(option for option in get_spec_parameters(spec) if option.required)]
    flags = [option.flag for option in primary_options if option.name != "samples"]
    return render_template("wrapper.xml", spec=spec, flags=flags, has_samples=len(flags) < len(primary_options))


def _render_generated_macros(form: Form) -> str:
    for macro in form.macros.values():
        ElementTree.indent(macro, " " * 4, level=1)
    macros = [ElementTree.tostring(macro, encoding="unicode") for macro in form.macros.values()]
    return render_template("declared.xml", macros=macros, tokens=build_command_tokens(form))
