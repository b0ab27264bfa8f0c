"""Expansion of Galaxy's XML macros, without importing Galaxy."""

import copy
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from generator.project import ROOT

WRAPPER_DIRECTORY = ROOT / "galaxy_wrappers"
GENERATED_MACRO_DIRECTORY = "declared"  # relative to WRAPPER_DIRECTORY; one file per tool


def expand_macros(wrapper_xml: str, resolve_generated: Callable[[Element], Element]) -> Element:
    """Expand the macros of a wrapper. `resolve_generated` supplies generated macros; generated tokens are unchanged."""
    tool = ElementTree.fromstring(wrapper_xml)
    definitions = tool.find("macros")
    tool.remove(definitions)
    handwritten = {macro.get("name"): macro for macro in _iter_handwritten_macros(definitions)}
    while (parent := tool.find(".//expand/..")) is not None:
        call = parent.find("expand")
        name = call.get("macro")
        macro = copy.deepcopy(handwritten[name] if name in handwritten else resolve_generated(call))
        values = {key.removeprefix("token_"): value for key, value in macro.items() if key.startswith("token_")}
        _substitute_tokens(macro, {f"@{key.upper()}@": value for key, value in (values | call.attrib).items()})
        if (yield_parent := macro.find(".//yield/..")) is not None:
            _replace_child(yield_parent, yield_parent.find("yield"), call)
        _replace_child(parent, call, macro)
    _substitute_tokens(tool, {name: macro.text for name, macro in handwritten.items() if macro.tag == "token"})
    return tool


def _iter_handwritten_macros(definitions: Element) -> Iterator[Element]:
    for child in definitions:
        if child.tag != "import":
            yield child
        elif not child.text.startswith(f"{GENERATED_MACRO_DIRECTORY}/"):
            yield from _iter_handwritten_macros(ElementTree.parse(WRAPPER_DIRECTORY / child.text).getroot())


def _replace_child(parent: Element, child: Element, children: Iterable[Element]) -> None:
    index = list(parent).index(child)
    parent[index : index + 1] = list(children)


def _substitute_tokens(root: Element, tokens: Mapping[str, str]) -> None:
    def expand_tokens(text: str) -> str:
        return re.sub(
            r"@[A-Z_]+@", lambda match: expand_tokens(tokens[match[0]]) if match[0] in tokens else match[0], text
        )

    for element in root.iter():
        element.text = expand_tokens(element.text or "")
        element.attrib = {name: expand_tokens(value) for name, value in element.items()}
