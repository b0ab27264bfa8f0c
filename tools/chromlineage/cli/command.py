"""Build the click command of a tool from its spec."""

import os
from itertools import takewhile
from pathlib import Path
from typing import Any

import click

from chromlineage.core.errors import InputError
from chromlineage.core.spec.options import Input, Parameter, get_spec_inputs, get_spec_parameters
from chromlineage.core.spec.parameter_types import Choice, Flag, Integer, Number, StringList, Text
from chromlineage.core.spec.tool import ToolSpec, import_tool_function

# The readers report a missing file, so that it gets exit code 1 like any other invalid input.
_PATH_TYPE = click.Path(path_type=Path, readable=False)


class NameListType(click.ParamType[tuple[str, ...]]):
    """Comma-separated names. A name that contains a comma must be in double quotes."""

    name = "A,B,..."

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> tuple[str, ...]:
        import csv

        return tuple(name.strip() for name in next(csv.reader([value]), ())) if isinstance(value, str) else value


class ToolCommand(click.Command):
    """A command that groups its options under headings, and rejects files that click would drop or misassign."""

    def __init__(self, spec: type[ToolSpec], **attributes: Any) -> None:
        super().__init__(spec.get_command_name(), help=_format_help(spec), **attributes)
        self.spec = spec

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        records = {option.name: record for option in options if (record := option.get_help_record(ctx))}
        groups = self.spec.group_options()
        for heading, names in {**groups, "Other options" if groups else "Options": list(records)}.items():
            if rows := [records.pop(name) for name in names if name in records]:
                with formatter.section(heading):
                    formatter.write_dl(rows)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        values, _, order = self.make_parser(ctx).parse_args(list(args))
        single_options = [param for param in order if isinstance(param, click.Option) and not param.multiple]
        for option in single_options:
            if single_options.count(option) > 1 and (
                option.type is _PATH_TYPE or isinstance(option.type, NameListType)
            ):
                raise click.UsageError(f"{option.opts[-1]} can be given only once", ctx)
        peak_files = list(positional_values) if isinstance(positional_values := values.get("peak_files"), tuple) else []
        for param in self.params:
            for index in range(len(args) - 2) if param.multiple else ():
                if args[index] in param.opts and _is_stray_option_value(args[index + 1], args[index + 2 :], peak_files):
                    flag, stray_file = args[index], args[index + 2]
                    raise click.UsageError(
                        f"{flag} takes one file; write `{flag} {stray_file}`, or put peak files first", ctx
                    )
        return super().parse_args(ctx, args)


def _is_stray_option_value(value: str, following_args: list[str], peak_files: list[str]) -> bool:
    """Return whether the files after an option's `value` come from the same glob, rather than being peak files."""
    following_files = list(takewhile(peak_files.__contains__, following_args))
    return bool(following_files) and (
        len(following_files) < len(peak_files)
        or Path(following_files[0]).parent == Path(value).parent != Path(following_files[-1]).parent
    )


def build_tool_command(spec: type[ToolSpec]) -> click.Command:
    """Build a command that passes its options to the API function of the same name and saves the result."""

    def run_tool(output: Path, details: Path | None = None, **arguments: Any) -> None:
        from chromlineage.io.writing.background import enable_background_writes

        if peak_files := arguments.pop("peak_files", ()):
            if conflicting_inputs := [name for name in ("samples", "calls") if arguments.get(name) is not None]:
                message = f"give either --{conflicting_inputs[0]} or peak files, not both"
                raise click.UsageError(f"{message}; if {str(peak_files[0])!r} belongs to an option, repeat that option")
            arguments["samples"] = peak_files
        if directory := details if spec.main_output else output:
            _require_writable_directory(directory)
        with enable_background_writes(output):
            result = import_tool_function(spec.get_tool_name())(**arguments)
            if spec.main_output:
                result.save_file(output)
            if directory:
                result.save(directory, threads=arguments["threads"])

    inputs = get_spec_inputs(spec)
    params: list[click.Parameter] = [
        *map(_build_input_option, inputs),
        *map(_build_parameter_option, get_spec_parameters(spec)),
        *_build_output_options(spec),
    ]
    if any(option.allows_peak_files for option in inputs):
        params.append(click.Argument(["peak_files"], type=_PATH_TYPE, nargs=-1))
    return ToolCommand(spec, callback=run_tool, params=params)


