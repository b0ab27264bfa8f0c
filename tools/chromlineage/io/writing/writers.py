"""Serialization of tables and of the core data types as tab-separated text."""

import gzip
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO

import pandas as pd
import pyarrow as pa

from chromlineage.core.arrays import Array, IntArray
from chromlineage.core.grouping import Grouping
from chromlineage.core.lineage import Lineage
from chromlineage.core.loci import Loci
from chromlineage.core.matrix import Matrix
from chromlineage.core.membership_table import MembershipTable
from chromlineage.io.writing.text import (
    escape_field,
    format_call_rows,
    format_columns,
    format_level_rows,
    format_loci,
    iter_row_chunks,
    join_into_lines,
    join_with_tabs,
)

Renderable = pd.DataFrame | Loci | Matrix | Grouping | MembershipTable | Lineage | str | bytes
# A callable writes the file at its path argument. It is for binary content, or content too large for memory.
Content = Renderable | Callable[[Path], None]

_GZIP_LEVEL = 6  # the default of the gzip program
_LOCUS_COLUMNS = ("chrom", "start", "end", "id")


def write_content(content: Content, path: Path) -> None:
    if callable(content):
        content(path)
    else:
        with path.open("wb") as file:
            file.writelines(render_content(content))


def stream_content(content: Content, stream: BinaryIO, suffix: str) -> None:
    """Write `content` to `stream`, gzipped if `suffix` is .gz or .bgz. `bytes` are never compressed."""
    is_compressed = suffix.lower() in (".gz", ".bgz") and not isinstance(content, bytes)
    with gzip.GzipFile("", "wb", _GZIP_LEVEL, stream, mtime=0) if is_compressed else nullcontext(stream) as file:
        if not callable(content):
            file.writelines(render_content(content))
            return
        with tempfile.TemporaryDirectory() as temporary_directory:
            content(Path(temporary_directory, "content"))
            with Path(temporary_directory, "content").open("rb") as temporary_file:
                shutil.copyfileobj(temporary_file, file)


def render_content(content: Renderable) -> Iterator[bytes | pa.Buffer]:
    """Serialize `content` in chunks: loci as BED4, and tables with a header in which a leading `chrom` is `#chrom`.

    Booleans are `true` and `false`, missing values `NA`, and float64 has ten significant digits.
    """
    if isinstance(content, str | bytes):
        yield content.encode() if isinstance(content, str) else content
    elif isinstance(content, Loci):
        yield from (join_into_lines([format_loci(content)[chunk]]) for chunk in iter_row_chunks(len(content)))
    elif isinstance(content, Matrix) and content.values.dtype == bool:
        yield from render_matrix(content.loci, content.cell_types, content.values)
    elif isinstance(content, MembershipTable):
        yield from _render_members(content)
    else:
        frame = content if isinstance(content, pd.DataFrame) else content.to_frame()
        yield _render_header(frame.columns)
        yield from render_rows(frame)


def render_rows(frame: pd.DataFrame) -> Iterator[pa.Buffer]:
    """Serialize the rows of `frame` without a header."""
    return (join_into_lines(format_columns(frame.iloc[chunk])) for chunk in iter_row_chunks(*frame.shape))


def render_matrix(loci: Loci, names: Iterable[str], values: Array) -> Iterator[bytes | pa.Buffer]:
    """Serialize boolean calls or log2 levels, with a header. `values` has shape (locus_count, len(names))."""
    yield _render_header([*_LOCUS_COLUMNS, *names])
    format_rows = format_call_rows if values.dtype == bool else format_level_rows
    for chunk in iter_row_chunks(*values.shape):
        yield join_into_lines([format_loci(loci)[chunk], format_rows(values[chunk])])


def write_bed(loci: Loci, rows: IntArray, path: Path) -> None:
    """Write the loci at the indices `rows` as BED4, in genome order."""
    rows = rows[loci.get_genome_ranks()[rows].argsort(kind="stable")]
    with path.open("wb") as file:
        file.writelines(join_into_lines([format_loci(loci).take(rows[chunk])]) for chunk in iter_row_chunks(len(rows)))


def _render_members(table: MembershipTable) -> Iterator[bytes | pa.Buffer]:
    yield _render_header([*_LOCUS_COLUMNS, *table.group_columns, *table.member_columns, *table.locus_columns])
    labels, order = join_with_tabs(*format_columns(table.group_columns)), table.compute_locus_order()
    notes = format_columns(table.locus_columns)
    for chunk in iter_row_chunks(len(order)):
        members = table.take(order[chunk])
        leading_columns = [
            format_loci(table.loci).take(members.rows),
            labels.take(members.codes),
            *format_columns(members.member_columns),
        ]
        yield join_into_lines([*leading_columns, *(column.take(members.rows) for column in notes)])


def _render_header(columns: Iterable[object]) -> bytes:
    names = [escape_field(str(name)) for name in columns]
    return (("#" if names[:1] == ["chrom"] else "") + "\t".join(names) + "\n").encode()
