"""Readers of groups files, which assign loci to groups."""

from dataclasses import replace

import numpy as np

from chromlineage.core.arrays import IntArray
from chromlineage.core.errors import InputError
from chromlineage.core.grouping import DISPLAY_NAME_COLUMN, NO_GROUP, NO_GROUP_NAME, Grouping
from chromlineage.core.loci import NO_CHROMOSOME, Intervals, Loci
from chromlineage.core.log import log
from chromlineage.core.memberships import Memberships
from chromlineage.core.names import normalize_name, sort_naturally
from chromlineage.io.intervals.loci import (
    has_valid_ids,
    match_rows,
    read_intervals_and_ids,
    read_loci_and_columns,
    reject_duplicate_loci,
)
from chromlineage.io.parsing.fields import MISSING_VALUES, ColumnType, decode_label_column, reject_near_duplicates
from chromlineage.io.parsing.file_types import report_wrong_file_type
from chromlineage.io.parsing.format_detection import (
    BED_FORMAT,
    ID_TABLE_FORMAT,
    ONE_BASED_FORMATS,
    REGION_FORMATS,
    TABLE_FORMAT,
    detect_layout,
)
from chromlineage.io.parsing.header import split_header
from chromlineage.io.parsing.layout import Format, Layout
from chromlineage.io.parsing.table import InputTable, Source, TableRows, describe_source, open_table
from chromlineage.io.provenance import record_input_provenance

GroupsSource = Source | Grouping | Memberships
_MIN_ROWS_TO_EXPECT_DUPLICATES = 50


def _has_group_column(layout: Layout) -> bool:
    return layout.find_column("group") is not None


# Without a header, the fourth column of a BED file may hold ids or groups, and the fifth groups or scores.
_FORMATS = (
    *(
        replace(table_format, predicate=_has_group_column)
        for table_format in (*ONE_BASED_FORMATS, TABLE_FORMAT, BED_FORMAT, *REGION_FORMATS, ID_TABLE_FORMAT)
    ),
    Format(
        "BED with ids and groups", "chrom start end id group $", predicate=lambda layout: layout.is_unique_column(3)
    ),
    Format(
        "BED with groups",
        "chrom start end group $",
        predicate=lambda layout: len(layout.rows) < _MIN_ROWS_TO_EXPECT_DUPLICATES or not layout.is_unique_column(3),
    ),
    Format("regions with groups", "region group $"),
)
_report_wrong_file_type = report_wrong_file_type("a groups file", "groups", "intervals")


@_report_wrong_file_type
@record_input_provenance
def read_groups(source: GroupsSource, loci: Loci | None = None) -> Grouping:
    """Read an assignment of each locus to at most one group.

    Parameters
    ----------
    source
        The path of a groups file, a DataFrame with its columns, or a `Grouping`.
    loci
        The loci to join the groups to. Those that `source` does not list get no group, and a locus of `source` that
        is not among them is an error. By default, the loci of `source`.

    Returns
    -------
    Grouping
        The non-empty groups, sorted by name.
    """
    if isinstance(source, Memberships):
        source = source.to_frame()
    if isinstance(source, Grouping):
        source_loci, names, codes, titles = source.loci, list(source.names), source.codes, source.titles
    else:
        layout, column_types = _detect_group_columns(open_table(source))
        if loci is None:
            source_loci, rows = read_loci_and_columns(layout, column_types)
        else:
            listed_loci, rows = _read_listed_loci(layout, column_types, loci)
            reject_duplicate_loci(
                listed_loci, rows, getattr(listed_loci, "ids", None), "; this tool needs each in one group at most"
            )
            locus_indices = _find_locus_indices(loci, listed_loci, rows.source, rows)
        names, codes, titles = _decode_group_labels(rows, *column_types)
    if loci is None:
        return Grouping(source_loci, *_sort_groups(names, codes), titles=titles)
    if isinstance(source, Grouping):
        locus_indices = _find_locus_indices(loci, source_loci, describe_source(source, "groups"))
    return replace(_join_groups_to_loci(loci, locus_indices, *_sort_groups(names, codes)), titles=titles)


@_report_wrong_file_type
@record_input_provenance
def read_memberships(source: GroupsSource, loci: Loci | None = None) -> Memberships:
    """Read groups that may overlap, such as those of `changes.tsv`.

    If `loci` is None, use the loci that the file lists, in genome order.
    """
    if isinstance(source, Memberships):
        return source if loci is None or loci is source.loci else read_memberships(source.to_frame(), loci)
    if isinstance(source, Grouping):
        grouping = read_groups(source, loci)
        return Memberships(grouping.loci, grouping.members(), grouping.titles)
    table = open_table(source)
    if _is_header_only(table):
        return Memberships(_make_empty_loci() if loci is None else loci, {})
    layout, column_types = _detect_group_columns(table)
    intervals, rows = _read_listed_loci(layout, column_types, loci)
    if loci is None:
        loci = _deduplicate_loci(intervals)
    locus_indices = _find_locus_indices(loci, intervals, rows.source, rows)
    names, codes, titles = _decode_group_labels(rows, *column_types)
    rows_by_group = Grouping(loci.take(locus_indices), *_sort_groups(names, codes)).members()
    return Memberships(
        loci, {name: np.unique(locus_indices[members]) for name, members in rows_by_group.items()}, titles
    )


