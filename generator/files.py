"""The generated files outside the package."""

from pathlib import Path

from generator.galaxy.files import render_galaxy_files
from generator.nextflow.modules import render_module_files
from generator.nextflow.schema import render_schema
from generator.nextflow.workflow import render_workflow_files
from generator.project import ROOT
from generator.reference import render_command_reference
from generator.steps import validate_steps


def render_interface_files() -> dict[Path, str]:
    validate_steps()
    return {
        ROOT / "docs" / "commands.md": render_command_reference(),
        ROOT / "nextflow" / "nextflow_schema.json": render_schema(),
        **render_module_files(),
        **render_workflow_files(),
        **render_galaxy_files(),
    }
