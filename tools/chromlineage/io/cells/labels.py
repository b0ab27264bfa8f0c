"""Readers of single-cell labels, from a table of barcodes or from an AnnData."""

from collections.abc import Collection, Mapping
from difflib import get_close_matches
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.log import log
from chromlineage.core.names import normalize_name, sort_naturally
from chromlineage.core.single_cells import AxisAnnotation
from chromlineage.io.parsing.column_aliases import find_column_by_role
from chromlineage.io.parsing.fields import (
    MISSING_VALUES,
    ColumnType,
    clean_name,
    decode_label_column,
    reject_near_duplicates,
)
from chromlineage.io.parsing.file_types import report_wrong_file_type
from chromlineage.io.parsing.table import Source, open_table

_MISSING_LABELS = frozenset([*MISSING_VALUES, "<NA>"])
_BARCODE_ALIASES = ("(cell)?barcodes?|cb", "cell(names?|ids?)?")


@report_wrong_file_type("a table of barcodes")
def read_barcode_table(source: Source, by: str | None) -> AxisAnnotation:
    """Read a cell metadata table whose header has the column `by`.

    The barcodes are the row names, a column named like `barcode`, or else the first column.
    """
    table = open_table(source)
    lines = [
        line for line in table.head if not line.is_comment or find_column_by_role(line.keys[:1], *_BARCODE_ALIASES) == 0
    ]
    lines = lines[next((index for index, line in enumerate(lines) if by and normalize_name(by) in line.keys), 0) :]
    if len(lines) < 2:
        raise InputError("expected a header, then a row for each cell with its barcode and labels", table.source)
    header, *rows = lines
    column_names = [header[0].lstrip("# "), *header.fields[1:]]
    if max(len(row.fields) for row in rows) > len(column_names):  # R writes no header field for its row names
        column_names.insert(0, "")
    keys = list(map(normalize_name, column_names))
    has_row_names = find_column_by_role(keys[:1], "rownames") == 0
    is_numbered = has_row_names and all(row[0].isdecimal() or not row[0] for row in rows)
    barcode_column = 0 if has_row_names and not is_numbered else find_column_by_role(keys, *_BARCODE_ALIASES)
    barcode_column = int(is_numbered) if barcode_column is None else barcode_column
    read_columns = partial(table.read_columns, header_line=header.number, column_count=len(column_names))

    def read_label_column(index: int) -> pd.Categorical[Any]:
        categories, codes = decode_label_column(read_columns({index: ColumnType.CATEGORY})[index])
        return pd.Categorical.from_codes(codes, pd.Index(categories))

    barcodes = pc.utf8_trim_whitespace(read_columns({barcode_column: ColumnType.TEXT})[barcode_column]).combine_chunks()
    columns = {
        column_name: partial(read_label_column, position)
        for position, column_name in enumerate(column_names)
        if position != barcode_column
    }
    return AxisAnnotation(table.source, barcodes, columns)


def build_label_table(cells: AxisAnnotation, by: str, split_columns: Mapping[str, str | None]) -> pd.DataFrame:
    """Return a row per cell, with the column `cell_type` and one for each role, such as `batch`, that has labels.

    `split_columns` maps each role to its source column. None selects the column named like the role, if there is one.
    """
    labels = {"cell_type": read_labels(cells, by)}
    if labels["cell_type"].isna().all():
        raise InputError(f"the column {by!r} has no labels: all its values are missing", cells.source)
    used_keys = {normalize_name(name) for name in (by, *split_columns.values()) if name}
    for role, explicit_column in split_columns.items():
        default_columns = (name for name in cells.columns if normalize_name(name) == role and role not in used_keys)
        if name := explicit_column or next(default_columns, None):
            values = read_labels(cells, name, allowed_missing_tokens={"None"} if role == "condition" else ())
            if explicit_column or values.notna().any():
                log.info("%s: splitting cell types by the %s in the column %r", cells.source, role, name)
                labels[role] = values
    return pd.DataFrame(labels)


def read_labels(cells: AxisAnnotation, column: str, allowed_missing_tokens: Collection[str] = ()) -> pd.Categorical:
    """Read `column` as strings with categories in natural order, and NaN for unlabelled cells.

    `allowed_missing_tokens`, such as `None`, are read as labels instead of as missing values.
    """
    loose_matches = [name for name in cells.columns if normalize_name(name) == normalize_name(column)]
    if column not in cells.columns and len(loose_matches) != 1:
        close_matches = get_close_matches(column, cells.columns, n=1)
        advice = (
            f"its columns are {format_name_list(cells.columns, 20)}"
            if cells.columns
            else "give a table of barcodes with it"
        )
        raise InputError(
            f"has no column {column!r}; " + (f"is it {close_matches[0]!r}?" if close_matches else advice), cells.source
        )
    values = pd.Categorical(cells.columns[column if column in cells.columns else loose_matches[0]]())
    category_labels = [
        clean_name(str(int(category) if isinstance(category, float) and category.is_integer() else category))
        for category in values.categories
    ]
    labels = pd.Index(
        sort_naturally(set(category_labels) - _MISSING_LABELS.difference(allowed_missing_tokens)), dtype=object
    )
    reject_near_duplicates(labels, "labels", cells.source)
    codes = np.r_[labels.get_indexer(pd.Index(category_labels, dtype=object)), -1][values.codes]
    return pd.Categorical.from_codes(codes, labels).remove_unused_categories()
