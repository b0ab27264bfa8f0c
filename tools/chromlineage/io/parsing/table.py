"""Typed columns from a delimited file of any size, or from a data frame."""

import contextlib
import re
import string
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from chromlineage.core.arrays import Array, BoolArray, IntArray
from chromlineage.core.errors import InputError
from chromlineage.core.limits import MAX_LINE_LENGTH, MAX_LOCI
from chromlineage.io.parsing.fields import (
    MISSING_VALUES,
    ColumnType,
    InvalidFieldError,
    clean_name,
    is_valid_column,
    parse_column,
)
from chromlineage.io.parsing.lines import Line, detect_separator, is_blank_or_comment, split_fields, split_lines
from chromlineage.io.parsing.text import LONG_LINE_MESSAGE, PathLike, iter_text_blocks, read_text

Source = PathLike | pd.DataFrame
ANY_COLUMN_COUNT = MAX_LINE_LENGTH
_HEAD_COMMENT_COUNT = 20
_HEAD_ROW_COUNT = 60
# Indexed by a line's first two bytes. Only these characters, or `track`, `browser` and `sep=`, start a skipped line.
_IS_SKIPPABLE_PREFIX = np.zeros((256, 256), dtype=bool)
_IS_SKIPPABLE_PREFIX[list(b'\n\t ,;|"#@`\xc2')] = _IS_SKIPPABLE_PREFIX[list(b"tbs"), list(b"rre")] = True
_IS_SKIPPABLE_PREFIX[ord('"'), list((string.ascii_letters + string.digits).encode())] = False


@dataclass(frozen=True)
class TableRows:
    """Parsed columns by column index, each row's line number, and in `values` the matrix columns, if any."""

    source: str
    columns: Mapping[int, pa.ChunkedArray]
    line_numbers: IntArray
    values: Array = field(default_factory=lambda: np.empty((0, 0)))

    def __len__(self) -> int:
        return len(self.line_numbers)

    def __getitem__(self, column: int) -> pa.ChunkedArray:
        return self.columns[column]

    def make_error(self, row: int, cause: str) -> InputError:
        return InputError(cause, self.source, int(self.line_numbers[row]))

    def reject_rows(self, is_invalid: BoolArray, cause: str) -> None:
        """Raise an `InputError` for the first row where `is_invalid` is true, if any."""
        if is_invalid.any():
            raise self.make_error(int(is_invalid.argmax()), cause)


class InputTable(ABC):
    """A table from a file or a data frame. A reader detects the layout from `head`, then reads the columns it needs.

    `leading_comments` holds the first comment lines verbatim.
    """

    source: str
    head: list[Line]
    leading_comments = ""

    @abstractmethod
    def iter_blocks(
        self, column_types: Mapping[int, ColumnType], *, header_line: int, column_count: int
    ) -> Iterator[TableRows]:
        """Stream the rows below `header_line`, which have `column_count` fields. Skip comments and blank lines."""

    def read_columns(
        self,
        column_types: Mapping[int, ColumnType],
        *,
        header_line: int,
        column_count: int,
        matrix_columns: Sequence[int] = (),
    ) -> TableRows:
        """Read all rows. The `matrix_columns`, which share one numeric type, are stacked into `TableRows.values`."""
        chunks: dict[int, list[pa.Array]] = {column: [] for column in set(column_types).difference(matrix_columns)}
        line_numbers: list[IntArray] = [np.empty(0, dtype=np.int64)]
        values: Array = np.empty((0, 0))
        buffer = bytearray()  # grows in place, so that the matrix is never in memory twice
        for block in self.iter_blocks(column_types, header_line=header_line, column_count=column_count):
            line_numbers.append(block.line_numbers)
            if sum(map(len, line_numbers)) > MAX_LOCI:
                raise InputError(f"has more rows than the limit of {MAX_LOCI:,}", self.source)
            for column, column_chunks in chunks.items():
                column_chunks += block[column].chunks
            if matrix_columns:
                values = np.array([block[column].to_numpy() for column in matrix_columns]).T
                buffer += values.tobytes()
        if buffer:
            values = np.frombuffer(buffer, values.dtype).reshape(-1, len(matrix_columns))
        columns = {
            column: pa.chunked_array(column_chunks, column_types[column].value)
            for column, column_chunks in chunks.items()
        }
        return TableRows(self.source, columns, np.concatenate(line_numbers), values)

    def _parse_column(
        self, fields: Sequence[str], column_type: ColumnType, column: int, line_numbers: IntArray
    ) -> pa.ChunkedArray:
        try:
            return pa.chunked_array([parse_column(fields, column_type)])
        except InvalidFieldError as error:
            cause = error.cause if fields[error.row].strip() else "the value is missing"
            raise InputError(f"in column {column + 1}, {cause}", self.source, int(line_numbers[error.row])) from None


