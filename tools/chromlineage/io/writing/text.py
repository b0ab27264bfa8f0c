"""Vectorized formatting of columns as tab-separated text. A value that many rows repeat is formatted once."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from chromlineage.core.arrays import BoolArray, FloatArray
from chromlineage.core.caching import cached_on_instance
from chromlineage.core.levels import LEVEL_DIGITS
from chromlineage.core.loci import Loci
from chromlineage.io.parsing.fields import FORMULA_PATTERN

TEXT_TYPE = pa.large_string()
_FIELDS_PER_CHUNK = 1 << 20
_MAX_ROWS_PER_CHUNK = 1 << 15  # small enough that a chunk's text stays in the CPU cache
_ESCAPE_PATTERN = rf'^(?:{FORMULA_PATTERN}|")|[\t\r\n]'
_ESCAPE_TRIGGER_BYTES = b'=@(|!"\t\r\n'  # any text that requires escaping contains one of these
_TAB, _EMPTY_STRING = pa.scalar("\t", TEXT_TYPE), pa.scalar("", TEXT_TYPE)


def iter_row_chunks(row_count: int, column_count: int = 1) -> Iterator[slice]:
    """Return the slices of rows to format at a time."""
    chunk_size = max(min(_FIELDS_PER_CHUNK // max(column_count, 1), _MAX_ROWS_PER_CHUNK), 1)
    return (slice(offset, offset + chunk_size) for offset in range(0, row_count, chunk_size))


def join_with_tabs(*columns: pa.Array | pa.Scalar) -> pa.Array:
    return pc.binary_join_element_wise(*columns, _TAB)


def join_into_lines(columns: Sequence[pa.Array]) -> pa.Buffer:
    """Join text `columns` into tab-separated, newline-terminated lines."""
    lines = join_with_tabs(*columns, _EMPTY_STRING)
    _, offsets, characters = lines.buffers()
    ends = np.frombuffer(offsets, np.int64, len(lines) + 1)
    np.frombuffer(characters, np.uint8)[ends[1:] - 1] = ord("\n")  # in place of each row's last tab
    return characters[: ends[-1]]


def escape_field(text: str) -> str:
    text = re.sub(r"[\t\r\n]", " ", text)
    if re.match(FORMULA_PATTERN, text):
        return "'" + text
    return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text


def format_column(values: pd.Series) -> pa.Array:
    if isinstance(values.dtype, pd.CategoricalDtype):
        codes, formatted_values = values.cat.codes.to_numpy(), format_column(pd.Series(values.cat.categories))
    elif values.dtype in (np.float32, np.float64):
        codes, unique_values = pd.factorize(values.to_numpy() + 0.0)  # adding zero turns -0.0 into 0.0
        is_double = values.dtype == np.float64
        formatted_values = pa.array(
            [f"{number:.10g}" for number in unique_values.tolist()] if is_double else unique_values
        ).cast(TEXT_TYPE)
    else:
        text = pa.table({"values": values})["values"].combine_chunks().cast(TEXT_TYPE).fill_null("NA")
        return text if values.dtype.kind in "biuf" or not _is_escaping_required(text) else _escape_column(text)
    return pa.concat_arrays([pa.array(["NA"], TEXT_TYPE), formatted_values]).take(codes.astype(np.int64) + 1)


def format_columns(frame: pd.DataFrame) -> list[pa.Array]:
    return [format_column(values) for _, values in frame.items()]


@cached_on_instance
def format_loci(loci: Loci) -> pa.Array:
    """Format each locus as the BED4 columns with which most output files begin."""
    return join_with_tabs(*format_columns(loci.to_frame()))


def format_call_rows(calls: BoolArray) -> pa.Array:
    """Format each row of `calls` as one string, which is far faster than one text column per cell type."""
    row_count, row_length = len(calls), 2 * calls.shape[1] - 1
    characters = np.full((row_count, row_length), ord("\t"), dtype=np.uint8)
    characters[:, ::2] = calls.view(np.uint8) + ord("0")
    return pa.Array.from_buffers(
        TEXT_TYPE, row_count, [None, pa.py_buffer(np.arange(row_count + 1) * row_length), pa.py_buffer(characters)]
    )


def format_level_rows(values: FloatArray) -> pa.Array:
    """Format each row as one string. Values rounded to `LEVEL_DIGITS` are few, so a lookup table is used."""
    quantized = np.rint(values * 10**LEVEL_DIGITS)
    low, high = (int(np.nan_to_num(ufunc.reduce(quantized, axis=None))) for ufunc in (np.fmin, np.fmax))
    lookup_table = [*(f"{value / 10**LEVEL_DIGITS:g}" for value in range(low, high + 1)), "NA"]
    codes = np.fmin(quantized - low, len(lookup_table) - 1).astype(np.int32)
    codes[:, 1:] += len(lookup_table)
    fields = pa.array([*lookup_table, *(f"\t{text}" for text in lookup_table)], TEXT_TYPE).take(codes.ravel())
    _, offsets, characters = fields.buffers()
    ends = np.frombuffer(offsets, np.int64, len(fields) + 1)[:: values.shape[1]]
    return pa.Array.from_buffers(TEXT_TYPE, len(values), [None, pa.py_buffer(ends.copy()), characters])


def _is_escaping_required(text: pa.Array) -> bool:
    characters = bytes(text.buffers()[2] or b"")
    has_trigger_byte = any(byte in characters for byte in _ESCAPE_TRIGGER_BYTES)
    return has_trigger_byte and bool(pc.any(pc.match_substring_regex(text, _ESCAPE_PATTERN)).as_py())


def _escape_column(text: pa.Array) -> pa.Array:
    return pa.array(map(escape_field, text.to_pylist()), TEXT_TYPE)
