"""Readers of text tracks: bedGraph, fragments files and segmentations."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from pathlib import Path

import pyarrow as pa

from chromlineage.core.arrays import IntArray
from chromlineage.core.errors import InputError
from chromlineage.core.limits import MAX_POSITION
from chromlineage.core.loci import Intervals
from chromlineage.core.tracks import TrackChunk
from chromlineage.io.intervals.chromosomes import check_track_chromosomes
from chromlineage.io.parsing.fields import ColumnType, decode_label_column, is_number
from chromlineage.io.parsing.file_types import find_declared_format, report_wrong_file_type
from chromlineage.io.parsing.format_detection import require_layout
from chromlineage.io.parsing.layout import Layout
from chromlineage.io.parsing.table import TableRows, open_table

SIGNAL_FORMATS_ADVICE = (
    "a signal track must be bigWig, bedGraph (chrom, start, end, value), BAM, CRAM or a fragments file"
)
_NAME_COLUMN = 3
_BARCODE_PATTERN = re.compile(r"[ACGTN]{8}|^[ACGTN]+-\d+$")  # at least 8 bases, or any number with 10x's suffix


def _is_bedpe(layout: Layout) -> bool:
    return layout.is_true_for_majority(lambda row: row[3] == row[0] and row[4].isdecimal() and row[5].isdecimal())


def _is_tiling(layout: Layout) -> bool:
    return 2 * sum(row[1] == previous[2] for previous, row in pairwise(layout.rows)) > len(layout.rows)


def _is_bedgraph(layout: Layout) -> bool:
    return layout.column_count == 4 and layout.has_valid_fields(_find_value_column(layout), "value")


def _is_fragments(layout: Layout) -> bool:
    """Detect BED3, optionally with a barcode and a read count. Unlike a peak name, a barcode is DNA or recurs."""
    has_fragment_columns = layout.column_count <= 4 or (
        layout.column_count <= 6 and layout.is_true_for_majority(lambda row: row[4].isdecimal() or row[4] == ".")
    )
    if _is_tiling(layout) or not has_fragment_columns:
        return False
    if layout.column_count == 3 or layout.is_true_for_majority(lambda row: _BARCODE_PATTERN.search(row[_NAME_COLUMN])):
        return True
    _, rows = next(layout.iter_interval_blocks({_NAME_COLUMN: ColumnType.CATEGORY}))
    names = decode_label_column(rows[_NAME_COLUMN])[0]
    return 1 < len(names) <= len(rows) / 2 and not all(map(is_number, names))


# (name, predicate, advice). The first match determines the format, and a format with advice is rejected.
_SIGNAL_TABLE_FORMATS: tuple[tuple[str, Callable[[Layout], bool], str], ...] = (
    ("BEDPE", _is_bedpe, "columns 1, 2 and 6 of pairs on one chromosome, the left mate first, are fragments"),
    ("bedGraph", _is_bedgraph, ""),
    ("fragments", _is_fragments, ""),
    (
        "a BED file with scores",
        lambda layout: layout.column_count >= 5 and layout.has_valid_fields(4, "score"),
        "keep the coordinates and the score for a bedGraph, or the coordinates alone to count each row as a fragment",
    ),
)


def detect_signal_table_format(path: Path) -> str:
    """Return "bedGraph" or "fragments", from the file's `#format=` line or else from its first rows."""
    layout = detect_track_layout(path)
    if declared_format := find_declared_format(layout.table.leading_comments, ("bedGraph", "fragments"), path):
        return declared_format
    for format_name, is_match, advice in _SIGNAL_TABLE_FORMATS:
        if is_match(layout):
            if advice:
                raise InputError(
                    f"has {layout.column_count} columns and is {format_name}, but {SIGNAL_FORMATS_ADVICE}; {advice}",
                    path,
                )
            return format_name
    cause = f"has {layout.column_count} columns in an unrecognized format; {SIGNAL_FORMATS_ADVICE}"
    raise InputError(cause, path, layout.header_line + 1)


@report_wrong_file_type("a track", "intervals", "signal", "states")
def detect_track_layout(path: Path) -> Layout:
    table = open_table(path)
    if any(line[0].startswith(("fixedStep", "variableStep")) for line in table.head):
        raise InputError("is a wiggle file; convert it with wigToBigWig", path)
    return require_layout(table)


def iter_bedgraph_chunks(path: Path, loci: Intervals) -> Iterator[TrackChunk]:
    layout = detect_track_layout(path)
    column = _find_value_column(layout)
    for start, end, rows in _iter_blocks(layout, {column: ColumnType.FLOAT64}, loci):
        yield TrackChunk.from_unsorted(start, end, rows[column].to_numpy())


def iter_fragment_chunks(path: Path, loci: Intervals) -> Iterator[TrackChunk]:
    for start, end, _ in _iter_blocks(detect_track_layout(path), {}, loci):
        yield TrackChunk.from_unsorted(start, end)


def iter_barcoded_fragments(path: Path, loci: Intervals) -> Iterator[tuple[IntArray, IntArray, pa.ChunkedArray]]:
    """Yield blocks of starts, ends and barcodes. Positions are on the genome-wide axis of `loci`."""
    layout = detect_track_layout(path)
    if layout.column_count <= _NAME_COLUMN or _is_bedpe(layout):
        raise InputError("is not a single-cell fragments file; expected the columns chrom, start, end, barcode", path)
    for start, end, rows in _iter_blocks(layout, {_NAME_COLUMN: ColumnType.TEXT}, loci):
        yield start, end, rows[_NAME_COLUMN]


def iter_state_chunks(path: Path, loci: Intervals) -> Iterator[TrackChunk]:
    layout = detect_track_layout(path)
    column = layout.find_column("state", "states", "label") or _find_value_column(layout)
    if column >= layout.column_count:
        raise InputError("has no fourth column with the chromatin state", layout.table.source, layout.header_line + 1)
    for start, end, rows in _iter_blocks(layout, {column: ColumnType.CATEGORY}, loci):
        labels, codes = decode_label_column(rows[column])
        yield TrackChunk.from_unsorted(start, end, codes, tuple(labels))


def _iter_blocks(
    layout: Layout, column_types: Mapping[int, ColumnType], loci: Intervals
) -> Iterator[tuple[IntArray, IntArray, TableRows]]:
    """Yield blocks of starts and ends on the genome-wide axis of `loci`, with their rows.

    The chromosomes are validated last, since a text file has no header that lists them.
    """
    chromosome_sizes: dict[str, int] = {}
    for intervals, rows in layout.iter_interval_blocks(column_types):
        chromosome_sizes.update(dict.fromkeys(intervals.chromosomes, MAX_POSITION))
        start = intervals.to_linear_positions(intervals.start, loci.chromosomes)
        yield start, start + (intervals.end - intervals.start), rows
    check_track_chromosomes(loci, chromosome_sizes, layout.table.source)


def _find_value_column(layout: Layout) -> int:
    return min(set(range(4)) - set(layout.coordinates))
