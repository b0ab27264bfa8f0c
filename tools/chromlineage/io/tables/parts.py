"""The part.tsv format: the raw measurements of one `quantify --raw` job, for the job that merges all parts."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote, unquote

import numpy as np
import pandas as pd

from chromlineage.core.errors import InputError
from chromlineage.core.loci import Loci
from chromlineage.core.matrix import NO_STATE
from chromlineage.core.tracks import COVERAGE_FORMATS, FRAGMENT_FORMATS, STATES_FORMAT, TrackMeasurement
from chromlineage.io.intervals.loci import match_rows
from chromlineage.io.parsing.fields import MISSING_VALUES, ColumnType, decode_label_column
from chromlineage.io.parsing.format_detection import require_layout
from chromlineage.io.parsing.table import open_table

PART_FILE = "part.tsv"


def build_part_table(loci: Loci, measurements: Sequence[TrackMeasurement]) -> pd.DataFrame:
    """Return the coordinates, then a column named `format:cell type:replicate:condition` for each measurement."""
    columns = [
        pd.Series(
            pd.Categorical.from_codes(measurement.values, pd.Index(measurement.labels))
            if measurement.format == STATES_FORMAT
            else measurement.values,
            name=":".join(
                quote(text, safe="")
                for text in (measurement.format, measurement.cell_type, measurement.replicate, measurement.condition)
            ),
        )
        for measurement in measurements
    ]
    return pd.concat([loci.to_frame().drop(columns="id"), *columns], axis=1)


def read_part(path: Path, loci: Loci) -> list[TrackMeasurement]:
    layout = require_layout(open_table(path))
    column_names = layout.header.fields if layout.header else ()
    metadata_by_column = {
        index: [unquote(text) for text in column_names[index].split(":")] for index in range(3, len(column_names))
    }
    formats = (*COVERAGE_FORMATS, *FRAGMENT_FORMATS, STATES_FORMAT)
    if not column_names or any(
        len(fields) not in (3, 4) or fields[0] not in formats for fields in metadata_by_column.values()
    ):
        raise InputError("is not a part from `quantify --raw`", path)
    column_types = {
        index: ColumnType.CATEGORY if fields[0] == STATES_FORMAT else ColumnType.FLOAT32
        for index, fields in metadata_by_column.items()
    }
    intervals, rows = layout.read_intervals(column_types)
    locus_indices = match_rows(loci, intervals, path)
    order = np.argsort(locus_indices, kind="stable")
    if not np.array_equal(locus_indices[order], np.arange(len(loci))):
        raise InputError("was quantified at other loci than those of --loci, or is truncated", path)
    measurements = []
    for index, (track_format, cell_type, replicate, *condition) in metadata_by_column.items():
        labels: list[str] = []
        if track_format == STATES_FORMAT:
            labels, codes = decode_label_column(rows[index])
            values = np.where(np.isin(labels, MISSING_VALUES)[codes], NO_STATE, codes)
        else:
            values = rows[index].to_numpy()
            rows.reject_rows(~np.isfinite(values), "a value is missing")
        measurements.append(
            TrackMeasurement(cell_type, replicate, track_format, values[order], tuple(labels), *condition)
        )
    return measurements
