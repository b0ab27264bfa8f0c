"""Load results, from memory or from saved directories, as instances of their tools' result classes."""

import pkgutil
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import Any

from chromlineage import analyses
from chromlineage.analyses.result import Result
from chromlineage.core.errors import InputError
from chromlineage.core.membership_table import MembershipTable
from chromlineage.core.spec.outputs import Output
from chromlineage.core.spec.tool import import_tool_spec
from chromlineage.io.parsing.text import PathLike
from chromlineage.io.tables.groups import read_groups, read_memberships
from chromlineage.io.tables.levels import read_levels
from chromlineage.io.tables.matrix import read_calls, read_signal, read_states
from chromlineage.io.tables.tool_outputs import load_table
from chromlineage.io.writing.output import FORMAT_VERSION, SUMMARY_FILE, read_summary

_ANALYSES = {module.name for module in pkgutil.iter_modules(analyses.__path__) if module.ispkg} - {"sections"}
# The fields of `Result` that a summary stores. Release 0.1.0 recorded no digests and no warnings.
_SUMMARY_DEFAULTS: Mapping[str, Any] = {
    "tool": "",
    "counts": {},
    "parameters": {},
    "seed": None,
    "made_from": {},
    "warnings": (),
}
_READERS: Mapping[str, Callable[[Any], Any]] = {
    "calls": read_calls,
    "signal": read_signal,
    "states": read_states,
    "levels": read_levels,
    "grouping": read_groups,
    "memberships": read_memberships,
}


def load_results(source: PathLike | Result) -> list[Result]:
    """Load a result and its steps' results, or the results in a directory and in its immediate subdirectories."""
    if isinstance(source, Result):
        results = [source, *getattr(source, "steps", {}).values()]
        return [_create_result(result.summary(), result.sources) for result in results]
    if not (directory := Path(source)).is_dir():
        raise InputError("is not a directory; results expects the output directory of a chromlineage tool", directory)
    paths = sorted([*directory.glob("summary*.json"), *directory.glob("[!.]*/summary*.json")])
    results = [_load_saved_result(path, summary) for path in paths if (summary := read_summary(path))]
    if not results:
        raise InputError(f"contains no {SUMMARY_FILE} from a chromlineage tool", directory)
    if all(path.parent != directory for path in paths):  # the pipeline writes the layout of `run` without its summary
        summary = {"format_version": FORMAT_VERSION, "tool": "run", "files": ["calls.tsv", "lineage.tsv"]}
        results.append(_load_saved_result(directory / SUMMARY_FILE, summary))
    return results


def _load_saved_result(path: Path, summary: Mapping[str, Any]) -> Result:
    if path.name == "summary.unfinished.json":
        raise InputError(f"{summary['tool']} was interrupted while writing this directory; run it again", path.parent)
    if summary["format_version"] != FORMAT_VERSION:
        raise InputError(
            f"has format version {summary['format_version']}, but this release reads {FORMAT_VERSION}", path
        )
    paths = [path.parent / name for name in summary["files"] if "/" not in name]
    return _create_result(summary, {file.name: file for file in paths if file.is_file()})


def _create_result(summary: Mapping[str, Any], sources: Mapping[str, Any]) -> Result:
    """Return an instance of a subclass of the tool's result class, whose fields are loaded from `sources` on first use.

    A field without a declared file raises `AttributeError`. Tools outside `analyses`, such as `run`, get a `Result`.
    """
    result_type, tool = Result, str(summary["tool"]).replace("-", "_")
    attributes: dict[str, Any] = {"summary": lambda self: summary, "sources": sources}
    if tool in _ANALYSES:
        spec = import_tool_spec(tool)
        class_name = f"{spec.__name__.removesuffix('Spec')}Result"
        result_type = getattr(import_module(f"{analyses.__name__}.{tool}.result"), class_name)
        attributes |= {
            output.field_name.removeprefix("_"): cached_property(partial(_load_output, output))
            for output in spec.outputs
            if output.schema or output.content != "table"
        }
    # Bypass the constructor, which requires every field to be loaded.
    result: Result = object.__new__(
        type(result_type.__name__, (result_type,), {**attributes, "__module__": result_type.__module__})
    )
    vars(result).update({name: summary.get(name, default) for name, default in _SUMMARY_DEFAULTS.items()})
    return result


def _load_output(output: Output, result: Result) -> Any:
    """Load one output. A missing file yields None, or an empty table if the output is a required table."""
    source = result.sources.get(output.file)
    if output.content != "table":
        return None if source is None else _READERS[output.content](source)
    if source is None and output.optional:
        return None
    return load_table(output, source.to_frame() if isinstance(source, MembershipTable) else source)
