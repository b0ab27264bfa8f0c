"""The result of `check`."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import pandas as pd

from chromlineage.analyses.check.study import Study
from chromlineage.analyses.quantify.replicates import compute_cell_type_means
from chromlineage.analyses.result import Result, SummaryField
from chromlineage.core.matrix import Matrix
from chromlineage.core.samples import group_by_cell_type
from chromlineage.io.study.samples import build_sample_sheet
from chromlineage.io.writing.writers import Content


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SampleQcResult(Result):
    """The result of `check` without its copies of the inputs. This is the directory `check` of a run.

    Attributes
    ----------
    sample_quality
        The sample QC: a row per sample, the worst first. None if no samples were compared.
    """

    sample_quality: pd.DataFrame | None

    failed_replicates = SummaryField[list[dict[str, str]]]("counts", "left_out")

    def files(self) -> dict[str, Content]:
        return {} if self.sample_quality is None else {"sample_quality.tsv": self.sample_quality}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class CheckResult(SampleQcResult):
    """The validated inputs of a study, and the sample QC.

    Attributes
    ----------
    sample_quality
        The sample QC: a row per sample, the worst first. None if no samples were compared.
    samples
        A clean copy of the sample sheet, without failed replicates.
    study
        The inputs as they were read, without failed replicates.
    signal
        The input signal table with the replicates of each cell type combined, or None.
    findings
        This result without its copies of the inputs.
    """

    samples: pd.DataFrame
    study: Study

    @property
    def findings(self) -> SampleQcResult:
        return SampleQcResult(**{field.name: getattr(self, field.name) for field in fields(SampleQcResult)})

    @cached_property
    def signal(self) -> Matrix | None:
        """The input signal table, with the replicates of each cell type combined."""
        if (table := self.study.inputs.signal) is None:
            return None
        reference_columns = {
            name: [column for column in columns if table.samples[column].condition == self.study.reference]
            for name, columns in group_by_cell_type(table.samples).items()
        }
        if not table.has_replicates:
            return replace(table.matrix, cell_types=tuple(reference_columns))
        return compute_cell_type_means(
            table.matrix, {name: columns for name, columns in reference_columns.items() if columns}
        )

    def files(self) -> dict[str, Content]:
        inputs, table = self.study.inputs, self.study.table
        contents: dict[str, Content | None] = {
            "samples.tsv": self.samples,
            "sample_quality.tsv": self.sample_quality,
            "calls.tsv": inputs.calls,
            "columns.tsv": build_sample_sheet([sample.strip_files() for sample in table.samples], absolute=False)
            if table
            else None,
            "counts.tsv": inputs.counts.matrix if inputs.counts else None,
            "signal.tsv": self.signal,
            "sample_signal.tsv": inputs.signal.matrix if inputs.signal and inputs.signal.has_replicates else None,
            "states.tsv": inputs.states,
            "expression.tsv": inputs.expression.to_frame() if inputs.expression else None,
            "loci.bed": self.study.loci,
            "lineage.tsv": inputs.tree,
        }
        present_files = {name: content for name, content in contents.items() if content is not None}
        return present_files | self.findings.get_prefixed_files("check")
