"""Readers of matrices of calls, signal and states, as chromlineage and other tools write them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.limits import MAX_CELL_TYPES
from chromlineage.core.loci import Loci
from chromlineage.core.matrix import NO_STATE, Matrix
from chromlineage.core.names import sort_naturally
from chromlineage.io.intervals.loci import match_rows, read_loci_and_columns
from chromlineage.io.parsing.fields import (
    MISSING_VALUES,
    ColumnType,
    decode_label_column,
    reject_near_duplicates,
    reject_thousands_points,
)
from chromlineage.io.parsing.file_types import report_wrong_file_type
from chromlineage.io.parsing.table import Source, TableRows, describe_source, open_table
from chromlineage.io.provenance import record_input_provenance
from chromlineage.io.tables.matrix_formats import detect_cell_type_columns

MatrixSource = Source | Matrix


@report_wrong_file_type("a matrix of calls", "matrix", "intervals")
@record_input_provenance
def read_calls(source: MatrixSource, cell_types: Sequence[str] | None = None) -> Matrix:
    """Read a matrix of binary accessibility calls.

    Parameters
    ----------
    source
        The path of a table of loci × cell types with values 0 and 1, a DataFrame with its columns, or a `Matrix`.
    cell_types
        The names of the value columns, for a file without a header.

    Returns
    -------
    Matrix
        Boolean values, shape (locus_count, cell_type_count).
    """
    if isinstance(source, Matrix):
        if source.values.dtype != bool:
            raise InputError("expected calls, but the matrix holds signal or states")
        return source
    loci, names, rows = _read_columns(source, ColumnType.BOOLEAN, cell_types)
    return Matrix(loci, tuple(names.values()), rows.values.view(bool))


@report_wrong_file_type("a matrix of signal", "matrix", "intervals")
def read_signal(source: MatrixSource, cell_types: Sequence[str] | None = None, *, like: Matrix | None = None) -> Matrix:
    """Read a matrix of signal or counts.

    Parameters
    ----------
    source
        The path of a numeric table of loci × cell types, a DataFrame with its columns, or a `Matrix`.
    cell_types
        The names of the value columns, for a file without a header.
    like
        A matrix whose loci and cell types the result gets, in the same order. Other rows and columns of `source` are
        dropped, and missing ones are an error.

    Returns
    -------
    Matrix
        float32 values, shape (locus_count, cell_type_count), with NaN where a value is missing.
    """
    if isinstance(source, Matrix):
        signal = replace(source, values=source.values.astype(np.float32, copy=False))
    else:
        loci, names, rows = _read_columns(source, ColumnType.FLOAT32, cell_types)
        signal = Matrix(loci, tuple(names.values()), rows.values)
        rows.reject_rows(np.asarray(np.isinf(signal.values).any(axis=1)), "a value is infinite")
    return signal if like is None else align_matrix(signal, like, describe_source(source, "signal"))


@report_wrong_file_type("a matrix of states", "matrix", "intervals")
def read_states(source: MatrixSource, cell_types: Sequence[str] | None = None, *, like: Matrix | None = None) -> Matrix:
    """Read a matrix of chromatin state labels.

    Parameters
    ----------
    source
        The path of a table of loci × cell types with numeric or text labels, a DataFrame with its columns, or a
        `Matrix`.
    cell_types
        The names of the value columns, for a file without a header.
    like
        A matrix whose loci and cell types the result gets, as in `read_signal`.

    Returns
    -------
    Matrix
        Integer codes into its `labels`, shape (locus_count, cell_type_count), with -1 where a state is missing.
    """
    if isinstance(source, Matrix):
        states = source
    else:
        loci, names, rows = _read_columns(source, ColumnType.CATEGORY, cell_types)
        columns = [decode_label_column(rows[column]) for column in names]
        labels = sort_naturally(
            {label for column_labels, _ in columns for label in column_labels}.difference(MISSING_VALUES)
        )
        if not 0 < len(labels) <= np.iinfo(np.int16).max:
            cause = f"has {len(labels):,} distinct values; expected 1 to {np.iinfo(np.int16).max:,} state labels"
            raise InputError(cause, rows.source)
        reject_near_duplicates(labels, "states", rows.source)
        code_by_label = {label: code for code, label in enumerate(labels)}
        codes = [
            np.array([code_by_label.get(label, NO_STATE) for label in column_labels], np.int16)[label_codes]
            for column_labels, label_codes in columns
        ]
        states = Matrix(loci, tuple(names.values()), np.stack(codes, axis=1), labels)
    return states if like is None else align_matrix(states, like, describe_source(source, "states"))


def align_matrix(matrix: Matrix, like: Matrix, source: object) -> Matrix:
    """Reindex `matrix` to the loci and cell types of `like`. Extra ones are dropped; missing ones are an error."""
    if missing_columns := [name for name in like.cell_types if name not in matrix.cell_types]:
        raise InputError(
            f"has no column for {format_name_list(missing_columns)}; "
            f"its columns are {format_name_list(matrix.cell_types)}",
            source,
        )
    locus_indices = match_rows(like.loci, matrix.loci, source)
    rows = np.full(len(like.loci), -1)
    rows[locus_indices[locus_indices >= 0]] = np.flatnonzero(locus_indices >= 0)
    if len(missing_loci := np.flatnonzero(rows < 0)):
        raise InputError(
            f"lacks {len(missing_loci):,} of the calls' loci, such as {like.loci.format_region(missing_loci[0])}",
            source,
        )
    values = matrix.select_cell_types(like.cell_types).values
    is_in_order = np.array_equal(rows, np.arange(len(values)))
    return Matrix(like.loci, like.cell_types, values if is_in_order else values[rows], matrix.labels)


def reindex_loci(matrix: Matrix, loci: Loci, source: object) -> Matrix:
    """Reindex the rows of `matrix` to `loci`, keeping all of its columns."""
    placeholder_values = np.broadcast_to(False, (len(loci), len(matrix.cell_types)))
    return (
        matrix
        if loci is matrix.loci
        else align_matrix(matrix, Matrix(loci, matrix.cell_types, placeholder_values), source)
    )


def validate_cell_type_names(names: Sequence[str], source: object, line: int | None = None) -> None:
    """Raise if `names` exceed `MAX_CELL_TYPES`, have duplicates, or contain control characters."""
    if len(names) > MAX_CELL_TYPES:
        raise InputError(f"has {len(names):,} cell types; the limit is {MAX_CELL_TYPES:,}", source, line)
    if duplicates := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"has more than one column named {format_name_list(duplicates)}", source, line)
    if invalid_names := [name for name in names if any(character < " " for character in name)]:
        raise InputError(
            f"the name {format_name_list(invalid_names)} contains a tab or control character", source, line
        )


def _read_columns(
    source: Source, column_type: ColumnType, cell_types: Sequence[str] | None
) -> tuple[Loci, dict[int, str], TableRows]:
    layout, names = detect_cell_type_columns(open_table(source), cell_types)
    validate_cell_type_names(list(names.values()), layout.table.source, layout.header_line or 1)
    if column_type is ColumnType.FLOAT32:
        reject_thousands_points([row[column] for row in layout.rows for column in names], layout.table.source)
    # State labels are encoded column by column, so they are not stacked into a matrix here.
    loci, rows = read_loci_and_columns(
        layout, dict.fromkeys(names, column_type), [] if column_type is ColumnType.CATEGORY else list(names)
    )
    return loci, names, rows
