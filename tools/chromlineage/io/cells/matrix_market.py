"""Reader of 10x's matrix directory: a Matrix Market file, its barcodes and its features."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.limits import MAX_LINE_LENGTH
from chromlineage.core.single_cells import AxisAnnotation, SparseEntries
from chromlineage.io.cells.stored_matrix import StoredMatrix
from chromlineage.io.parsing.file_types import log_format
from chromlineage.io.parsing.text import BLOCK_SIZE, open_bytes, open_text

_MATRIX_FILE_NAME = "matrix.mtx"


def read_matrix_market(path: Path) -> StoredMatrix:
    """Read the directory or matrix file at `path`. The three file names may have a common prefix, as on GEO."""
    matrix_path = _find_matrix_file(path) if path.is_dir() else path
    prefix, source = matrix_path.name.rpartition(_MATRIX_FILE_NAME)[0], str(path)

    def read_sidecar_file(*names: str) -> pd.DataFrame:
        for file in (matrix_path.with_name(prefix + name + extension) for name in names for extension in ("", ".gz")):
            if file.is_file():
                with open_text(file) as stream:
                    return pd.DataFrame(
                        [line.rstrip("\n").split("\t") for line in stream if line.strip() and line[0] != "#"]
                    )
        raise InputError(f"requires {' or '.join(prefix + name for name in names)} in the matrix's directory", source)

    barcodes, features = read_sidecar_file("barcodes.tsv"), read_sidecar_file("peaks.bed", "features.tsv")
    if features.shape[1] >= 3 and features[1].str.isdecimal().all():
        features = (features[0] + ":" + features[1] + "-" + features[2]).to_frame(0)
    feature_columns = {"feature_type": features[2].to_numpy} if features.shape[1] >= 3 else {}
    log_format(source, "10x matrix directory")
    return StoredMatrix(
        AxisAnnotation(source, pa.array(barcodes[0].tolist(), pa.large_string()), {}),
        AxisAnnotation(source, pa.array(features[0].tolist(), pa.large_string()), feature_columns),
        (len(barcodes), len(features)),
        _iter_entries(matrix_path, len(barcodes), len(features)),
    )


def _find_matrix_file(directory: Path) -> Path:
    path_by_name = {
        file.name.removesuffix(".gz"): file
        for extension in (".gz", "")
        for file in directory.glob(f"*{_MATRIX_FILE_NAME}{extension}")
    }
    if len(path_by_name) != 1:
        cause = (
            f"contains {format_name_list(sorted(path_by_name))}; specify one"
            if path_by_name
            else f"is a directory without a {_MATRIX_FILE_NAME}"
        )
        raise InputError(cause, directory)
    return path_by_name.popitem()[1]


def _iter_entries(path: Path, cell_count: int, feature_count: int) -> Iterator[SparseEntries]:
    with open_bytes(path) as stream:
        banner = line = stream.readline(MAX_LINE_LENGTH).lower()
        if b"coordinate" not in banner or b"general" not in banner:
            raise InputError("is not a Matrix Market file of the type 'coordinate general'", path)
        while line.startswith(b"%"):
            line = stream.readline(MAX_LINE_LENGTH)
        row_count, column_count, remaining_count = map(int, line.split())
        if (row_count, column_count) not in ((feature_count, cell_count), (cell_count, feature_count)):
            cause = (
                f"has the shape {row_count:,} × {column_count:,}, "
                f"but {feature_count:,} features and {cell_count:,} barcodes are listed"
            )
            raise InputError(cause, path)
        axis_names = ["feature", "cell"] if row_count == feature_count else ["cell", "feature"]
        column_types = dict.fromkeys(axis_names, pa.int64()) | ({} if b"pattern" in banner else {"value": pa.float64()})
        while block := stream.read(BLOCK_SIZE) + stream.readline(MAX_LINE_LENGTH):
            table = pyarrow.csv.read_csv(
                pa.py_buffer(block),
                pyarrow.csv.ReadOptions(column_names=list(column_types), use_threads=False),
                pyarrow.csv.ParseOptions(delimiter="\t" if b"\t" in block else " "),
                pyarrow.csv.ConvertOptions(column_types=column_types, null_values=[]),
            )
            remaining_count -= len(table)
            values = table["value"].to_numpy() if "value" in column_types else np.ones(len(table), np.uint8)
            yield SparseEntries(table["cell"].to_numpy() - 1, table["feature"].to_numpy() - 1, values)
    if remaining_count:
        raise InputError("its number of entries differs from that in its header; copy or download it again", path)
