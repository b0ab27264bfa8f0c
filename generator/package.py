"""The generated files of the package: its exports for type checkers, and the parameters that `run` inherits."""

from pathlib import Path

import chromlineage
from chromlineage.core.spec.tool import ToolSpec, import_tool_spec
from chromlineage.pipeline.steps import STEPS
from generator.project import ROOT, render_template

_PACKAGE = ROOT / "tools" / "chromlineage"
# The released order of the parameters in the summary of `run`. Any other tool follows in the order of the table.
_LEADING_TOOLS = (
    "pseudobulk", "master_list", "binarize", "quantify", "locus_cluster", "tree_cocluster", "snapshot_index",
    "qda_rescue", "branches",
)  # fmt: skip


def render_package_files() -> dict[Path, str]:
    exports = sorted((module, name) for name, module in chromlineage._EXPORTS.items())
    return {
        _PACKAGE / "__init__.pyi": render_template("exports.pyi", exports=exports),
        _PACKAGE / "pipeline" / "run" / "step_parameters.py": render_template(
            "step_parameters.py", bases=_list_mixins()
        ),
    }


def _list_mixins() -> list[type]:
    """Return the parameter classes that the steps' specs derive from, except those that `run` inherits via `check`."""
    tools = dict.fromkeys([*_LEADING_TOOLS, *(step.tool_name for step in STEPS)])
    bases = dict.fromkeys(base for tool in tools for base in import_tool_spec(tool).__bases__)
    inherited = {
        ToolSpec,
        *import_tool_spec("check").__mro__,
        *(ancestor for base in bases for ancestor in base.__mro__[1:]),
    }
    return [base for base in bases if base not in inherited]
