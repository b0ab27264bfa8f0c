"""Update the saved workflows: their connections, and a value for every parameter, as Galaxy requires."""

import json
from collections.abc import Mapping
from typing import Any
from xml.etree.ElementTree import Element

from generator.galaxy.connections import Connector
from generator.galaxy.form import Form


def update_workflow(text: str, forms: Mapping[str, Form]) -> str:
    workflow = json.loads(text)
    steps = list(workflow["steps"].values())
    for step in steps:
        connections = Connector(step, steps, forms).build_connections()
        if step["type"] == "tool":
            tool, connections_by_path = forms[step["tool_id"].removeprefix("chromlineage_")].tool, {}
            state = _build_state(
                tool.find("inputs"), json.loads(step["tool_state"]), "", connections, connections_by_path
            )
            step["input_connections"] = dict(sorted(connections_by_path.items()))
            step["tool_state"] = json.dumps(state)
            step["tool_version"] = tool.get("version")
    return json.dumps(workflow, indent=4) + "\n"


def _build_state(
    parent: Element,
    saved: Mapping[str, Any],
    prefix: str,
    connections: Mapping[str, Any],
    connections_by_path: dict[str, Any],
) -> dict[str, Any]:
    """Keep the saved case of each conditional, and give every parameter its connection or its default.

    Adds each of the `connections` that the form has a parameter for to `connections_by_path`.
    """
    state = {name: value for name, value in saved.items() if name.startswith("__")}  # Galaxy's internal keys
    for child in parent:
        name = child.get("name") or child.get("argument").lstrip("-").replace("-", "_")
        nested_arguments = saved.get(name, {}), f"{prefix}{name}|", connections, connections_by_path
        if child.tag == "section":
            state[name] = _build_state(child, *nested_arguments)
        elif child.tag == "conditional":
            key, cases = child.find("param").get("name"), child.findall("when")
            selected = saved.get(name, {}).get(key) or _get_default(child.find("param"))
            index = [case.get("value") for case in cases].index(selected)
            state[name] = {key: selected, **_build_state(cases[index], *nested_arguments), "__current_case__": index}
        elif name in connections:
            state[name], connections_by_path[prefix + name] = {"__class__": "ConnectedValue"}, connections[name]
        else:
            state[name] = _get_default(child)
    return dict(sorted(state.items()))


def _get_default(param: Element) -> Any:
    match param.get("type"):
        case "boolean":
            return param.get("checked") == "true"
        case "select":
            return next((option.get("value") for option in param.iterfind("option[@selected='true']")), None)
    return param.get("value")
