"""Find which regulatory elements open and close together along a cell lineage."""

from importlib import import_module
from pathlib import Path
from typing import Any

from chromlineage.core.spec.tool import get_tool_package
from chromlineage.core.version import VERSION
from chromlineage.pipeline.steps import STEPS

__version__ = VERSION

_ANALYSES = sorted(spec.parent.name for spec in Path(__file__).parent.glob("analyses/*/spec.py"))
# Every tool, in the order of `STEPS`. Each has a package with the modules `spec`, `api` and `result`.
TOOLS = tuple(dict.fromkeys(["run", "demo", *(step.tool_name for step in STEPS), *_ANALYSES]))

# The module of each public name. Type checkers and editors read the generated `__init__.pyi` instead.
_EXPORTS = {
    **{tool: f"{get_tool_package(tool)}.api" for tool in TOOLS},
    "Grouping": "core.grouping",
    "InputError": "core.errors",
    "Levels": "core.levels",
    "Lineage": "core.lineage",
    "Loci": "core.loci",
    "Matrix": "core.matrix",
    "Result": "analyses.result",
    "SettingError": "core.errors",
    "read_calls": "io.tables.matrix",
    "read_genes": "io.intervals.genes",
    "read_groups": "io.tables.groups",
    "read_levels": "io.tables.levels",
    "read_lineage": "io.trees.lineage",
    "read_loci": "io.intervals.loci",
    "read_motifs": "io.sequence.motifs",
    "read_signal": "io.tables.matrix",
    "read_states": "io.tables.matrix",
}


def __getattr__(name: str) -> Any:
    """Import `name` lazily, so that each tool loads only the libraries that it needs."""
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_EXPORTS[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_EXPORTS)
