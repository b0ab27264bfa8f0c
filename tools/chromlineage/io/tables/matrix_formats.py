"""Matrix formats, and the detection of their cell type columns."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.log import log
from chromlineage.core.provenance import WarningScope
from chromlineage.io.intervals.formats import BED6_COLUMNS, NARROW_PEAK_COLUMNS, REJECTED_FORMATS
from chromlineage.io.parsing.column_aliases import is_alias_of, is_valid_field
from chromlineage.io.parsing.fields import decode_text_column
from chromlineage.io.parsing.file_types import make_ambiguous_format_error
from chromlineage.io.parsing.format_detection import (
    BED_FORMAT,
    ID_TABLE_FORMAT,
    ONE_BASED_FORMATS,
    REGION_FORMATS,
    TABLE_FORMAT,
    detect_layout,
)
from chromlineage.io.parsing.layout import Format, Layout
from chromlineage.io.parsing.table import InputTable, open_table

_EXPECTED_MATRIX = "a matrix with the header chrom, start, end and cell types, and a row per locus"
# The annotation columns of BED, DiffBind, DESeq2, edgeR and ArchR.
_ANNOTATION_COLUMNS = (
    "id|names?|(interval|gene|peak|locus|region)(id|name)?|score|signalvalue|thick(start|end)|itemrgb|idx|"
    "conc|fold|called[12]|basemean|log2?(fc|foldchange|cpm)|lfcse|stat|[pq]val(ue)?|padj|fdr"
)


def _has_peak_statistics(layout: Layout) -> bool:
    """Return whether columns 7 to 9 hold peak caller statistics, and all columns after the tenth hold counts."""
    is_count_column = [layout.has_valid_fields(column, "count") for column in range(layout.column_count)]
    return not all(is_count_column[6:9]) and all(is_count_column[10:])


def _has_id_column(layout: Layout) -> bool:
    """Return whether the fourth column holds unique non-numeric ids, row numbers, or only `.`."""
    unique_fields = {row[3] for row in layout.rows}
    if layout.column_count < 5 or len(unique_fields) < len(layout.rows):
        return layout.column_count > 4 and unique_fields == {"."}
    if layout.has_valid_fields(3, "count"):
        return set(ids := decode_text_column(layout.read_column(3))) == set(map(str, range(1, len(ids) + 1)))
    return not layout.has_valid_fields(3, "value")


def _has_multiinter_columns(layout: Layout) -> bool:
    """Return whether the fourth column counts, and the fifth lists, the 1s in the remaining columns."""
    are_counts_consistent = all(
        row[3] == str(row.fields[5:].count("1")) == str(row[4].count(",") + 1) for row in layout.rows
    )
    return are_counts_consistent and any(row[4] not in ("0", "1") for row in layout.rows)


def _has_id_header(layout: Layout) -> bool:
    header_key = layout.header.keys[0] if layout.header else "none"
    return is_alias_of(header_key, "id", "rownames") and not (
        header_key and all(is_valid_field(row[0], "call") for row in layout.rows)
    )


def _has_row_ids(layout: Layout) -> bool:
    return (_has_id_header(layout) or not layout.has_valid_fields(0, "value")) and not layout.has_valid_fields(
        1, "region"
    )


def _is_deeptools(table: InputTable) -> bool:
    return table.leading_comments.startswith("#'chr'")


def _has_strands(layout: Layout) -> bool:
    column = layout.find_column("strand")
    return column is not None and (
        layout.has_valid_fields(column, "sign")
        or (layout.has_valid_fields(column, "direction") and layout.has_any_value(column, "-1"))
    )


_NATIVE_FORMAT = Format(
    "chromlineage matrix", header_pattern=r"^x?chrom start end id\b", predicate=lambda layout: not _has_strands(layout)
)
_HEADERLESS_FORMATS = (
    *REJECTED_FORMATS,
    Format("a narrowPeak file", f"{NARROW_PEAK_COLUMNS} $", predicate=_has_peak_statistics, is_rejected=True),
    Format("narrowPeak with counts", NARROW_PEAK_COLUMNS, predicate=_has_peak_statistics),
    Format(
        "broadPeak with counts", NARROW_PEAK_COLUMNS.removesuffix(" offset"), predicate=lambda _: False
    ),  # only if declared
    Format("BED6 with values", BED6_COLUMNS.replace("strand", "sign")),
    Format("bedtools multiinter", "chrom start end count list", predicate=_has_multiinter_columns),
    Format("BED4 with values", "chrom start end id", predicate=_has_id_column),
)
_FORMATS = (
    Format("a groups file", header_pattern=r"^chrom start end (id )?group\b", is_rejected=True),
    _NATIVE_FORMAT,
    Format("deepTools", predicate=lambda layout: _is_deeptools(layout.table)),
    Format(
        "nf-core consensus",
        header_pattern=r"\bnumsamples .*bool\b|mlbclnbool",
        value_columns=r"(.+?)(?:\.m(?:Lb|Rp)\..*)?\.bool",
    ),
    Format("bedtools multiinter", "chrom start end num list", header_pattern=r"^chrom start end num list\b"),
    Format(
        "HOMER counts",
        header_pattern="tagcountin|bedgraphavg",
        base=1,
        value_columns="(.+?)/? (?:Tag Count in|bedGraph avg) .*",
    ),
    *(replace(table_format, value_columns="") for table_format in ONE_BASED_FORMATS),
    TABLE_FORMAT,
    *(replace(table_format, header_pattern="^$") for table_format in _HEADERLESS_FORMATS),
    replace(
        BED_FORMAT, name="BED3 with values", predicate=lambda layout: layout.column_count > layout.coordinates[-1] + 1
    ),
    *REGION_FORMATS,
    replace(ID_TABLE_FORMAT, predicate=_has_row_ids),
    Format(
        "table without loci",
        "value",
        header_pattern=r"\w",
        predicate=lambda layout: not _has_id_header(layout),
        is_ambiguous=True,
    ),
)


def detect_cell_type_columns(table: InputTable, cell_types: Sequence[str] | None) -> tuple[Layout, dict[int, str]]:
    """Return the layout, and the cell types by column index. `cell_types` names the columns of a headerless file."""
    layout = detect_layout(table, _FORMATS, _EXPECTED_MATRIX)
    if layout.header is not None:
        names = _select_named_columns(layout, layout.header.fields)
    else:
        layout = _resolve_leading_columns(layout, cell_types)
        names = _name_headerless_columns(layout, cell_types)
    if not names:
        raise InputError("has no cell type columns after the coordinates", table.source, layout.header_line or 1)
    return layout, names


def is_nan_zero_coverage(source: object) -> bool:
    """Return whether `source` is a deepTools table, where `nan` means no coverage. Elsewhere NaN means unknown."""
    return isinstance(source, str | Path) and Path(source).is_file() and _is_deeptools(open_table(source))


def _select_named_columns(layout: Layout, column_names: Sequence[str]) -> dict[int, str]:
    if pattern := layout.format.value_columns:
        return {
            index: match[1]
            for index, column_name in enumerate(column_names)
            if (match := re.fullmatch(pattern, column_name))
        }
    format_columns = {*layout.coordinates, *range(len(layout.format.column_roles.removeprefix("value").split()))}
    names = {index: column_name for index, column_name in enumerate(column_names) if index not in format_columns}
    annotation_columns = [index for index in names if _is_annotation_column(layout, index, column_names)]
    if annotation_names := [
        column_names[index]
        for index in annotation_columns
        if index and column_names[index] and index != layout.find_column("id")
    ]:
        log.info(
            "%s: treating %s as annotation columns, not as cell types",
            layout.table.source,
            format_name_list(annotation_names),
        )
    for column, name in names.items():
        if not name and column not in annotation_columns and any(row[column] for row in layout.rows):
            raise InputError(f"column {column + 1} has values but no name", layout.table.source, layout.header_line)
    return {column: name for column, name in names.items() if name and column not in annotation_columns}


def _is_annotation_column(layout: Layout, column: int, column_names: Sequence[str]) -> bool:
    """Strand and length columns are verified by their values. Other annotation names apply to non-native formats."""
    key = layout.keys[column]
    if key == "strand":
        return _has_strands(layout)
    if key in ("length", "width"):
        is_expected = layout.format.base == 1 or layout.format.name == ID_TABLE_FORMAT.name
        return column == layout.find_column("length") and (is_expected or layout.infer_base_from_lengths() is not None)
    if layout.format.name in (_NATIVE_FORMAT.name, "table without loci"):
        is_id = column == layout.find_column("id") and bool(
            layout.coordinates or not layout.has_valid_fields(column, "value")
        )
        return is_id or (column == 0 and not key)
    is_index = column < min(layout.coordinates, default=0) and is_alias_of(key, "rownames", "v?[01]")
    is_mean = "conc" in layout.keys and column_names[column].startswith(
        "Conc_"
    )  # DiffBind's mean of a group of samples
    return is_index or is_mean or column == layout.find_column("id") or bool(re.fullmatch(_ANNOTATION_COLUMNS, key))


def _resolve_leading_columns(layout: Layout, cell_types: Sequence[str] | None) -> Layout:
    """Ids after BED3 and summits after broadPeak can resemble counts. The length of `cell_types` disambiguates."""
    min_leading_count = {"BED3 with values": 3, "BED4 with values": 3, "narrowPeak with counts": 9}.get(
        layout.format.name
    )
    if min_leading_count is None or layout.is_declared:
        return layout
    if cell_types:
        return replace(
            layout,
            keys=tuple(
                NARROW_PEAK_COLUMNS.split()[
                    : min_leading_count + (layout.column_count - min_leading_count > len(cell_types))
                ]
            ),
        )
    if "offset" in layout.keys:
        raise make_ambiguous_format_error((layout.format.name, "broadPeak with counts"), layout.table.source)
    return layout


def _name_headerless_columns(layout: Layout, cell_types: Sequence[str] | None) -> dict[int, str]:
    """Snapshot and bedtools write no header: the locus columns, then the samples in command-line order."""
    columns = range(len(layout.keys), layout.column_count)
    if cell_types is None and columns:
        log.warning(
            "%s has no header, so its cell types are named column_1, column_2, …",
            layout.table.source,
            scope=WarningScope.INPUT_FILE,
        )
    names = cell_types or [f"column_{index + 1}" for index in range(len(columns))]
    if len(names) != len(columns):
        raise InputError(f"has {len(columns)} value columns for {len(names)} cell type names", layout.table.source)
    return dict(zip(columns, names, strict=True))
