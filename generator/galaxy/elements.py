"""The `<param>` element of an option, and the `<data>` element of an output."""

from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from chromlineage.core.spec.options import Input, Option, Parameter
from chromlineage.core.spec.outputs import Output
from chromlineage.core.spec.parameter_types import Choice, Flag, Integer, Number, StringList

_DATATYPES = {".tsv": "tabular"}  # any other is named like its suffix


def accepts_multiple_files(option: Input) -> bool:
    return option.allows_multiple or option.concatenates_files


def build_param_element(option: Option, *, is_required: bool = False) -> Element:
    """Build the form field of `option`.

    Galaxy prefills a required data input with the newest dataset of a matching datatype, and no datatype distinguishes
    calls from groups or a tree. So all data inputs are optional to Galaxy, and the job checks the required ones.
    """
    param = Element("param", argument=option.flag)
    help_sentences = ["@REQUIRED@" if is_required else "", option.help]
    if isinstance(option, Input):
        param.attrib |= {"type": "data", "format": option.formats, "optional": "true"}
        if accepts_multiple_files(option):
            param.set("multiple", "true")
        if option.is_directory:
            param.set("format", "zip")
            help_sentences.append('Choose the "All results" dataset.')
    elif isinstance(option, Parameter):
        _set_type_attributes(param, option)
        help_sentences.append("Separate the names by commas." if isinstance(option.parameter_type, StringList) else "")
        help_sentences.append(f"If empty, {option.default_description}." if option.default_description else "")
    param.set("label", option.label)
    if any(help_sentences):
        param.set("help", " ".join(filter(None, help_sentences)))
    return param


def _set_type_attributes(param: Element, option: Parameter) -> None:
    default = {} if option.default is None else {"value": str(option.default)}
    optional = {"optional": "true"} if option.default is None and not option.required else {}
    match parameter_type := option.parameter_type:
        case Flag():
            values = {
                "truevalue": option.flag,
                "falsevalue": option.negated_flag or "",
                "checked": _format_boolean(option.default),
            }
            param.attrib |= {"type": "boolean", **values}
        case Choice():
            param.attrib |= {"type": "select", **optional}
            for value, meaning in parameter_type.descriptions.items():
                selected = {"selected": "true"} if value == option.default else {}
                SubElement(param, "option", value=value, **selected).text = f"{value}: {meaning}"
        case Number():
            bounds = {
                "min": parameter_type.minimum
                if parameter_type.exclusive_minimum is None
                else parameter_type.exclusive_minimum,
                "max": parameter_type.maximum,
            }
            param.set("type", "integer" if isinstance(parameter_type, Integer) else "float")
            param.attrib |= {name: str(bound) for name, bound in bounds.items() if bound is not None}
            param.attrib |= default | optional
        case _:
            param.attrib |= {"type": "text", **default, "optional": _format_boolean(not option.required)}
            # Cell types may contain any character, so shell quoting replaces Galaxy's sanitizer.
            SubElement(param, "sanitizer", sanitize="false")
            if option.required:
                SubElement(param, "validator", type="empty_field")


def build_data_element(output: Output, path: str) -> Element:
    """Build the body of a macro that has the token `@NAME@` and may yield filters."""
    suffix = Path(output.file).suffix
    data = Element("data", name="@NAME@", format=_DATATYPES.get(suffix, suffix[1:]), from_work_dir=path)
    data.set("label", f"{output.label} on ${{on_string}}")
    SubElement(data, "yield")
    if output.galaxy_column_names:
        SubElement(
            SubElement(data, "actions"),
            "action",
            name="column_names",
            type="metadata",
            default=output.galaxy_column_names,
        )
    return data


def _format_boolean(value: bool) -> str:
    return str(value).lower()