def _is_header_only(table: InputTable) -> bool:
    """A header without rows is valid: it is the result for the changes between identical cell types."""
    header, rows = split_header(table.head)
    return header is not None and not rows and "group" in header.keys


def _make_empty_loci() -> Loci:
    positions = np.empty(0, np.int64)
    return Loci.from_intervals(Intervals((), np.empty(0, np.int32), positions, positions))


def _detect_group_columns(table: InputTable) -> tuple[Layout, dict[int, ColumnType]]:
    """Return the layout, and the types of the group column and of the optional column of group titles."""
    layout = detect_layout(table, _FORMATS, "the header chrom, start, end, id, group")
    columns = (layout.find_column("group"), layout.find_column(normalize_name(DISPLAY_NAME_COLUMN)))
    if columns[0] is None:
        raise InputError("expected a column named group", layout.table.source, layout.header_line or 1)
    return layout, {column: ColumnType.CATEGORY for column in columns if column is not None}


def _read_listed_loci(
    layout: Layout, column_types: dict[int, ColumnType], loci: Loci | None
) -> tuple[Intervals, TableRows]:
    """Read each row's locus. Its id is read only if `loci` is None, or if either side lacks coordinates."""
    if layout.coordinates and layout.rows[0][0] != NO_CHROMOSOME and loci is not None and loci.has_coordinates:
        return layout.read_intervals(column_types)
    intervals, ids, rows = read_intervals_and_ids(layout, column_types)
    return intervals if ids is None else Loci.from_intervals(intervals, ids), rows


def _deduplicate_loci(intervals: Intervals) -> Loci:
    sorted_intervals = intervals.take(intervals.get_genome_order())
    is_first_occurrence = (np.diff(sorted_intervals.to_linear_positions(sorted_intervals.start), prepend=-1) != 0) | (
        np.diff(sorted_intervals.end, prepend=-1) != 0
    )
    unique_loci = sorted_intervals.take(is_first_occurrence)
    return (
        unique_loci
        if isinstance(unique_loci, Loci) and has_valid_ids(unique_loci.ids)
        else Loci.from_intervals(unique_loci)
    )


def _decode_group_labels(
    rows: TableRows, column: int, title_column: int | None = None
) -> tuple[list[str], IntArray, dict[str, str]]:
    names, codes = decode_label_column(rows[column])
    names = [NO_GROUP_NAME if name in MISSING_VALUES else name for name in names]
    reject_near_duplicates(names, "groups", rows.source)
    return (
        names,
        codes,
        {} if title_column is None else _collect_group_titles(names, codes, *decode_label_column(rows[title_column])),
    )


def _collect_group_titles(
    names: list[str], codes: IntArray, titles: list[str], title_codes: IntArray
) -> dict[str, str]:
    """Return each group's display title. A group whose rows disagree, as after a manual merge, has none."""
    groups, group_titles = np.divmod(np.unique(codes.astype(np.int64) * len(titles) + title_codes), len(titles))
    has_unique_title = np.bincount(groups)[groups] == 1
    pairs = (
        (names[group], titles[title])
        for group, title in zip(groups[has_unique_title], group_titles[has_unique_title], strict=True)
    )
    return {name: title for name, title in pairs if {name, title}.isdisjoint(("", NO_GROUP_NAME))}


def _sort_groups(names: list[str], codes: IntArray) -> tuple[tuple[str, ...], IntArray]:
    has_members = np.bincount(codes + 1, minlength=len(names) + 1)[1:] > 0
    sorted_names = sort_naturally(
        {name for name, is_used in zip(names, has_members, strict=True) if is_used} - {"", NO_GROUP_NAME}
    )
    code_by_name = {name: code for code, name in enumerate(sorted_names)}
    return sorted_names, np.array([*(code_by_name.get(name, NO_GROUP) for name in names), NO_GROUP], dtype=np.int32)[
        codes
    ]


def _find_locus_indices(loci: Loci, intervals: Intervals, source: str, rows: TableRows | None = None) -> IntArray:
    locus_indices = match_rows(loci, intervals, source)
    if len(unmatched_rows := np.flatnonzero(locus_indices < 0)):
        locus = (
            intervals.ids[int(unmatched_rows[0])]
            if isinstance(intervals, Loci)
            else intervals.format_region(unmatched_rows[0])
        )
        cause = f"{locus} is not a locus of the calls ({len(unmatched_rows):,} such rows)"
        raise rows.make_error(int(unmatched_rows[0]), cause) if rows else InputError(cause, source)
    return locus_indices


def _join_groups_to_loci(loci: Loci, locus_indices: IntArray, names: tuple[str, ...], codes: IntArray) -> Grouping:
    if len(locus_indices) < len(loci):
        log.info("%s loci are not in the groups file, so they have no group", f"{len(loci) - len(locus_indices):,}")
    joined_codes = np.full(len(loci), NO_GROUP, dtype=np.int32)
    joined_codes[locus_indices] = codes
    return Grouping(loci, names, joined_codes)
