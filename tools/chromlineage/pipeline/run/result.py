"""The result of `run`."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from chromlineage.analyses.export_anndata.api import export_anndata
from chromlineage.analyses.result import Result
from chromlineage.core.lineage import Lineage
from chromlineage.core.matrix import Matrix
from chromlineage.io.writing.writers import Content
from chromlineage.pipeline.evaluation import resolve_inputs
from chromlineage.pipeline.steps import STEPS

_STEPS_BY_ATTRIBUTE = {step.identifier: step for step in STEPS}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class RunResult(Result):
    """The result of each step that ran, as an attribute, such as `locus_cluster`, or an item, `["locus-cluster"]`.

    Attributes
    ----------
    calls
        The calls that the steps used.
    tree
        The input or inferred lineage, or None.
    steps
        The result of each step that ran, by the name of its directory.
    skipped_steps
        The unmet requirement of each skipped step, by the name of its directory.
    """

    calls: Matrix
    tree: Lineage | None
    steps: Mapping[str, Any]
    skipped_steps: Mapping[str, str]
    _background_files: Mapping[str, Content]  # the files that the command line submitted to the background writer

    def __getitem__(self, directory: str) -> Any:
        if directory not in self.steps:
            raise KeyError(f"{self._describe_missing_step(directory)}. The steps that ran: {', '.join(self.steps)}")
        return self.steps[directory]

    def __getattr__(self, name: str) -> Any:
        if name not in _STEPS_BY_ATTRIBUTE:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        if (directory := _STEPS_BY_ATTRIBUTE[name].directory) not in self.steps:
            raise AttributeError(self._describe_missing_step(directory))
        return self.steps[directory]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._list_step_attributes()]

    def __repr__(self) -> str:
        shape = f"{len(self.calls.loci):,} loci, {len(self.calls.cell_types)} cell types"
        return f"<{self.tool} result: {shape}; steps: {', '.join(self._list_step_attributes())}>"

    def _list_step_attributes(self) -> list[str]:
        return [name for name, step in _STEPS_BY_ATTRIBUTE.items() if step.directory in self.steps]

    def _describe_missing_step(self, directory: str) -> str:
        if directory not in self.skipped_steps:
            return f"there is no step {directory!r}"
        return f"the step {directory!r} did not run: it requires {self.skipped_steps[directory]}"

    def to_anndata(self) -> Any:
        """Export the results as an AnnData.

        Returns
        -------
        anndata.AnnData
            Cell types × loci, with the levels, calls, groups and differential accessibility along each branch.
        """
        namespaces = {"study": SimpleNamespace(calls=self.calls, tree=self.tree), **self.steps}
        return export_anndata(**resolve_inputs(_STEPS_BY_ATTRIBUTE["export_anndata"], namespaces)).to_anndata()

    def files(self) -> dict[str, Content]:
        files: dict[str, Content] = {"loci.bed": self.calls.loci, "calls.tsv": self.calls}
        if self.tree and "infer-tree" not in self.steps:  # not as tree.csv, which is often an input's name
            files["lineage.tsv"] = self.tree
        for directory, result in self.steps.items():
            files |= result.files() if directory == "report" else result.get_prefixed_files(directory)
        return {**files, **self._background_files}
