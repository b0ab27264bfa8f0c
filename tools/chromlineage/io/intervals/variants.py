"""Reader of variants and their weights: VCF, tables of chromosome and position, and BED files of single bases."""

import re

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from chromlineage.core.arrays import FloatArray
from chromlineage.core.loci import Intervals, Peaks, Variants
from chromlineage.core.log import log
from chromlineage.io.parsing.column_aliases import find_column_by_role, is_valid_field
from chromlineage.io.parsing.fields import ColumnType, decode_text_column
from chromlineage.io.parsing.file_types import log_format
from chromlineage.io.parsing.header import find_coordinate_columns
from chromlineage.io.parsing.layout import Format, Layout
from chromlineage.io.parsing.lines import add_row_names_column
from chromlineage.io.parsing.table import ANY_COLUMN_COUNT, InputTable

# Patterns for normalized column names, in order of preference.
_CHROM_ALIASES = ("chrom", r"chr(id|b3\d|hg\d\d)")
_POSITION_ALIASES = (
    r"pos(ition)?",
    r"bp|basepair(location)?|(chr|chrom|snp|variant|bp)pos(ition)?",
    r"(pos(ition)?|bp)(b3\d|hg\d\d|grch\d\d)",
)
_ID_ALIASES = ("rsids?", r"(snp|variant|marker)s?(id|name)?", "id")
_WEIGHT_ALIASES = ("weight", r"(susie|finemap)?pip|pp|posterior(prob(ability)?)?|postprob", r"(snp)?prob(ability)?")
_INFO_WEIGHT_PATTERN = r"(?i)(?:^|;)(?:weight|pip|pp|posterior)=(?P<weight>[^;,]*)"
_RSID_PATTERN = r"rs\d+"
# Scores in [0, 1] are read as posterior probabilities if their maximum is at least this.
# The p-values in a list of significant associations are far smaller.
_MIN_TOP_POSTERIOR = 0.1


def read_variant_table(table: InputTable) -> Variants | None:
    """Read a VCF, or a table with one 1-based position per variant. Return None for any other table."""
    if (layout := _detect_header_layout(table) or _detect_headerless_layout(table)) is None:
        return None
    log_format(table.source, f"{layout.format.name} (1-based)")
    return _build_variants(layout, layout.read_intervals({})[0], _read_weights(layout))


def convert_to_variants(layout: Layout, regions: Peaks) -> Variants | None:
    """Convert regions of median length 1 to variants. Return None for others, or if the scores indicate summits."""
    if np.median(regions.end - regions.start) > 1:
        return None
    weights, id_column = _read_weights(layout), layout.find_column(*_ID_ALIASES)
    has_rsids = id_column is not None and layout.is_true_for_majority(
        lambda row: re.fullmatch(_RSID_PATTERN, row[id_column])
    )
    return (
        _build_variants(layout, regions, weights)
        if weights is not None or has_rsids or regions.score.max() <= 1
        else None
    )


def _detect_header_layout(table: InputTable) -> Layout | None:
    for line in table.head:
        if find_coordinate_columns(line.keys):
            break
        rows = [row for row in table.head if row.number > line.number and not row.is_comment]
        if rows and None not in (
            find_column_by_role(line.keys, *_CHROM_ALIASES),
            find_column_by_role(line.keys, *_POSITION_ALIASES),
        ):
            header = add_row_names_column(line, rows)
            chrom, position = (
                find_column_by_role(header.keys, *aliases) or 0 for aliases in (_CHROM_ALIASES, _POSITION_ALIASES)
            )
            format_name = "VCF" if {"ref", "alt", "info"} <= set(header.keys) else "table of variants"
            coordinate_columns = (chrom, position, position)
            return Layout(
                table, Format(format_name), header, rows, header.keys, coordinate_columns, len(header.fields), 1, ()
            )
    return None


def _detect_headerless_layout(table: InputTable) -> Layout | None:
    """Detect the columns chromosome and position, then optionally an id, a weight or both, but no end."""
    rows = [row for row in table.head if not row.is_comment]
    if not rows or not all(row[1].isdecimal() and is_valid_field(row[0], "chrom") for row in rows):
        return None
    keys = ["chrom", "position"]
    for column in range(2, max(len(row.fields) for row in rows)):
        fields = [row[column] for row in rows]
        if any(field == "" for field in fields):
            return None
        if all(is_valid_field(field, "word") for field in fields):
            keys.append("id")
        elif any(is_valid_field(field, "decimal") for field in fields) and all(
            _is_probability(field) for field in fields
        ):
            keys.append("score")
        else:
            return None
    return Layout(table, Format("table of variants"), None, rows, tuple(keys), (0, 1, 1), ANY_COLUMN_COUNT, 1, ())


def _is_probability(field: str) -> bool:
    return bool(0 <= pd.to_numeric(field.replace(",", "."), errors="coerce") <= 1)


def _read_weights(layout: Layout) -> FloatArray | None:
    """Read a weight column or INFO field, or else scores that resemble posterior probabilities."""
    if (column := layout.find_column(*_WEIGHT_ALIASES)) is not None:
        rows = layout.table.read_columns(
            {column: ColumnType.FLOAT64}, header_line=layout.header_line, column_count=layout.column_count
        )
        weights: FloatArray = rows[column].to_numpy()
    elif layout.format.name == "VCF":
        column = layout.keys.index("info")
        rows = layout.table.read_columns(
            {column: ColumnType.TEXT}, header_line=layout.header_line, column_count=layout.column_count
        )
        (weight_fields,) = pc.extract_regex(rows[column], _INFO_WEIGHT_PATTERN).flatten()
        weight_strings = weight_fields.to_pandas().replace(".", None)
        weights = pd.to_numeric(weight_strings, errors="coerce").to_numpy(float)
        rows.reject_rows(weight_strings.notna().to_numpy() & np.isnan(weights), "the weight in INFO is not a number")
    elif (column := layout.find_column("score")) is not None and layout.has_valid_fields(column, "score"):
        scores: FloatArray = np.nan_to_num(layout.read_column(column, ColumnType.FLOAT64).to_numpy())
        return scores if scores.min() >= 0 and _MIN_TOP_POSTERIOR <= scores.max() <= 1 else None
    else:
        return None
    rows.reject_rows((weights < 0) | np.isinf(weights), "the weight is negative or infinite")
    return None if np.isnan(weights).all() else np.nan_to_num(weights)


def _build_variants(layout: Layout, intervals: Intervals, weights: FloatArray | None) -> Variants:
    """Build single-base variants. An insertion or deletion is located at its first base."""
    id_column = layout.find_column(*_ID_ALIASES)
    ids = (
        pd.Index(["."] * len(intervals), dtype="str")
        if id_column is None
        else decode_text_column(layout.read_column(id_column))
    )
    log.info(
        "%s: %s variants, %s weights",
        layout.table.source,
        f"{len(intervals):,}",
        "without" if weights is None else "with",
    )
    score = np.full(len(intervals), np.nan) if weights is None else weights
    return Variants(
        intervals.chromosomes, intervals.chrom, intervals.start, intervals.start + 1, intervals.start, score, ids
    )
