"""Reader of peaks and other regions, with their summits and scores."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chromlineage.core.arrays import FloatArray, IntArray
from chromlineage.core.errors import InputError
from chromlineage.core.limits import MAX_POSITION
from chromlineage.core.loci import NO_SUMMIT, Intervals, Peaks
from chromlineage.core.log import log
from chromlineage.core.provenance import WarningScope
from chromlineage.io.intervals.formats import PEAK_FORMATS
from chromlineage.io.parsing.column_aliases import REGION_PATTERN
from chromlineage.io.parsing.fields import ColumnType, decode_label_column
from chromlineage.io.parsing.file_types import report_wrong_file_type
from chromlineage.io.parsing.format_detection import detect_layout
from chromlineage.io.parsing.layout import Layout
from chromlineage.io.parsing.table import ANY_COLUMN_COUNT, InputTable, Source, TableRows, open_table

PeaksSource = Source | Peaks
_DEFAULT_SCORE_COLUMNS = "qvalue pvalue signal score normalizedtagcount"
# A score is saturated or floored if the peaks tied at one value exceed both this fraction and this count.
_MAX_TIED_FRACTION, _MAX_TIED_COUNT = 0.05, 10
_TIE_BREAK_SCALE = 1e-6  # below the five decimals that MACS writes, so it reorders nothing but ties
# Peaks cover a small part of the genome. Intervals tile it if this fraction of them start where the previous one ends,
# and their total length exceeds that of any cluster of peaks.
_MIN_TILING_FRACTION, _MAX_PEAK_CLUSTER_LENGTH = 0.9, 100_000


@report_wrong_file_type("a file of peaks or regions", "intervals", "groups", "matrix")
def read_peaks(source: PeaksSource) -> Peaks:
    """Read regions with their summits and scores, if present. A zero-length interval is extended to one base.

    A higher score is a stronger peak: -log10 of the q-value, else of the p-value, else the signal or the BED score.
    """
    return source if isinstance(source, Peaks) else parse_peaks(detect_peak_layout(open_table(source)))


def detect_peak_layout(table: InputTable) -> Layout:
    layout = detect_layout(table, PEAK_FORMATS, "peaks or regions with chrom, start and end")
    return layout if layout.header else replace(layout, column_count=ANY_COLUMN_COUNT)


def parse_peaks(layout: Layout) -> Peaks:
    score_columns, summit_column = _find_score_columns(layout), _find_summit_column(layout)
    intervals, rows = _read_columns(
        layout, dict.fromkeys(_select_preloaded_columns(layout, score_columns), ColumnType.FLOAT64), summit_column
    )
    _reject_genome_tiling(layout, intervals)
    end = np.maximum(intervals.end, intervals.start + 1)
    summit = _parse_summits(layout, intervals, rows, summit_column)
    # All samples' peaks are in memory at once, so use int32 if the sum of two positions cannot overflow it.
    position_dtype: type[np.signedinteger[Any]] = np.int32 if end.max() < 1 << 30 else np.int64
    start, end, summit = (positions.astype(position_dtype) for positions in (intervals.start, end, summit))
    return Peaks(
        intervals.chromosomes, intervals.chrom, start, end, summit, _compute_scores(layout, rows, score_columns)
    )


def _read_columns(
    layout: Layout, column_types: Mapping[int, ColumnType], summit_column: int | None
) -> tuple[Intervals, TableRows]:
    if summit_column is None or layout.keys[summit_column] == "maximum":
        return layout.read_intervals(
            {**column_types, **({} if summit_column is None else {summit_column: ColumnType.TEXT})}
        )
    try:
        return layout.read_intervals({**column_types, summit_column: ColumnType.INTEGER})
    except InputError:  # only a floating-point column may have missing values
        return layout.read_intervals({**column_types, summit_column: ColumnType.FLOAT64})


def _find_score_columns(layout: Layout) -> dict[int, str]:
    candidates = [
        (layout.find_column(key), key) for key in (layout.format.value_columns or _DEFAULT_SCORE_COLUMNS).split()
    ]
    return {
        column: key for column, key in candidates if column is not None and layout.has_valid_fields(column, "score")
    }


def _select_preloaded_columns(layout: Layout, score_columns: Mapping[int, str]) -> list[int]:
    """Select the score columns to parse together with the coordinates. The others are parsed on demand."""
    populated_columns = [column for column in score_columns if not layout.has_valid_fields(column, "unfilled")]
    value_counts = Counter(row[column] for column in populated_columns[:1] for row in layout.rows)
    return populated_columns[: 1 + (max(value_counts.values(), default=0) > _MAX_TIED_FRACTION * len(layout.rows))]


def _iter_oriented_scores(layout: Layout, rows: TableRows, score_columns: Mapping[int, str]) -> Iterator[FloatArray]:
    """Yield each populated score column, oriented so that higher is stronger.

    Peak callers fill unused columns with -1 or 0.
    """
    for column, key in score_columns.items():
        values = (rows[column] if column in rows.columns else layout.read_column(column, ColumnType.FLOAT64)).to_numpy()
        if not np.isfinite(values).all():
            values = np.nan_to_num(values, nan=-1, posinf=np.max(values, where=np.isfinite(values), initial=0) + 1)
        if key in ("pvalue", "qvalue") and (max_value := values.max()) <= 1:
            if values.min() < -1 and max_value <= 0:  # a logarithm that was not negated
                values = np.where(values == -1, 0, -values)
            elif max_value > 0 and "log" not in layout.keys[column]:
                values = -np.log10(np.where(values >= 0, np.maximum(values, np.finfo(float).smallest_subnormal), 1))
        if values.max() > 0:
            yield values


def _compute_scores(layout: Layout, rows: TableRows, score_columns: Mapping[int, str]) -> FloatArray:
    """Return the first populated score column.

    If it is saturated or floored, its ties are broken by the next column that varies among the tied peaks.
    """
    oriented_scores = _iter_oriented_scores(layout, rows, score_columns)
    if (primary_scores := next(oriented_scores, None)) is None:
        return np.zeros(len(rows))
    sorted_scores, max_tied_count = (
        np.sort(primary_scores),
        max(int(_MAX_TIED_FRACTION * len(primary_scores)), _MAX_TIED_COUNT),
    )
    if len(
        tied_values := sorted_scores[max_tied_count:][sorted_scores[max_tied_count:] == sorted_scores[:-max_tied_count]]
    ):
        is_tied = primary_scores == tied_values[len(tied_values) // 2]
        for secondary_scores in oriented_scores:
            if np.ptp(secondary_scores[is_tied]):
                return primary_scores + _TIE_BREAK_SCALE * secondary_scores / float(np.abs(secondary_scores).max())
    return primary_scores


def _find_summit_column(layout: Layout) -> int | None:
    """Return the index of the summit column. `peak` names the summit in narrowPeak, but an id in other tables."""
    column = layout.find_column(
        "summit", "maximum", *["offset"] * (layout.find_column("pvalue", "qvalue", "signal") is not None)
    )
    is_summit = column is not None and column > max(layout.coordinates)
    return (
        column
        if is_summit and (layout.format.name == "SEACR" or layout.has_valid_fields(column or 0, "score"))
        else None
    )


def _parse_summits(layout: Layout, intervals: Intervals, rows: TableRows, column: int | None) -> IntArray:
    if column is None:
        is_single_base = (intervals.end - intervals.start <= 1).all()
        return intervals.start if is_single_base else np.full(len(intervals), NO_SUMMIT)
    key = layout.keys[column]
    origins: list[int | IntArray]
    if key == "maximum":
        region_fields = pc.extract_regex(rows[column], REGION_PATTERN)
        rows.reject_rows(
            region_fields.is_null().to_numpy(), "the region of maximum signal is not written as chrom:start-end"
        )
        region_start, region_end = (field.cast(pa.int64()).to_numpy() for field in region_fields.flatten()[1:])
        raw_summits, origins = (region_start + region_end) // 2, [0]
    else:
        raw_summits = rows[column].to_numpy()
        if raw_summits.dtype.kind == "f":
            raw_summits = np.nan_to_num(raw_summits, nan=NO_SUMMIT).clip(-2, MAX_POSITION + 1).astype(np.int64)
        origins = [-layout.base] if key.startswith("abs") else [intervals.start, -layout.base]
    candidates, outside_masks = [], []
    for origin in origins:
        candidates.append(np.where(raw_summits == NO_SUMMIT, NO_SUMMIT, raw_summits + origin))
        outside_masks.append(
            (raw_summits != NO_SUMMIT) & ((candidates[-1] < intervals.start) | (candidates[-1] > intervals.end))
        )
        if not outside_masks[-1].any() and key not in (
            "summit",
            "peaksummit",
        ):  # only these may be offsets or positions
            break
    outside_counts = [np.count_nonzero(is_outside) for is_outside in outside_masks]
    best_index = int(np.argmin(outside_counts))
    if outside_counts == [0, 0] and np.abs(candidates[0] - candidates[1]).max() > layout.base:
        cause = (
            f"column {column + 1} is valid both as summit offsets and as positions; name it summit_offset or abs_summit"
        )
        raise InputError(cause, rows.source, layout.header_line)
    if key in ("offset", "peak") and 2 * outside_counts[best_index] > len(raw_summits) > 1:
        log.warning(
            "%s: column %d is not read as summits, because most of its values lie outside their peaks",
            rows.source,
            column + 1,
            scope=WarningScope.INPUT_FILE,
        )
        return _parse_summits(layout, intervals, rows, None)
    rows.reject_rows(outside_masks[best_index], f"the summit in column {column + 1} lies outside its peak")
    return candidates[best_index]


def _reject_genome_tiling(layout: Layout, intervals: Intervals) -> None:
    """Raise `InputError` for a segmentation, a bedGraph or genomic bins, which would make every locus open."""
    if layout.is_declared or layout.find_column("pvalue") is not None:
        return
    total_length, adjacent_pair_count = (
        (intervals.end - intervals.start).sum(),
        len(intervals) - len(intervals.chromosomes),
    )
    if not adjacent_pair_count or total_length < _MIN_TILING_FRACTION * (intervals.end.max() - intervals.start.min()):
        return
    starts, ends = (np.sort(intervals.to_linear_positions(positions)) for positions in (intervals.start, intervals.end))
    if np.count_nonzero(starts[1:] == ends[:-1]) < _MIN_TILING_FRACTION * adjacent_pair_count:
        return
    is_long = total_length > _MAX_PEAK_CLUSTER_LENGTH
    labels = (
        decode_label_column(layout.read_column(3, ColumnType.CATEGORY))[0] if not is_long and layout.rows[0][3] else []
    )
    if is_long or 1 < len(labels) < len(intervals):
        cause = "covers the genome without gaps, as a segmentation, a bedGraph or bins do, but peaks are needed"
        advice = f"keep only the accessible intervals, or add the first line `#format={layout.format.name}` to use all"
        raise InputError(f"{cause}; {advice}", layout.table.source)
