"""Tables of expression: genes by cell types or by samples."""

import re
from collections.abc import Sequence

import numpy as np

from chromlineage.core.arrays import FloatArray
from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.expression import ExpressionTable
from chromlineage.core.genes import Genes
from chromlineage.core.log import log
from chromlineage.core.names import get_natural_sort_key
from chromlineage.core.samples import Sample
from chromlineage.io.parsing.fields import ColumnType, decode_text_column, is_number
from chromlineage.io.parsing.file_types import report_wrong_file_type
from chromlineage.io.parsing.lines import Line, add_row_names_column
from chromlineage.io.parsing.table import InputTable, Source, TableRows, open_table
from chromlineage.io.study.sample_tables import strip_path_affixes
from chromlineage.io.study.samples import infer_samples_from_columns

ExpressionSource = Source | ExpressionTable
# The summary rows of HTSeq and STAR.
_NON_GENE_PREFIXES = ("__", "N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous")
_MIN_MATCHED_GENE_FRACTION = 0.2  # of the table's genes or the annotation's, whichever are fewer
_CENTERING_TOLERANCE = 0.01  # a gene's |mean| as a fraction of its mean absolute value; allows for rounding


@report_wrong_file_type("a table of genes by cell types or samples")
def read_expression(
    source: ExpressionSource, genes: Genes, cell_types: Sequence[str], sheet: Sequence[Sample] = (), reference: str = ""
) -> ExpressionTable:
    """Read the columns of `cell_types` in the `reference` condition. Some cell types may have no column."""
    if isinstance(source, ExpressionTable):
        return source
    table = open_table(source)
    header, head = _split_header(table)
    cell_type_by_column = _map_columns_to_cell_types(header.fields, cell_types, sheet, reference)
    text_columns = [
        index
        for index in range(len(header.fields))
        if index not in cell_type_by_column and not all(is_number(line[index]) for line in head)
    ]
    if not text_columns:
        raise InputError("has no column of gene names", table.source, header.number)
    columns = sorted(
        cell_type_by_column,
        key=lambda index: (get_natural_sort_key(cell_type_by_column[index]), get_natural_sort_key(header[index])),
    )
    column_types = dict.fromkeys(text_columns, ColumnType.TEXT) | dict.fromkeys(columns, ColumnType.FLOAT64)
    rows = table.read_columns(
        column_types, header_line=header.number, column_count=len(header.fields), matrix_columns=columns
    )
    has_values = np.asarray(~np.isnan(rows.values).all(axis=0))
    column_cell_types = tuple(
        cell_type_by_column[index] for index, is_filled in zip(columns, has_values, strict=False) if is_filled
    )
    if len(set(column_cell_types)) < 2:
        cause = (
            f"needs columns for two of the cell types {format_name_list(cell_types)}, "
            f"but has {format_name_list(header.fields)}"
        )
        advice = "name each column after a cell type, a replicate (such as B_rep1) or a sample of the sample sheet"
        raise InputError(f"{cause}; {advice}", table.source)
    if ignored_columns := [
        column_name for index, column_name in enumerate(header.fields) if index not in column_types and column_name
    ]:
        log.info(
            "%s: ignoring the column %s, which the lineage does not use",
            table.source,
            format_name_list(ignored_columns),
        )
    rows.reject_rows(np.asarray(np.isinf(rows.values).any(axis=1)), "a value is infinite")
    gene_names = _select_gene_names(rows, text_columns, genes)
    gene_rows = [row for row, name in enumerate(gene_names) if not name.startswith(_NON_GENE_PREFIXES)]
    values = rows.values[gene_rows][:, has_values].astype(np.float32)
    _validate_values(values, column_cell_types, table.source)
    return ExpressionTable(tuple(gene_names[row] for row in gene_rows), column_cell_types, values)


