"""A wrapper's form: the generated macros that it expands, and the template variable of each option."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element

from chromlineage.core.spec.options import Option, get_spec_inputs, get_spec_parameters
from chromlineage.core.spec.tool import ToolSpec
from generator.galaxy.elements import build_data_element, build_param_element
from generator.galaxy.macros import expand_macros
from generator.specs import SPECS

OTHER_OPTIONS_MACRO = "other_options"
# Collections replace the sample sheet, whose paths would refer to the server's files. Galaxy sets the threads.
# The other options let pipelines split one job into many.
_HIDDEN_OPTIONS = {"samples", "threads", "skip_sample_files", "raw", "parts", "chunk"}


@dataclass(frozen=True)
class OptionBinding:
    """`variable` is the parameter's name in the command's template, where it exists if all `conditions` hold."""

    option: Option
    variable: str
    conditions: tuple[str, ...]


class Form:
    """A wrapper expands generated macros by name:

    - a flag, such as `--calls`, for that option;
    - a parameter class, such as `BranchesParameters`, for those of its parameters that appear nowhere else;
    - `other_options` for all remaining options; and
    - a file, such as `groups.tsv` or `locus-cluster/groups.tsv` of a step, for that output.

    `required_flags` lists the inputs that the tool requires, and those that the wrapper expands with `optional="false"`
    because one case of a conditional requires them.
    """

    def __init__(self, spec: type[ToolSpec], wrapper_xml: str) -> None:
        self.spec = spec
        visible_options = [
            option
            for option in (*get_spec_inputs(spec), *get_spec_parameters(spec))
            if option.name not in _HIDDEN_OPTIONS
        ]
        self.options = {option.flag: option for option in visible_options}
        self.macros: dict[str, Element] = {}
        self.required_flags = {option.flag for option in get_spec_inputs(spec) if option.required}
        self._fill_groups(expand_macros(wrapper_xml, self._resolve_macro))
        self.tool = expand_macros(wrapper_xml, self._resolve_macro)

    def list_bindings(self) -> list[OptionBinding]:
        return list(self._iter_bindings(self.tool.find("inputs"), "$", ()))

    def _resolve_macro(self, call: Element) -> Element:
        name = call.get("macro")
        if call.get("optional") == "false":
            self.required_flags.add(name)
        if name not in self.macros:
            self.macros[name] = macro = Element("xml", name=name)
            if name in self.options:
                macro.append(self._build_param(name))
            elif name in self._build_outputs():
                macro.set("token_name", Path(name).stem)
                macro.append(self._build_outputs()[name])
            elif name not in self._list_group_flags():
                sys.exit(f"The wrapper of {self.spec.get_command_name()} expands the undefined macro {name!r}.")
        return self.macros[name]

    def _build_param(self, flag: str) -> Element:
        return build_param_element(self.options[flag], is_required=flag in self.required_flags)

    def _build_outputs(self) -> dict[str, Element]:
        outputs = {output.file: build_data_element(output, f"out/{output.file}") for output in self.spec.outputs}
        if main_output := self.spec.main_output:
            outputs[main_output.file] = build_data_element(main_output, main_output.file)
        for step_spec in SPECS.values():
            for output in step_spec.outputs:
                path = f"{step_spec.get_command_name()}/{output.file}"
                outputs[path] = build_data_element(output, f"out/{path}")
        return outputs

    def _list_group_flags(self) -> dict[str, list[str]]:
        """Return the candidate flags of each group macro."""
        groups = {
            base.__name__: [option.flag for option in get_spec_parameters(base)] for base in self.spec.__mro__[1:-1]
        }
        return groups | {OTHER_OPTIONS_MACRO: list(self.options)}

    def _fill_groups(self, expanded_wrapper: Element) -> None:
        bound_flags = {param.get("argument") for param in expanded_wrapper.iterfind("inputs//param")}
        literal_arguments = expanded_wrapper.findtext("command").partition("@COMMAND@")[2].partition("&&")[0]
        bound_flags.update(literal_arguments.split())
        for name, flags in self._list_group_flags().items():
            if name in self.macros:
                unbound_flags = [flag for flag in flags if flag in self.options and flag not in bound_flags]
                self.macros[name].extend(map(self._build_param, unbound_flags))
                bound_flags.update(unbound_flags)
        if missing := self.options.keys() - bound_flags:
            tool = self.spec.get_command_name()
            sys.exit(
                f'The wrapper of {tool} needs <expand macro="{OTHER_OPTIONS_MACRO}"/> for {", ".join(sorted(missing))}.'
            )

    def _iter_bindings(self, parent: Element, prefix: str, conditions: tuple[str, ...]) -> Iterator[OptionBinding]:
        for child in parent:
            if option := self.options.get(child.get("argument")):
                yield OptionBinding(option, prefix + option.name, conditions)
            elif child.tag == "section":
                yield from self._iter_bindings(child, f"{prefix}{child.get('name')}.", conditions)
            elif child.tag == "conditional":
                nested_prefix = f"{prefix}{child.get('name')}."
                for case in child.iterfind("when"):
                    case_condition = f"{nested_prefix}{child.find('param').get('name')} == '{case.get('value')}'"
                    yield from self._iter_bindings(case, nested_prefix, (*conditions, case_condition))
