"""Selection of the peaks among the features of a single-cell matrix."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from chromlineage.core.arrays import Array, IntArray
from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.limits import MAX_POSITION
from chromlineage.core.loci import Intervals, Loci
from chromlineage.core.log import log
from chromlineage.core.names import normalize_name, sort_naturally
from chromlineage.core.single_cells import AxisAnnotation
from chromlineage.io.parsing.column_aliases import find_column_by_role

_FEATURE_TYPE_COLUMNS, _PEAK_FEATURE_TYPES = "featuretypes?|modality", ("peaks", "peak", "atac", "accessibility")
# A few gene symbols, such as IGHV1-2-5, match a peak name pattern. So the matches must exceed a fraction of all
# features, and unless all features match, a peak's end must exceed the numbers in such symbols.
_MIN_PEAK_FRACTION, _MAX_GENE_NAME_NUMBER = 0.1, 99
# The conventions of 10x, Signac and ArchR. A matrix uses only one.
_PEAK_NAME_PATTERNS = [
    rf"^(?P<chrom>\S+){a}(?P<start>\d{{1,12}}){b}(?P<end>\d{{1,12}})$" for a, b in (":-", "--", "__", "::")
]


def select_peak_features(features: AxisAnnotation) -> tuple[IntArray, Loci]:
    """Return the indices of the peak features and their loci, from the feature names or else coordinate columns."""
    keys, columns = list(map(normalize_name, features.columns)), list(features.columns.values())
    rows = np.arange(len(features))
    if (column_index := find_column_by_role(keys, _FEATURE_TYPE_COLUMNS)) is not None:
        feature_types = pd.Categorical(columns[column_index]())
        if peak_types := [
            feature_type
            for feature_type in feature_types.categories
            if str(feature_type).casefold() in _PEAK_FEATURE_TYPES
        ]:
            rows = rows[feature_types.isin(peak_types)]
        elif "Gene Expression" in feature_types.categories:
            rows = rows[feature_types != "Gene Expression"]
    names = features.names.take(rows)
    name_fields = min(
        (pc.extract_regex(names, pattern) for pattern in _PEAK_NAME_PATTERNS),
        key=lambda name_fields: name_fields.null_count,
    )
    coordinate_columns = [find_column_by_role(keys, key) for key in ("chrom", "start", "end")]
    if len(rows) - name_fields.null_count > _MIN_PEAK_FRACTION * len(rows):
        is_peak = pc.greater(
            pc.struct_field(name_fields, "end").cast("int64"), _MAX_GENE_NAME_NUMBER * bool(name_fields.null_count)
        )
        rows = rows[is_peak.fill_null(False).to_numpy(zero_copy_only=False)]
        chrom, start, end = name_fields.filter(is_peak).flatten()
        coordinates = [
            array.to_numpy(zero_copy_only=False) for array in (chrom, start.cast("int64"), end.cast("int64"))
        ]
    elif len(rows) and None not in coordinate_columns:
        coordinates = [
            np.asarray(columns[column_index]())[rows] for column_index in coordinate_columns if column_index is not None
        ]
    else:
        raise InputError(
            f"has no peaks: its features, such as {format_name_list(features.names[:3].to_pylist())}, are not named "
            "chrom:start-end and have no columns chrom, start and end; is it a matrix of genes, or transposed?",
            features.source,
        )
    if len(rows) < len(features):
        log.info("%s: %s of %s features are peaks", features.source, f"{len(rows):,}", f"{len(features):,}")
    return rows, _build_loci(*coordinates, ids=pd.Index(features.names.take(rows).to_pandas()), source=features.source)


def _build_loci(*coordinates: Array, ids: pd.Index[str], source: str) -> Loci:
    chromosome_names = pd.Categorical(coordinates[0]).rename_categories(str)
    chromosomes = sort_naturally(chromosome_names.categories)
    chrom = chromosome_names.reorder_categories(list(chromosomes)).codes.astype(np.int32)
    start, end = (pd.to_numeric(pd.Series(positions), errors="coerce").to_numpy(float) for positions in coordinates[1:])
    is_valid = (chrom >= 0) & (start >= 0) & (start < end) & (end <= MAX_POSITION)
    if not is_valid.all():
        raise InputError(f"the peak {ids[int(is_valid.argmin())]!r} has invalid coordinates", source)
    intervals = Intervals(chromosomes, chrom, start.astype(np.int64), end.astype(np.int64))
    loci = Loci.from_intervals(intervals, ids if ids.is_unique and not ids.str.isdecimal().all() else None)
    if (is_duplicate := pd.MultiIndex.from_arrays([chrom, start, end]).duplicated()).any():
        raise InputError(f"lists the peak {loci.format_region(int(is_duplicate.argmax()))} twice", source)
    return loci
