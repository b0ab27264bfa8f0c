"""Table formats, a table's layout in one of them, and the parsing of its coordinates."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chromlineage.core.limits import MAX_POSITION
from chromlineage.core.loci import Intervals
from chromlineage.core.names import normalize_name, sort_naturally
from chromlineage.io.parsing.column_aliases import FIELD_PATTERNS, REGION_PATTERN, find_column_by_role
from chromlineage.io.parsing.fields import ColumnType, decode_label_column, decode_text_column
from chromlineage.io.parsing.lines import Line
from chromlineage.io.parsing.table import InputTable, TableRows

SUMMARY_ROW_NAMES = ("total", "totals", "grandtotal", "sum", "mean", "average")


@dataclass(frozen=True)
class Format:
    """A named table format, detected from the header keys or from the fields at each column index.

    Attributes
    ----------
    column_roles
        The role of each leading column, separated by spaces, then `$` if no other column may follow. At least half of
        the sampled rows must match these roles' field patterns, and a header must not assign a column another role.
        If empty, the header must name the coordinates.
    header_pattern
        A regex that must be found in the header keys, joined by spaces.
    base
        The coordinate of a chromosome's first base: 0 or 1.
    predicate
        An additional condition on the layout.
    is_ambiguous
        Whether it is an error if another format also matches.
    is_rejected
        Whether the format belongs to another input role, so that a match raises an error with its `name`.
    value_columns
        For peaks, the roles of the score columns in order of preference. For matrices, a regex for the names of the
        value columns, whose first group captures the cell type.
    """

    name: str
    column_roles: str = ""
    header_pattern: str = ""
    base: int = 0
    predicate: Callable[[Layout], bool] | None = None
    is_ambiguous: bool = False
    is_rejected: bool = False
    value_columns: str = ""


@dataclass(frozen=True)
class Layout:
    """A table interpreted in one format.

    `rows` are the sampled rows: the data rows of `table.head`. `keys` has each column's role in the format, else its
    header key. `coordinates` has the indices of three columns, of one with regions such as `chr1:100-600`, or none.
    `is_declared` is true if a `#format=` line selected the format.
    """

    table: InputTable
    format: Format
    header: Line | None
    rows: list[Line]
    keys: tuple[str, ...]
    coordinates: tuple[int, ...]
    column_count: int
    base: int
    column_roles: tuple[str, ...]
    is_declared: bool = False

    @property
    def header_line(self) -> int:
        """The line number of the header or, without one, of the line before the first data row."""
        return self.header.number if self.header else self.rows[0].number - 1

    def find_column(self, *roles: str) -> int | None:
        """Return the column index of the first of `roles` that the table has."""
        return find_column_by_role(self.keys, *roles)

    def is_true_for_majority(self, predicate: Callable[[Line], object]) -> bool:
        """Test at least half of the sampled rows, not all, so that a malformed row gets a specific error later."""
        min_row_count = (len(self.rows) + 1) // 2
        return len(list(islice(filter(predicate, self.rows), min_row_count))) == min_row_count

    def has_valid_fields(self, column: int, role: str) -> bool:
        """Return whether `column` matches the field pattern of `role` in at least half of the sampled rows."""
        return role not in FIELD_PATTERNS or self.is_true_for_majority(
            lambda row: FIELD_PATTERNS[role].fullmatch(row[column])
        )

    def read_column(self, column: int, column_type: ColumnType = ColumnType.TEXT) -> pa.ChunkedArray:
        return self.table.read_columns(
            {column: column_type}, header_line=self.header_line, column_count=self.column_count
        )[column]

    def is_unique_column(self, column: int) -> bool:
        return (
            len({row[column] for row in self.rows}) == len(self.rows)
            and decode_text_column(self.read_column(column)).is_unique
        )

    def has_any_value(self, column: int, *values: str) -> bool:
        """Return whether `column` has one of `values` in any row of the whole table."""
        return any(row[column] in values for row in self.rows) or not set(values).isdisjoint(
            decode_label_column(self.read_column(column, ColumnType.CATEGORY))[0]
        )

    def infer_base_from_lengths(self) -> int | None:
        """Return the coordinate base (0 or 1) that a length column implies, or None."""
        if (length := self.find_column("length")) is not None and len(self.coordinates) == 3:
            _, start, end = self.coordinates
            for base in (0, 1):
                if self.is_true_for_majority(
                    lambda row: (
                        parse_integer_or_nan(row[length])
                        - parse_integer_or_nan(row[end])
                        + parse_integer_or_nan(row[start])
                        == base  # noqa: B023
                    )
                ):
                    return base
        return None

    def read_intervals(
        self, column_types: Mapping[int, ColumnType], matrix_columns: Sequence[int] = ()
    ) -> tuple[Intervals, TableRows]:
        """Read the intervals, converted to 0-based coordinates, and the columns of `column_types`."""
        length_column = None if self.infer_base_from_lengths() is None else self.find_column("length")
        all_column_types = {
            **({} if length_column is None else {length_column: ColumnType.FLOAT64}),
            **column_types,
            **self._get_coordinate_types(),
        }
        rows = self.table.read_columns(
            all_column_types,
            header_line=self.header_line,
            column_count=self.column_count,
            matrix_columns=matrix_columns,
        )
        intervals = self._parse_intervals(rows)
        if length_column is not None and length_column not in column_types:
            has_other_base = rows[length_column].to_numpy() - (intervals.end - intervals.start) == 1 - 2 * self.base
            cause = f"the length column implies that this row is {1 - self.base}-based"
            rows.reject_rows(has_other_base, f"{cause}, but other rows are {self.base}-based")
        return intervals, rows

    def iter_interval_blocks(self, column_types: Mapping[int, ColumnType]) -> Iterator[tuple[Intervals, TableRows]]:
        """Stream the intervals and columns in blocks, for tracks. Each block has its own list of chromosomes."""
        for rows in self.table.iter_blocks(
            {**column_types, **self._get_coordinate_types()},
            header_line=self.header_line,
            column_count=self.column_count,
        ):
            yield self._parse_intervals(rows), rows

    def _get_coordinate_types(self) -> dict[int, ColumnType]:
        column_types = (
            (ColumnType.CATEGORY, ColumnType.INTEGER, ColumnType.INTEGER)
            if len(self.coordinates) == 3
            else (ColumnType.TEXT,)
        )
        return dict(zip(self.coordinates, column_types, strict=True))

    def _parse_intervals(self, rows: TableRows) -> Intervals:
        columns = [rows[column] for column in self.coordinates]
        if len(columns) == 1:
            parts = pc.extract_regex(columns[0], REGION_PATTERN)
            rows.reject_rows(parts.is_null().to_numpy(), "the locus is not written as chrom:start-end")
            chrom_text, start_text, end_text = parts.flatten()
            columns = [chrom_text.dictionary_encode(), start_text.cast(pa.int64()), end_text.cast(pa.int64())]
        names, codes = decode_label_column(columns[0])
        start, end = columns[1].to_numpy(), columns[2].to_numpy()
        for code, name in enumerate(names):
            if not name or not name.isprintable() or '"' in name:
                rows.reject_rows(
                    codes == code, f"the chromosome name {name[:60]!r} is empty or has an invalid character"
                )
            if normalize_name(name) in SUMMARY_ROW_NAMES:
                rows.reject_rows(codes == code, f"{name!r} is not a chromosome; remove this summary row")
        rows.reject_rows(start < 0, "the start is negative")
        if self.base:
            advice = "if this file is 0-based, add `#format=table` as its first line"
            rows.reject_rows(start == 0, f"the start is 0, but the format {self.format.name!r} is 1-based; {advice}")
            start = start - 1
        rows.reject_rows(end < start, "the end is before the start")
        rows.reject_rows(end > MAX_POSITION, f"the end exceeds the limit of {MAX_POSITION:,}")
        chromosomes = sort_naturally(names)
        code_by_name = {name: code for code, name in enumerate(chromosomes)}
        return Intervals(
            chromosomes, np.array([code_by_name[name] for name in names], dtype=np.int32)[codes], start, end
        )


def parse_integer_or_nan(field: str) -> float:
    """Parse a field of a sampled row as an integer, ignoring thousands separators. Return NaN if it is invalid."""
    digits = re.sub(r"\.0+$|[, '\u00a0\u202f]", "", field)
    return float(digits) if re.fullmatch(r"-?[0-9]+(\.?[0-9]*[eE]\+?[0-9]+)?", digits) else np.nan