class FileTable(InputTable):
    """A delimited text file. A reader may iterate over it more than once, so a pipe is buffered in memory."""

    def __init__(self, path: PathLike) -> None:
        self.source = str(path)
        self._unread_blocks = iter_text_blocks(path)
        self._cached_blocks = [] if Path(path).is_file() else list(self._unread_blocks)
        self._is_pipe = bool(self._cached_blocks)
        lines = _collect_head_lines(self._cached_blocks or self._iter_and_cache_blocks())
        self._separator = detect_separator([line for _, line in lines])
        self.head = split_lines(lines, self._separator, path)
        self.leading_comments = "\n".join(line for _, line in lines[:_HEAD_COMMENT_COUNT] if is_blank_or_comment(line))

    def _iter_and_cache_blocks(self) -> Iterator[str]:
        for block in self._unread_blocks:
            self._cached_blocks.append(block)
            yield block

    def iter_text(self) -> Iterator[str]:
        """Stream the whole file in blocks of complete lines."""
        remaining_blocks = self._unread_blocks
        if not self._is_pipe:
            self._unread_blocks = islice(iter_text_blocks(self.source), len(self._cached_blocks), None)
        return chain(self._cached_blocks, remaining_blocks)

    def iter_blocks(
        self, column_types: Mapping[int, ColumnType], *, header_line: int, column_count: int
    ) -> Iterator[TableRows]:
        line_offset = 0
        for block in self.iter_text():
            content, line_numbers, line_offset = self._filter_data_lines(block.encode(), line_offset, header_line)
            if len(line_numbers):
                columns = (
                    self._parse_with_arrow(content, column_types, len(line_numbers))
                    if self._has_no_extra_fields(content, column_count)
                    else None
                )
                yield TableRows(
                    self.source,
                    columns or self._parse_by_line(content, column_types, column_count, line_numbers),
                    line_numbers,
                )

    def _filter_data_lines(self, content: bytes, line_offset: int, header_line: int) -> tuple[bytes, IntArray, int]:
        """Drop the non-data lines. Return the remaining bytes, their line numbers, and the block's last line number."""
        characters = np.frombuffer(content, dtype=np.uint8)
        line_starts = np.r_[0, np.flatnonzero(characters == ord("\n")) + 1]
        lengths = np.diff(line_starts)
        line_numbers = np.arange(len(lengths)) + line_offset + 1
        if lengths.max(initial=0) > MAX_LINE_LENGTH:
            raise InputError(LONG_LINE_MESSAGE, self.source, int(line_numbers[lengths.argmax()]))
        is_data = line_numbers > header_line
        first_bytes, second_bytes = characters[line_starts[:-1]], characters.take(line_starts[:-1] + 1, mode="clip")
        for line in np.flatnonzero(is_data & _IS_SKIPPABLE_PREFIX[first_bytes, second_bytes]):
            is_data[line] = not is_blank_or_comment(content[line_starts[line] : line_starts[line + 1] - 1].decode())
        if not is_data.all():
            runs = line_starts[np.flatnonzero(np.diff(is_data, prepend=False, append=False))].reshape(-1, 2)
            content = b"".join(content[start:end] for start, end in runs)
        return content, line_numbers[is_data], line_offset + len(lengths)

    def _has_no_extra_fields(self, content: bytes, column_count: int) -> bool:
        fields = content[: content.index(b"\n")].decode().split(self._separator)
        return not "".join(fields[column_count:]).strip()

    def _parse_with_arrow(
        self, content: bytes, column_types: Mapping[int, ColumnType], row_count: int
    ) -> dict[int, pa.ChunkedArray] | None:
        """Parse a well-formed block (the fast path). Return None if it must be parsed line by line."""
        arrow_types = {f"f{column}": column_type.value for column, column_type in column_types.items()}
        try:
            table = pyarrow.csv.read_csv(
                pa.py_buffer(content),
                pyarrow.csv.ReadOptions(autogenerate_column_names=True, use_threads=False, block_size=1 << 21),
                pyarrow.csv.ParseOptions(delimiter=self._separator),
                pyarrow.csv.ConvertOptions(
                    column_types=arrow_types, include_columns=list(arrow_types), null_values=MISSING_VALUES
                ),
            )
        except pa.ArrowInvalid, pa.ArrowKeyError:
            return None
        columns = dict(zip(column_types, table.columns, strict=True))
        is_well_formed = len(table) == row_count and self._has_only_enclosing_quotes(content)
        return (
            columns
            if is_well_formed
            and all(is_valid_column(columns[index], column_type) for index, column_type in column_types.items())
            else None
        )

    def _has_only_enclosing_quotes(self, content: bytes) -> bool:
        """Return whether each quote encloses a whole field. Arrow would drop a literal quote."""
        if b'"' not in content:
            return True
        fields = b"\n" + content.replace(self._separator.encode(), b"\n")
        return 2 * fields.count(b'\n"') == 2 * fields.count(b'"\n') == fields.count(b'"')

    def _parse_by_line(
        self, content: bytes, column_types: Mapping[int, ColumnType], column_count: int, line_numbers: IntArray
    ) -> dict[int, pa.ChunkedArray]:
        rows = [split_fields(line, self._separator) for line in content.decode().split("\n")[:-1]]
        min_field_count = max(column_types) + 1
        for fields, line in zip(rows, line_numbers, strict=True):
            if len(fields) < min_field_count or (len(fields) > column_count and "".join(fields[column_count:]).strip()):
                expected = "more" if column_count == ANY_COLUMN_COUNT else column_count
                cause = f"has {len(fields)} columns, but the table has {expected}"
                raise InputError(cause, self.source, int(line))
        return {
            index: self._parse_column([fields[index] for fields in rows], column_type, index, line_numbers)
            for index, column_type in column_types.items()
        }


