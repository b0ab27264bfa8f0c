"""The base classes of the tools' results."""

import math
import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from chromlineage.core.errors import InputError
from chromlineage.core.spec.tool import ToolSpec, import_tool_spec
from chromlineage.core.threads import set_thread_count
from chromlineage.core.version import VERSION
from chromlineage.io.parsing.text import PathLike
from chromlineage.io.writing.output import FORMAT_VERSION, SUMMARY_FILE, save_directory, save_file, serialize_summary
from chromlineage.io.writing.writers import Content


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Result:
    """The base of every tool's result. A subclass has a field for each output that its spec declares.

    Attributes
    ----------
    counts
        The summary statistics, by name.
    tool
        The name of the command.
    parameters
        The value of each parameter, by name.
    seed
        The random seed, or None if the tool uses none.
    made_from
        The digest of each input, by its type.
    warnings
        The warnings that the tool logged.
    inputs
        The paths of the input files, which `save` does not overwrite.
    """

    counts: Mapping[str, Any]
    tool: str = ""
    parameters: Mapping[str, Any] = field(default_factory=dict)
    seed: int | None = None
    made_from: Mapping[str, str] = field(default_factory=dict)
    warnings: Sequence[str] = ()
    inputs: Collection[Path] = ()

    def __post_init__(self) -> None:
        """Validate each table against its schema, once the `tool` decorator has filled in `tool`."""
        for output in self._spec.outputs if self.tool else ():
            if output.schema and isinstance(table := vars(self).get(output.field_name), pd.DataFrame):
                output.validate_header(list(table.columns))

    def __repr__(self) -> str:
        return f"<{self.tool} result: {_to_json_value(self.counts)}>"

    @property
    def _spec(self) -> type[ToolSpec]:
        return import_tool_spec(self.tool.replace("-", "_"))

    def files(self) -> dict[str, Content]:
        """Return the content of each output file.

        Returns
        -------
        dict
            The content by file name. `summary.json` is not included.
        """
        contents = {output.file: getattr(self, output.field_name) for output in self._spec.outputs}
        return {file: content for file, content in contents.items() if content is not None}

    @property
    def sources(self) -> Mapping[str, Any]:
        """Each output file by name, as a source for its reader: an object, or a path if the result was loaded."""
        return self.files()

    def summary(self) -> dict[str, Any]:
        """Return the content of `summary.json`.

        Returns
        -------
        dict
            The tool, version, parameters, seed, input digests, warnings, summary statistics and file names. It has no
            paths or timestamps, so identical runs write identical files.
        """
        return {
            "format_version": FORMAT_VERSION,
            "tool": self.tool,
            "version": VERSION,
            "parameters": _to_json_value(self.parameters),
            "seed": _to_json_value(self.seed),
            "made_from": dict(sorted(self.made_from.items())),
            "warnings": list(self.warnings),
            "counts": _to_json_value(self.counts),
            "files": sorted(self.files()),
        }

    def save(self, folder: PathLike, *, threads: int | None = None) -> None:  # released name
        """Write the output files and `summary.json` atomically: on failure, none is written.

        Parameters
        ----------
        folder
            The output directory.
        threads
            The number of threads. If None: the cores allocated to this job.
        """
        with set_thread_count(threads):
            save_directory(Path(folder), self.files(), self.summary(), self.inputs)

    def get_prefixed_files(self, directory: str) -> dict[str, Content]:
        """Return the output files and the summary under the prefix `directory`, for nesting in another result."""
        return {
            f"{directory}/{name}": content
            for name, content in {**self.files(), SUMMARY_FILE: serialize_summary(self.summary())}.items()
        }


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class FileResult(Result):
    """The result of a tool with a single main output file. `files` holds only the supplementary outputs."""

    def save_file(self, path: PathLike) -> None:
        """Write the main output file.

        Parameters
        ----------
        path
            The output path. The suffix `.gz` selects gzip compression, and `-` the standard output.
        """
        output = self._spec.main_output
        assert output is not None
        save_file(Path(path), getattr(self, output.field_name), self.inputs)


@dataclass(frozen=True)
class SummaryField[Value]:
    """A typed, read-only attribute of a result class for the entry `key` of its `counts` or `parameters`.

    Set `default` for an entry that is absent for some inputs, or in the results of older releases.
    """

    section: Literal["counts", "parameters"]
    key: str
    default: Any = ...  # no default

    def __get__(self, result: Result | None, owner: type) -> Value:
        value: Any = self if result is None else getattr(result, self.section).get(self.key, self.default)
        if result is not None and value is ...:
            raise InputError(
                f"the summary of {result.tool} lacks {self.section}.{self.key}; it is corrupt or was edited"
            )
        return value


def _to_json_value(value: Any) -> Any:
    """Convert `value` to JSON types. Floats are rounded to 10 significant digits, as in the tables."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _to_json_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_to_json_value(item) for item in value]
    if isinstance(value, float):
        return float(f"{value:.10g}") if math.isfinite(value) else None
    return Path(value).name if isinstance(value, os.PathLike) else value