def _split_header(table: InputTable) -> tuple[Line, list[Line]]:
    """Return the header and the sampled rows, ignoring lines with fewer than half of the maximum field count."""
    lines = [line for line in table.head if not line.is_comment]
    column_count = max((len(line.fields) for line in lines), default=0)
    lines = [line for line in lines if 2 * len(line.fields) >= column_count]
    if len(lines) < 2:
        raise InputError("needs a header, and a row for each gene", table.source)
    # A header that starts with `#gene` looks like a comment.
    header_candidates = [
        line for line in table.head if line.number < lines[0].number and len(line.fields) == column_count
    ]
    if header_candidates and is_number(lines[0].fields[-1]):
        return header_candidates[-1], lines
    return add_row_names_column(lines[0], lines[1:]), lines[1:]


def _map_columns_to_cell_types(
    column_names: Sequence[str], cell_types: Sequence[str], sheet: Sequence[Sample], reference: str
) -> dict[int, str]:
    """Match each column to a sample of `sheet`, else a cell type, else a replicate name. Exact matches come first."""
    cell_type_by_name = {name: name for name in cell_types}
    for sample in sheet:
        if sample.sample or sample.replicate:
            cell_type_by_name[sample.column] = (
                sample.cell_type if sample.condition == reference and sample.cell_type in cell_types else ""
            )
    # Users change case, and R converts both `CD4+` and `CD4-` to `CD4.`, appending `.1` to the second.
    cell_types_by_alias: dict[str, set[str]] = {}
    for name, cell_type in cell_type_by_name.items():
        for alias in (name, re.sub(r"\W", ".", name)):
            cell_types_by_alias.setdefault(alias.casefold(), set()).add(cell_type)

    def find_cell_type(column_name: str) -> str:
        stem = strip_path_affixes(column_name)
        for name in (column_name, stem, infer_samples_from_columns([stem])[0].cell_type):
            if name in cell_type_by_name:
                return cell_type_by_name[name]
            if (
                len(matches := cell_types_by_alias.get(name.casefold(), set())) == 1
                and f"{column_name}.1" not in column_names
            ):
                return min(matches)
        return ""

    return {
        index: name for index, column_name in enumerate(column_names) if index and (name := find_cell_type(column_name))
    }


def _select_gene_names(rows: TableRows, columns: Sequence[int], genes: Genes) -> list[str]:
    """Return the gene names of the column with the most case-insensitive matches in the annotation `genes`."""
    canonical_names = {name.casefold(): name for name in genes.names} | {name: name for name in genes.names}
    candidates = [
        [
            canonical_names.get(name) or canonical_names.get(name.casefold(), name)
            for name in decode_text_column(rows[index]).tolist()
        ]
        for index in columns
    ]
    match_count, names = max(
        ((len(canonical_names.keys() & column_names), column_names) for column_names in candidates),
        key=lambda candidate: candidate[0],
    )
    if match_count < _MIN_MATCHED_GENE_FRACTION * min(len(set(names)), len(genes.names)):
        cause = (
            f"has genes like {format_name_list(names, 3)}, but the annotation has {format_name_list(genes.names, 3)}"
        )
        advice = "add a column with the annotation's gene names"
        raise InputError(f"{cause}, and only {match_count:,} are in both; {advice}", rows.source)
    return names


def _validate_values(values: FloatArray, cell_types: Sequence[str], source: str) -> None:
    if constant_columns := [
        name for name, column in zip(cell_types, values.T, strict=True) if not np.nanstd(column) > 0
    ]:
        raise InputError(
            f"has the same value for every gene in a column of {format_name_list(constant_columns)}; remove it", source
        )
    absolute_sums = np.nansum(np.abs(values), axis=1)
    if (
        np.mean(
            np.abs(np.nansum(values, axis=1))[absolute_sums > 0]
            < _CENTERING_TOLERANCE * absolute_sums[absolute_sums > 0]
        )
        > 0.5
    ):
        raise InputError("is mean-centered per gene, like z-scores; provide counts, TPM or their logarithms", source)