class FrameTable(InputTable):
    """A data frame, read like the equivalent file: its header is line 1."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.source = "the data frame"
        has_row_labels = any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index)
        self._frame = frame.reset_index(allow_duplicates=True) if has_row_labels else frame
        self.head = _convert_frame_to_lines(
            self._frame.head(_HEAD_ROW_COUNT if self._frame.shape[1] < _HEAD_ROW_COUNT else 3)
        )

    def iter_blocks(
        self, column_types: Mapping[int, ColumnType], *, header_line: int, column_count: int
    ) -> Iterator[TableRows]:
        frame = self._frame.iloc[max(header_line - 1, 0) :]
        line_numbers = np.arange(len(frame)) + max(header_line + 1, 2)
        yield TableRows(
            self.source,
            {
                index: self._convert_column(frame.iloc[:, index], column_type, index, line_numbers)
                for index, column_type in column_types.items()
            },
            line_numbers,
        )

    def _convert_column(
        self, values: pd.Series, column_type: ColumnType, column_index: int, line_numbers: IntArray
    ) -> pa.ChunkedArray:
        if column_type in (ColumnType.TEXT, ColumnType.CATEGORY):
            return pa.chunked_array(pa.table({"text": _convert_to_strings(values)})["text"].cast(pa.string())).cast(
                column_type.value
            )
        with contextlib.suppress(pa.ArrowException):
            column = pa.table({"numbers": values})["numbers"].cast(
                column_type.value, safe=column_type is not ColumnType.FLOAT32
            )
            if is_valid_column(column, column_type):
                return column
        return self._parse_column(_convert_to_strings(values).tolist(), column_type, column_index, line_numbers)


def open_table(source: Source) -> InputTable:
    """Open a path, a data frame, or a pybedtools `BedTool`."""
    if isinstance(source, pd.DataFrame):
        return FrameTable(source)
    if hasattr(source, "saveas"):
        return FileTable(source.saveas().fn)
    return FileTable(source)


def describe_source(source: object, role: str) -> str:
    """Return the name of an input for messages: its path if it has one, else its `role`."""
    return str(source) if isinstance(source, str) or hasattr(source, "__fspath__") else f"the {role}"


def read_lines(source: Source, max_lines: int = MAX_LOCI) -> list[Line]:
    """Read every line of a small table, including comments."""
    if isinstance(source, pd.DataFrame):
        return _convert_frame_to_lines(source)
    return parse_lines(read_text(source), source, max_lines)


def parse_lines(text: str, source: object, max_lines: int = MAX_LOCI) -> list[Line]:
    # A spreadsheet may save a million empty rows after the last one.
    lines = text[: text.find("\n", len(text.rstrip("\n\t ,;"))) + 1 or None].split("\n", max_lines)
    if len(lines) > max_lines:
        raise InputError(f"has more lines than the limit of {max_lines:,}", source)
    return split_lines(enumerate(lines, 1), detect_separator(lines), source)


def _collect_head_lines(blocks: Iterable[str]) -> list[tuple[int, str]]:
    """Return the numbered first data rows, with the first and last `_HEAD_COMMENT_COUNT` comments above each."""
    head_lines: list[tuple[int, str]] = []
    comments: deque[tuple[int, str]] = deque(maxlen=_HEAD_COMMENT_COUNT)
    row_count = 0
    for line_number, line in enumerate((match[1] for block in blocks for match in re.finditer(r"(.*)\n", block)), 1):
        is_row = not is_blank_or_comment(line)
        (head_lines if is_row or line_number <= _HEAD_COMMENT_COUNT else comments).append((line_number, line))
        if is_row:
            head_lines += comments
            comments.clear()
            if (row_count := row_count + 1) == _HEAD_ROW_COUNT:
                break
    return sorted(head_lines)


def _convert_to_strings(values: pd.Series) -> pd.Series:
    if values.dtype.kind == "f" and (values.dropna() % 1 == 0).all():  # integers that NaN promoted to float
        values = values.astype("Int64")
    return values.astype("str").fillna("")


def _convert_frame_to_lines(frame: pd.DataFrame) -> list[Line]:
    columns = [_convert_to_strings(frame.iloc[:, index]) for index in range(frame.shape[1])]
    lines = [
        Line(line_number, tuple(map(clean_name, row))) for line_number, row in enumerate(zip(*columns, strict=True), 2)
    ]
    if not frame.columns.equals(pd.RangeIndex(frame.shape[1])):
        lines.insert(0, Line(1, tuple(clean_name(str(name)) for name in frame.columns)))
    return [line for line in lines if any(line.fields)]
