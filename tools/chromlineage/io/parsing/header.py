"""Header detection: separate a table's header and data rows from the title and comment lines above them."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from chromlineage.io.parsing.column_aliases import find_column_by_role, is_alias_of, is_valid_field
from chromlineage.io.parsing.lines import Line, add_row_names_column

COORDINATE_ROLES = ("chrom", "start", "end")
_CALL_VALUES = frozenset(("0", "1", "true", "false", "TRUE", "FALSE", "True", "False"))


@lru_cache(maxsize=256)
def find_coordinate_columns(keys: tuple[str, ...]) -> tuple[int, ...]:
    """Return the column indices of chrom, start and end, or (). A TSS column can serve as both start and end."""
    for roles in (COORDINATE_ROLES, ("chrom", "tss", "tss")):
        if len(
            columns := tuple(column for role in roles if (column := find_column_by_role(keys, role)) is not None)
        ) == len(roles):
            return columns
    return ()


def split_header(head: Sequence[Line]) -> tuple[Line | None, list[Line]]:
    """Return the header, if any, and the data rows of `head`.

    The header is the line that names the coordinates, else a line directly above the rows with their column count.
    """
    data_lines = [line for line in head if not line.is_comment]
    column_count = Counter(len(line.fields) for line in reversed(data_lines)).most_common(1)[0][0] if data_lines else 0
    header_candidate = None
    for line in head:
        rows_below = [row for row in data_lines if row.number > line.number]
        if coordinate_columns := find_coordinate_columns(line.keys):
            is_aligned = not all(
                is_valid_field(row[coordinate_columns[0] + 1], "seqname") or row[0].isdecimal() for row in rows_below
            )
            return line if is_aligned else add_row_names_column(line, rows_below), rows_below
        if not line.is_comment and len(line.fields) >= min(column_count - 1, 3):
            if header := _try_parse_header(line, rows_below, column_count):
                return header, rows_below
            if _is_data_row(line, column_count):
                return header_candidate, [line, *rows_below]
        is_plain_comment = line.is_comment and not line[0].removeprefix("#")[:1].isalpha()
        header_candidate = line if len(line.fields) == column_count > 1 and not is_plain_comment else None
    return None, data_lines


def _try_parse_header(line: Line, rows_below: list[Line], column_count: int) -> Line | None:
    """Return `line` as a header, or None. Column names may be numeric, so test the first field and `rows_below`."""
    if not rows_below or is_valid_field(line[0], "region"):
        return None
    if len(line.fields) == column_count - 1:
        resembles_data_row = (
            is_valid_field(line[0], "word") and is_valid_field(line[1], "start") and is_valid_field(line[2], "end")
        )
        header = add_row_names_column(line, rows_below)
        return None if header is line or resembles_data_row or is_alias_of(line.keys[0], "id") else header
    header_criteria = (
        is_alias_of(line.keys[0], "id") or (is_alias_of(line.keys[0], "rownames") and line[0] not in ("X", "x")),
        not any(map(str.isdecimal, line[0])) and all(is_valid_field(row[0], "region") for row in rows_below),
        line.fields == tuple(map(str, range(column_count))),
        all(_CALL_VALUES.issuperset(row.fields) for row in rows_below) and not _CALL_VALUES.issuperset(line.fields),
    )
    return line if len(line.fields) == column_count and any(header_criteria) else None


def _is_data_row(line: Line, column_count: int) -> bool:
    """One numeric field suffices, so that a malformed first row is not skipped as a title."""
    tested_fields = line.fields[1 : 6 if len(line.fields) == column_count else 3 if len(line.fields) > 2 else 0]
    return is_valid_field(line[0], "region") or any(
        is_valid_field(field, "number") or field in _CALL_VALUES for field in tested_fields
    )
