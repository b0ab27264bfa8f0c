"""The command reference, rendered from each command's `--help`."""

import click

from chromlineage.cli.command import build_tool_command
from chromlineage.cli.main import cli
from generator.project import NOTICE
from generator.specs import SPECS


def render_command_reference() -> str:
    root_context = click.Context(cli, info_name="chromlineage", terminal_width=110, **cli.context_settings)
    sections = [f"# Commands\n\n{NOTICE}\n\n```\n{cli.get_help(root_context)}\n```\n"]
    for command in map(build_tool_command, SPECS.values()):
        help_text = command.get_help(click.Context(command, root_context, command.name))
        sections.append(f"## {command.name}\n\n```\n{help_text}\n```\n")
    return "\n".join(sections)
