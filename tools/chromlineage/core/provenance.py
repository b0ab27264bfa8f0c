"""The provenance that a tool records for its summary: its warnings, and digests of its inputs."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Any

# These tools process a whole study. Every other tool is a step.
STUDY_TOOLS = ("check", "run", "demo", "report")


class WarningScope(Enum):
    """Which tool's summary records a warning.

    A step's summary must be the same whether its inputs came from files or, as in `run`, from memory.
    """

    RESULT = auto()  # the running tool
    INPUT_FILE = auto()  # how a file was parsed: the running tool, unless it is a step
    SAMPLE_SHEET = auto()  # likewise, but the outermost tool: the pipeline's `check` step reads a cleaned copy


@dataclass
class Provenance:
    """The record of one tool call. `parent` is that of the calling tool."""

    parent: Provenance | None
    is_study_tool: bool
    warnings: set[str] = field(default_factory=set)
    made_from: dict[str, str] = field(default_factory=dict)


current_provenance: ContextVar[Provenance | None] = ContextVar("provenance", default=None)


@contextmanager
def record_provenance(*, is_study_tool: bool) -> Iterator[Provenance]:
    """Open the record of a tool call. Its warnings propagate to the calling tool."""
    provenance = Provenance(current_provenance.get(), is_study_tool)
    token = current_provenance.set(provenance)
    try:
        yield provenance
    finally:
        current_provenance.reset(token)
    if provenance.parent:
        provenance.parent.warnings |= provenance.warnings


def record_input_digest(input_type: str, compute_digest: Callable[[], str]) -> None:
    """Record the digest of a step's first input of `input_type`."""
    provenance = current_provenance.get()
    if provenance and not provenance.is_study_tool and input_type not in provenance.made_from:
        provenance.made_from[input_type] = compute_digest()


def collect_recorded_warnings() -> set[str]:
    """Return the warnings of the running tool and of its callers."""
    warnings, provenance = set(), current_provenance.get()
    while provenance:
        warnings |= provenance.warnings
        provenance = provenance.parent
    return warnings


class ProvenanceLogger(logging.LoggerAdapter[logging.Logger]):
    """Records each warning whatever the log level, since results must not depend on that level."""

    def warning(self, msg: object, *args: object, **options: Any) -> None:
        """Log and record a warning. The option `scope` is its `WarningScope`, by default `RESULT`."""
        scope = options.pop("scope", WarningScope.RESULT)
        self.logger.warning(msg, *args, stacklevel=2, **options)
        provenance = current_provenance.get()
        while scope is WarningScope.SAMPLE_SHEET and provenance and provenance.parent:
            provenance = provenance.parent
        if provenance and (provenance.is_study_tool or scope is WarningScope.RESULT):
            provenance.warnings.add(str(msg) % tuple(map(_strip_directory, args)) if args else str(msg))


def _strip_directory(value: object) -> object:
    """Reduce a path to its file name. A string is treated as a path only if it exists: `B/T` may be a cell type."""
    with suppress(OSError, ValueError):
        if isinstance(value, os.PathLike) or (isinstance(value, str) and os.sep in value and Path(value).exists()):
            return Path(value).name
    return value
