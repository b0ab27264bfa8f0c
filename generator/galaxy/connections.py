"""The connections of a saved workflow's step, from its row in the table of steps."""

import sys
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from chromlineage.pipeline.wiring import (
    AnyOf,
    Condition,
    CountExceeds,
    EarlierResults,
    FirstOf,
    HasOutput,
    If,
    Not,
    Source,
)
from generator.galaxy.form import Form
from generator.steps import RUN_OPTIONS, STEPS_BY_DIRECTORY, find_output_file

type SavedStep = Mapping[str, Any]
type Connection = dict[str, int | str]

_LABELS = tomllib.loads(Path(__file__).with_name("workflows.toml").read_text("utf-8"))
# Galaxy has no sample sheet with paths. These form parameters replace the input `samples`.
_SAMPLE_PARAMETERS = {
    "study.peak_samples": "peaks",
    "study.signal_samples": "signal_tracks",
    "study.state_samples": "state_tracks",
    "study.table_samples": "replicates",
}


class Connector:
    """Evaluates the row of one step with the workflow's inputs and earlier steps available, and default parameters."""

    def __init__(self, step: SavedStep, steps: Sequence[SavedStep], forms: Mapping[str, Form]) -> None:
        if step["label"] not in _LABELS["inputs"] | _LABELS["steps"]:
            sys.exit(f"The workflow step {step['label']!r} needs an entry in generator/galaxy/workflows.toml.")
        self.entry, self.forms = _LABELS["steps"].get(step["label"], {}), forms
        self.earlier_steps = [
            other for other in steps[: step["id"]] if other["label"] not in self.entry.get("without", ())
        ]

    def build_connections(self) -> dict[str, Connection | list[Connection]]:
        """Return the connections by the name of the form parameter."""
        rows = [STEPS_BY_DIRECTORY[directory] for directory in self.entry.get("rows", ())]
        return dict(
            pair for row in rows for name, source in row.inputs.items() for pair in self._iter_connections(name, source)
        )

    def _iter_connections(self, name: str, source: Source) -> Iterator[tuple[str, Connection | list[Connection]]]:
        if isinstance(source, EarlierResults):
            yield name, [{"id": step["id"], "output_name": "archive"} for step in self.earlier_steps if step["tool_id"]]
        else:
            selected = self._select_reference(source)
            for reference in _SAMPLE_PARAMETERS if selected == "study.samples" else [selected]:
                if reference and (connection := self._find_output(reference)):
                    yield _SAMPLE_PARAMETERS.get(reference, name), connection

    def _select_reference(self, source: Source) -> str | None:
        match source:
            case FirstOf():
                return next(filter(None, map(self._select_reference, source.sources)), None)
            case If():
                return self._select_reference(source.source) if self._is_satisfied(source.condition) else None
        return source if source == "study.samples" or self._find_output(source) else None

    def _is_satisfied(self, condition: Condition) -> bool:
        match condition:
            case AnyOf():
                return any(map(self._is_satisfied, condition.conditions))
            case Not():
                return not self._is_satisfied(condition.condition)
            case CountExceeds() | HasOutput():  # known only when the workflow runs, so the step's `when` must test it
                return True
        namespace, name = condition.split(".")
        return bool(RUN_OPTIONS[name].default if namespace == "option" else self._find_output(condition))

    def _find_output(self, reference: str) -> Connection | None:
        directory, name = reference.split(".")
        for step in self.earlier_steps:
            if _LABELS["inputs"].get(step["label"]) == reference:
                return {"id": step["id"], "output_name": "output"}
            entry = _LABELS["steps"].get(step["label"], {})
            if directory in entry.get("rows", [])[-1:] and name in entry.get("outputs", [name]):
                return {"id": step["id"], "output_name": self._get_dataset_name(step, find_output_file(reference))}
        return None

    def _get_dataset_name(self, step: SavedStep, file: str) -> str:
        for dataset in self.forms[step["tool_id"].removeprefix("chromlineage_")].tool.iterfind("outputs/data"):
            if dataset.get("from_work_dir") in (file, f"out/{file}"):
                return dataset.get("name")
        sys.exit(f"The wrapper {step['tool_id']} has no output for {file}, which a workflow connects.")
