"""Reader of loci, and matching of one table's loci to another's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from chromlineage.core.arrays import IntArray
from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.loci import NO_CHROMOSOME, Intervals, Loci
from chromlineage.core.log import log
from chromlineage.core.names import match_chromosomes
from chromlineage.io.intervals.formats import LOCUS_FORMATS
from chromlineage.io.parsing.fields import ColumnType, decode_text_column
from chromlineage.io.parsing.file_types import report_wrong_file_type
from chromlineage.io.parsing.format_detection import detect_layout
from chromlineage.io.parsing.layout import SUMMARY_ROW_NAMES, Layout
from chromlineage.io.parsing.table import Source, TableRows, open_table

LociSource = Source | Loci


@report_wrong_file_type("a list of loci", "intervals", "groups", "matrix")
def read_loci(source: LociSource) -> Loci:
    """Read loci from a BED file or any table with coordinates.

    Parameters
    ----------
    source
        A path, a DataFrame or a pybedtools `BedTool`. A `Loci` object is returned unchanged.

    Returns
    -------
    Loci
        The loci in input order, with 0-based, half-open coordinates. If the ids are missing or not unique, the loci
        are named by position.
    """
    if isinstance(source, Loci):
        return source
    return read_loci_and_columns(
        detect_layout(open_table(source), LOCUS_FORMATS, "loci with chrom, start and end"), {}
    )[0]


def read_loci_and_columns(
    layout: Layout, column_types: Mapping[int, ColumnType], stacked_columns: Sequence[int] = ()
) -> tuple[Loci, TableRows]:
    """Read a table's loci, which must be unique, and the additional columns in `column_types`."""
    intervals, ids, rows = read_intervals_and_ids(layout, column_types, stacked_columns)
    rows.reject_rows(intervals.start == intervals.end, "the locus is empty: its start equals its end")
    reject_duplicate_loci(intervals, rows, None if layout.coordinates else ids)
    if ids is not None and not has_valid_ids(ids):
        log.info("%s: the ids are missing or duplicated, so loci are named by position", rows.source)
        ids = None
    return Loci.from_intervals(intervals, ids), rows


def read_intervals_and_ids(
    layout: Layout, column_types: Mapping[int, ColumnType], stacked_columns: Sequence[int] = ()
) -> tuple[Intervals, pd.Index[str] | None, TableRows]:
    """Read a table's intervals, its ids if any, and the additional columns in `column_types`.

    Without coordinates, the rows get consecutive positions on the chromosome `.`, ordered by id or else by line.
    """
    id_column = layout.find_column("id")
    id_column_type = (
        {}
        if id_column is None or id_column in column_types or id_column in layout.coordinates
        else {id_column: ColumnType.TEXT}
    )
    if layout.coordinates:
        intervals, rows = layout.read_intervals({**column_types, **id_column_type}, stacked_columns)
        return (
            intervals,
            decode_text_column(rows[id_column]) if id_column_type and id_column is not None else None,
            rows,
        )
    rows = layout.table.read_columns(
        {**column_types, **id_column_type},
        header_line=layout.header_line,
        column_count=layout.column_count,
        matrix_columns=stacked_columns,
    )
    ids = (
        decode_text_column(rows[id_column])
        if id_column_type and id_column is not None
        else pd.Index(np.arange(len(rows)) + 1).astype("str")
    )
    rows.reject_rows(np.asarray(ids == ""), "the id is missing")
    rows.reject_rows(ids.str.lower().isin(SUMMARY_ROW_NAMES), "the id is not that of a locus; remove this summary row")
    codes, distinct_ids = pd.factorize(ids, sort=True)
    position = np.argsort(np.argsort(distinct_ids.str.len(), kind="stable"))[codes]  # so that 9 comes before 10
    return Intervals((NO_CHROMOSOME,), np.zeros(len(ids), np.int32), position, position + 1), ids, rows


def has_valid_ids(names: pd.Index[str]) -> bool:
    return names.is_unique and not names.isin(["", "."]).any()


def reject_duplicate_loci(
    intervals: Intervals, rows: TableRows, ids: pd.Index[str] | None = None, message_suffix: str = ""
) -> None:
    axis_starts = intervals.to_linear_positions(intervals.start)
    if (np.diff(axis_starts) > 0).all():
        return
    order = intervals.get_genome_order()
    duplicates = np.flatnonzero((np.diff(axis_starts[order]) == 0) & (np.diff(intervals.end[order]) == 0))
    if len(duplicates):
        first_row, duplicate_row = order[duplicates[0]], order[duplicates[0] + 1]
        locus = intervals.format_region(first_row) if ids is None else repr(ids[first_row])
        raise rows.make_error(
            int(duplicate_row), f"the locus {locus} is already on line {rows.line_numbers[first_row]}{message_suffix}"
        )


def check_chromosomes(
    names: tuple[str, ...], reference: tuple[str, ...], source: object, *, quiet: bool = False
) -> dict[str, str]:
    """Map a file's chromosome `names` to those in `reference`. Log differing names, and raise if none matches."""
    name_mapping = match_chromosomes(names, reference)
    if not name_mapping:
        raise InputError(
            f"its chromosomes ({format_name_list(names, 3)}) match none of the loci's "
            f"({format_name_list(reference, 3)}); "
            "is it from another genome or naming scheme?",
            source,
        )
    if not quiet and (renamed_pairs := [pair for pair in name_mapping.items() if pair[0] != pair[1]]):
        log.info("%s: reading %r as %r, and other chromosomes likewise", source, *renamed_pairs[0])
    return name_mapping


def require_coordinates(loci: Loci, purpose: str) -> None:
    if not loci.has_coordinates:
        raise InputError(f"{purpose} requires locus coordinates, but the matrix has none")


def match_rows(loci: Loci, other: Intervals, source: object) -> IntArray:
    """Return for each row of `other` the row of `loci` with the same coordinates, or -1.

    If either table has no coordinates, match by id.
    """
    if isinstance(other, Loci) and not (loci.has_coordinates and other.has_coordinates):
        if ((rows_by_id := loci.ids.get_indexer(other.ids)) < 0).all():
            cause = (
                f"its ids ({format_name_list(other.ids[:3])}) match none of the loci's "
                f"({format_name_list(loci.ids[:3])})"
            )
            raise InputError(f"{cause}, and one of the two tables has no coordinates", source)
        return rows_by_id
    check_chromosomes(other.chromosomes, loci.chromosomes, source)
    rows = loci.find_rows(other)
    # nf-core passes BED starts to featureCounts unchanged, and R users may or may not convert them to 1-based.
    for shift in (1, -1) if (rows < 0).all() else ():
        shifted_rows = loci.find_rows(replace(other, start=other.start + shift))
        if (shifted_rows >= 0).sum() == min(len(loci), len(other)):
            log.info("%s: all starts differ from those of the loci by one base; treating them as the same loci", source)
            return shifted_rows
    return rows
