"""A tool's options: its inputs (data) and its parameters."""

from annotationlib import Format, get_annotations
from dataclasses import MISSING, dataclass, field, fields, replace
from typing import Any, dataclass_transform

from chromlineage.core.spec.parameter_types import Choice, Flag, ParameterType


@dataclass(frozen=True, kw_only=True)
class Option:
    """An input or a parameter. `label` is a short title, and `help` adds full sentences.

    `get_spec_options` fills in `name`, `required` and `default` from the field of the spec class.
    """

    label: str
    help: str = ""
    required: bool = False
    name: str = ""
    default: Any = None

    @property
    def flag(self) -> str:
        return f"-{self.name}" if len(self.name) == 1 else f"--{self.name.replace('_', '-')}"

    @property
    def description(self) -> str:
        return f"{self.label}. {self.help}".strip()


@dataclass(frozen=True, kw_only=True)
class Input(Option):
    """An input, which is a file in every interface but Python.

    Attributes
    ----------
    formats
        The accepted Galaxy datatypes, comma-separated.
    allows_multiple
        The flag may be repeated.
    concatenates_files
        The flag may be repeated, and the files are concatenated.
    allows_names
        A file may be passed as NAME=FILE.
    allows_peak_files
        The command accepts peak files as positional arguments instead of this input.
    """

    formats: str
    allows_multiple: bool = False
    concatenates_files: bool = False
    allows_names: bool = False
    is_directory: bool = False
    allows_peak_files: bool = False


@dataclass(frozen=True, kw_only=True)
class Parameter(Option):
    """A parameter. `default_description` describes the behaviour for a default of None."""

    parameter_type: ParameterType
    default_description: str = ""

    @property
    def negated_flag(self) -> str | None:
        is_negatable = isinstance(self.parameter_type, Flag) and (self.default or self.parameter_type.negatable)
        return f"--no-{self.flag[2:]}" if is_negatable else None

    @property
    def description(self) -> str:
        choice_descriptions = self.parameter_type.descriptions if isinstance(self.parameter_type, Choice) else {}
        return " ".join([super().description, *(f"{value}: {text}." for value, text in choice_descriptions.items())])


def declare_input(template: Input, *, default: Any = MISSING, **overrides: Any) -> Any:
    """Return the dataclass field of an input. `overrides` replace fields of `template`, such as `help`."""
    return field(default=default, metadata={"option": replace(template, **overrides)})


def declare_parameter(
    parameter_type: ParameterType, label: str, help: str = "", *, default: Any = MISSING, default_description: str = ""
) -> Any:
    """Return the dataclass field of a parameter."""
    return field(
        default=default,
        metadata={
            "option": Parameter(
                parameter_type=parameter_type, label=label, help=help, default_description=default_description
            )
        },
    )


@dataclass_transform(field_specifiers=(declare_input, declare_parameter), frozen_default=True)
def define_spec[Spec](cls: type[Spec]) -> type[Spec]:
    """Make `cls` a dataclass of inputs, which may be positional. Parameters may follow them after `_: KW_ONLY`."""
    return dataclass(frozen=True, eq=False, repr=False)(cls)


@dataclass_transform(field_specifiers=(declare_parameter,), frozen_default=True, kw_only_default=True)
def define_parameters[Spec](cls: type[Spec]) -> type[Spec]:
    """Make `cls` a keyword-only dataclass of parameters, such as those that a tool shares with `run`."""
    return dataclass(frozen=True, eq=False, repr=False, kw_only=True)(cls)


def get_spec_options(spec: type[Any]) -> list[Option]:
    """Return the options of `spec` in dataclass field order, which puts those of the last base class first."""
    return [
        replace(
            spec_field.metadata["option"],
            name=spec_field.name,
            **({"required": True} if spec_field.default is MISSING else {"default": spec_field.default}),
        )
        for spec_field in fields(spec)
    ]


def get_spec_inputs(spec: type[Any]) -> list[Input]:
    return [option for option in get_spec_options(spec) if isinstance(option, Input)]


def get_spec_parameters(spec: type[Any]) -> list[Parameter]:
    """Return the parameters of `spec` in the method resolution order of the classes that declare them."""
    parameters_by_name = {option.name: option for option in get_spec_options(spec) if isinstance(option, Parameter)}
    names = [
        name
        for base in spec.__mro__
        for name in get_annotations(base, format=Format.FORWARDREF)
        if name in parameters_by_name
    ]
    return [parameters_by_name[name] for name in dict.fromkeys(names)]
