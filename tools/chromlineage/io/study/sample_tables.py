"""Tables of counts or signal whose columns are samples."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.loci import Loci
from chromlineage.core.log import log
from chromlineage.core.matrix import Matrix
from chromlineage.core.samples import Sample, format_replicate_column
from chromlineage.io.cells.matrix import AnnDataLike
from chromlineage.io.parsing.table import describe_source
from chromlineage.io.study.bulk_anndata import get_anndata_sheet, is_anndata, read_anndata_matrix
from chromlineage.io.study.samples import get_sample_sort_key, infer_samples_from_columns, read_samples
from chromlineage.io.tables.matrix import MatrixSource, read_signal, reindex_loci

# Counting programs name a column by its file path, with a directory, nf-core's processing tags, and an extension.
_FILE_EXTENSION = r"\.(?:bam|cram|sam|bw|bigwig)$"
_PATH_AFFIXES = re.compile(rf"^.*/(?=.*{_FILE_EXTENSION})|\.mLb\..*|(?:\.sorted)?{_FILE_EXTENSION}", re.IGNORECASE)
_ROWS_PER_CHUNK = 1 << 14


@dataclass(frozen=True, eq=False)
class SampleTable:
    """`matrix` has one column for each of the `samples`, named by its `Sample.column`."""

    samples: tuple[Sample, ...]
    matrix: Matrix
    source: str

    @property
    def has_replicates(self) -> bool:
        return len({sample.cell_type for sample in self.samples}) < len(self.samples)

    def select_loci(self, loci: Loci) -> SampleTable:
        return replace(self, matrix=reindex_loci(self.matrix, loci, self.source))

    def select_samples(self, samples: Sequence[Sample]) -> SampleTable:
        return replace(
            self, samples=tuple(samples), matrix=self.matrix.select_cell_types([sample.column for sample in samples])
        )

    def find_non_count(self) -> tuple[int, int] | None:
        """Return the (row, column) of the first value that is not a non-negative integer, or None."""
        for offset in range(0, len(self.matrix.loci), _ROWS_PER_CHUNK):
            chunk = self.matrix.values[offset : offset + _ROWS_PER_CHUNK]
            if len(invalid_indices := np.argwhere((np.rint(chunk) != chunk) | (chunk < 0))):
                return offset + int(invalid_indices[0, 0]), int(invalid_indices[0, 1])
        return None


TableSource = MatrixSource | SampleTable | AnnDataLike


def read_sample_table(
    source: TableSource, role: str, sheet: Sequence[Sample] = (), header: Sequence[str] | None = None
) -> SampleTable:
    """Read the columns that `sheet` lists. Without it, read all, inferring cell types and replicates from names."""
    if isinstance(source, SampleTable):
        return source
    name = describe_source(source, role)
    if not sheet and (obs := get_anndata_sheet(source)) is not None:
        sheet = read_samples(obs, ())
    matrix = read_anndata_matrix(source, name) if is_anndata(source) else read_signal(source, header)
    columns_by_stem = defaultdict(list)
    for column in matrix.cell_types:
        columns_by_stem[strip_path_affixes(column)].append(column)
    column_by_name = {stem: matches[0] for stem, matches in columns_by_stem.items() if len(matches) == 1} | {
        column: column for column in matrix.cell_types
    }
    column_by_sample = {sample: _find_sample_column(sample, sheet, column_by_name) for sample in sheet}
    if any(sample.sample for sample in sheet) and (
        missing_samples := [sample.sample for sample in sheet if not column_by_sample[sample]]
    ):
        raise InputError(
            f"has no column for {format_name_list(missing_samples)}; "
            f"its columns are {format_name_list(matrix.cell_types)}",
            name,
        )
    if not sheet or not all(column_by_sample.values()):
        stems = [
            stem if len(matches) == 1 else column for stem, matches in columns_by_stem.items() for column in matches
        ]
        inferred_samples = [
            replace(sample, sample=stem) for sample, stem in zip(infer_samples_from_columns(stems), stems, strict=True)
        ]
        column_by_sample = {
            sample: column_by_name[sample.sample]
            for sample in sorted(_filter_by_sheet_cell_types(inferred_samples, sheet, name), key=get_sample_sort_key)
        }
    if ignored_columns := sorted(set(matrix.cell_types).difference(column_by_sample.values())):
        log.info(
            "%s: ignoring the column %s, which the sample sheet does not list", name, format_name_list(ignored_columns)
        )
    selected = matrix.select_cell_types(list(column_by_sample.values()))
    return SampleTable(
        tuple(column_by_sample), replace(selected, cell_types=tuple(sample.column for sample in column_by_sample)), name
    )


def strip_path_affixes(column: str) -> str:
    return _PATH_AFFIXES.sub("", column) or column


def _find_sample_column(sample: Sample, sheet: Sequence[Sample], column_by_name: Mapping[str, str]) -> str:
    """Match by sample name, else by the name that `quantify` writes, else by a cell type that has only this sample."""
    names = [sample.column, format_replicate_column(sample.cell_type, sample.replicate)]
    names += [sample.cell_type] * (sum(other.cell_type == sample.cell_type for other in sheet) == 1)
    return next((column_by_name[name] for name in names if name in column_by_name), "")


def read_counts(source: TableSource, sheet: Sequence[Sample] = (), header: Sequence[str] | None = None) -> SampleTable:
    table = read_sample_table(source, "counts", sheet, header)
    if invalid_index := table.find_non_count():
        matrix, (row, column) = table.matrix, invalid_index
        description = f"{matrix.cell_types[column]!r} has {matrix.values[row, column]:g} at {matrix.loci.ids[row]}"
        advice = "--counts expects non-negative integers, so provide normalized values with --signal"
        raise InputError(f"{description}, which is not a raw count; {advice}", table.source)
    return table


def _filter_by_sheet_cell_types(samples: list[Sample], sheet: Sequence[Sample], source: str) -> list[Sample]:
    """Return the `samples` whose cell type is in `sheet`, for a sheet that does not map samples to columns."""
    if not sheet:
        return samples
    if any(sample.batch or sample.condition for sample in sheet):
        cause = "to use batch or condition, the sample sheet needs a column `sample` with this table's column names"
        raise InputError(cause, source)
    expected_cell_types = {sample.cell_type for sample in sheet}
    selected = [Sample(sample.sample) if sample.sample in expected_cell_types else sample for sample in samples]
    selected = [sample for sample in selected if sample.cell_type in expected_cell_types]
    if missing_cell_types := sorted(expected_cell_types - {sample.cell_type for sample in selected}):
        columns = format_name_list(sample.sample for sample in samples)
        raise InputError(f"has no column for {format_name_list(missing_cell_types)}; its columns are {columns}", source)
    return selected