def _format_help(spec: type[ToolSpec]) -> str:
    width = max((len(output.file) for output in spec.outputs), default=0)
    output_lines = "".join(f"\n  {output.file:{width}}  {output.label}" for output in spec.outputs)
    heading = "Main output files in --details:" if spec.main_output else "Main output files:"
    return f"{spec.get_description()}\n\n\b\n{heading}{output_lines}"  # \b keeps click from joining the lines


def _unpack_single_path(
    _: click.Context, __: click.Parameter, files: tuple[Path, ...]
) -> Path | tuple[Path, ...] | None:
    return files[0] if len(files) == 1 else files or None


def _build_input_option(option: Input) -> click.Option:
    is_repeatable = option.allows_multiple or option.concatenates_files
    help_suffix = " NAME=FILE overrides the name." * option.allows_names + " May be repeated." * is_repeatable
    return click.Option(
        [option.flag],
        type=_PATH_TYPE,
        metavar="DIR" if option.is_directory else "FILE",
        required=option.required,
        multiple=is_repeatable,
        callback=_unpack_single_path if option.concatenates_files else None,
        help=option.description + help_suffix,
    )


def _build_parameter_option(option: Parameter) -> click.Option:
    attributes: dict[str, Any] = {"required": True} if option.required else {"default": option.default}
    match parameter_type := option.parameter_type:
        case Integer():
            attributes["type"] = (
                _build_range_type(parameter_type, click.IntRange) if parameter_type.describe_bounds() else int
            )
        case Number():
            attributes["type"] = (
                _build_range_type(parameter_type, click.FloatRange) if parameter_type.describe_bounds() else float
            )
        case Choice():
            attributes["type"] = click.Choice(list(parameter_type.descriptions))
        case Flag():
            attributes["is_flag"] = True
        case Text():
            attributes["metavar"] = parameter_type.metavar
        case StringList():
            attributes["type"] = NameListType()
    flags = f"{option.flag}/{option.negated_flag}" if option.negated_flag else option.flag
    help_text = option.description + (
        f"  [default: {option.default_description}]" if option.default_description else ""
    )
    return click.Option([flags], help=help_text, **attributes)


def _build_range_type(number_type: Number, range_class: Any) -> Any:
    return (
        range_class(number_type.minimum, number_type.maximum)
        if number_type.exclusive_minimum is None
        else range_class(number_type.exclusive_minimum, number_type.maximum, min_open=True)
    )


def _build_output_options(spec: type[ToolSpec]) -> list[click.Option]:
    flags = ["-o", "--output"]
    if spec.main_output is None:
        is_required = spec.requires_output
        return [click.Option(flags, type=_PATH_TYPE, metavar="DIR", required=is_required, help="Output directory.")]
    help_text = f"Output file for the {spec.main_output.label.lower()}; - for standard output, .gz for gzip."
    return [
        click.Option(flags, type=_PATH_TYPE, metavar="FILE", required=True, help=help_text),
        click.Option(["--details"], type=_PATH_TYPE, metavar="DIR", help="Directory for summary.json and QC tables."),
    ]


def _require_writable_directory(directory: Path) -> None:
    """Raise an error before the analysis starts if `directory` cannot be created or written to."""
    if str(directory) == "-":
        raise click.UsageError("these results are a directory, so they cannot be written to standard output ('-')")
    existing_ancestor = next(path for path in (directory, *directory.parents) if os.path.lexists(path))
    if not (existing_ancestor.is_dir() and os.access(existing_ancestor, os.W_OK)):
        raise InputError("is not a writable directory, so the results cannot be saved there", existing_ancestor)
