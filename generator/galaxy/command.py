"""A wrapper's command line, in Cheetah, Galaxy's template language."""

from collections.abc import Sequence

from chromlineage.core.spec.options import Input, Parameter
from chromlineage.core.spec.parameter_types import Choice, Flag, Number
from generator.galaxy.elements import accepts_multiple_files
from generator.galaxy.form import Form, OptionBinding


def build_command_tokens(form: Form) -> dict[str, str]:
    """Build `@LINK_INPUTS@`, which links the datasets into the job directory, and `@COMMAND@`, without `-o`."""
    input_entries = [
        line
        for binding in form.list_bindings()
        for line in _wrap_in_condition(binding.conditions, _compile_input_entry(binding, form))
    ]
    arguments = [
        line
        for binding in form.list_bindings()
        for line in _wrap_in_condition(binding.conditions, _compile_arguments(binding))
    ]
    command = [f"chromlineage {form.spec.get_command_name()}", "@FILE_OPTIONS@", *arguments, "@THREADS@"]
    return {"@LINK_INPUTS@": "\n".join([*input_entries, "@LINK_FILES@"]), "@COMMAND@": "\n".join(command)}


def _compile_input_entry(binding: OptionBinding, form: Form) -> list[str]:
    """Compile the entry of `$input_entries` for an input; `@LINK_FILES@` in macros.xml reads the list."""
    option = binding.option
    if not isinstance(option, Input):
        return []
    datasets = binding.variable if accepts_multiple_files(option) else f"[{binding.variable}]"
    link_mode = "directory" if option.is_directory else "named" if option.allows_names else "file"
    is_required = option.flag in form.required_flags
    entry = f"({option.flag!r}, {option.label!r}, {datasets}, {link_mode!r}, {is_required})"
    return [f"#silent $input_entries.append({entry})"]


def _compile_arguments(binding: OptionBinding) -> list[str]:
    option, variable = binding.option, binding.variable
    if not isinstance(option, Parameter):
        return []
    match option.parameter_type:
        case Flag():
            return [variable]
        case Number():
            return _wrap_in_condition(
                [f"str({variable})"] if option.default is None else [], [f"{option.flag} {variable}"]
            )
        case Choice() if option.default is not None:
            return [f"{option.flag} '{variable}'"]
    return _wrap_in_condition([variable], [f"{option.flag} $quote(str({variable}))"])


def _wrap_in_condition(conditions: Sequence[str], lines: list[str]) -> list[str]:
    if not (conditions and lines):
        return lines
    return [f"#if {' and '.join(conditions)}", *(f"    {line}" for line in lines), "#end if"]
