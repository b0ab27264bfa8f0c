"""Matching of the barcodes in a file to the rows of a cell metadata table.

A barcode is unique only within its library, so programs that merge libraries add a library tag to it. A file's tag is
inferred from the cells whose barcodes it contains.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from chromlineage.core.arrays import BoolArray, IntArray
from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.log import log
from chromlineage.core.names import normalize_name
from chromlineage.core.single_cells import AxisAnnotation
from chromlineage.io.cells.labels import read_labels

# Patterns that split a cell name into tag and barcode, each with the suffix that the barcode has in the file.
_CELL_NAME_PATTERNS = (
    (r"(?P<tag>.*)#(?P<barcode>.+)", ""),  # ArchR
    (r"(?P<tag>.*)[_:](?P<barcode>.+)", ""),  # Signac's add.cell.ids
    (r"(?P<tag>.*?)[_:](?P<barcode>.+)", ""),  # the same, where barcodes have underscores
    (r"(?P<barcode>.+)[_-](?P<tag>.+)", ""),  # Seurat's merge and anndata's concat
    (r"(?P<barcode>.+)-(?P<tag>\d+)", "-1"),  # cellranger aggr, against the files of single libraries
    (r"(?:(?P<tag>.*)[#_:])?(?P<barcode>.+)", "-1"),  # with 10x's suffix removed
)
_LIBRARY_COLUMNS = ("sample", "sampleid", "library", "origident", "batch", "replicate")
# About 1% of the cell barcodes of two 10x libraries collide, so 10% as many hits is more than expected at random.
_MIN_HIT_FRACTION = 0.1
_LIBRARY_ADVICE = "name each cell's library, as in LIBRARY#BARCODE or in a column `sample`"


@dataclass(frozen=True, eq=False)
class BarcodeIndex:
    """The barcodes that one file may contain, and the row of each in the cell table."""

    barcodes: pa.Array
    rows: IntArray

    def find_rows(self, barcodes: pa.Array | pa.ChunkedArray) -> IntArray:
        """Return each barcode's row in the cell table, or -1 if it is not listed."""
        indices = pc.index_in(barcodes, value_set=self.barcodes).fill_null(-1).to_numpy()
        return np.r_[self.rows, -1][indices]


@dataclass(frozen=True, eq=False)
class _CellNameParse:
    """One way to split the cell names into tags and barcodes.

    `hit_counts` gives, for each file and cell, the occurrences of the cell's barcode at the head of the file.
    """

    tags: pd.Categorical[Any]
    barcodes: pa.Array
    hit_counts: dict[str, IntArray]
    total_hit_count: int


class CellFileTracker:
    """Records the file in which each cell of the table was observed."""

    def __init__(self, cells: AxisAnnotation) -> None:
        self._cells = cells
        self._files: list[str] = []
        self._file_indices = np.full(len(cells), -1)

    @property
    def is_observed(self) -> BoolArray:
        return self._file_indices >= 0

    def register_file(
        self, file: str, barcode_index: BarcodeIndex, hit_counts: IntArray, total_count: int, example_barcodes: pa.Array
    ) -> None:
        """Record the cells of `file`. Raise `InputError` if too few match, or if one is also in another file.

        `hit_counts` gives the occurrences of each cell's barcode, and `total_count` those of all barcodes in the file.
        """
        matched_cell_count = np.count_nonzero(hit_counts)
        if not matched_cell_count or (
            2 * matched_cell_count < len(barcode_index.rows) and hit_counts.sum() < _MIN_HIT_FRACTION * total_count
        ):
            raise InputError(
                f"its barcodes, such as {format_name_list(example_barcodes[:2].to_pylist())}, "
                f"match {matched_cell_count or 'none'} of the {len(self._cells):,} in {self._cells.source}, "
                f"such as {format_name_list(self._cells.names[:2].to_pylist())}; are they from the same library?",
                file,
            )
        if len(duplicate_rows := np.flatnonzero(self.is_observed & (hit_counts > 0))):
            raise InputError(
                f"the cell {self._cells.names[duplicate_rows[0]].as_py()!r} is both in "
                f"{self._files[self._file_indices[duplicate_rows[0]]]} and in {file}; "
                f"{_LIBRARY_ADVICE}, and give one file for each library",
                self._cells.source,
            )
        self._file_indices[hit_counts > 0] = len(self._files)
        self._files.append(file)


def match_barcodes(cells: AxisAnnotation, head_barcodes: Mapping[str, pa.Array]) -> dict[str, BarcodeIndex]:
    """Return each file's barcode index. `head_barcodes` has the first barcodes of each file, duplicates included."""
    best_parse = None
    for name_parse in _iter_name_parses(cells, head_barcodes):
        best_parse = (
            name_parse if best_parse is None or name_parse.total_hit_count > best_parse.total_hit_count else best_parse
        )
        if best_parse.total_hit_count == sum(map(len, head_barcodes.values())):
            break
    if best_parse is None:
        cell_names = pd.Index(cells.names.to_pandas())
        duplicate_name = cell_names[cell_names.duplicated()][0]
        raise InputError(f"lists the barcode {duplicate_name!r} twice; {_LIBRARY_ADVICE}", cells.source)
    rows_by_file = {
        file: np.flatnonzero(best_parse.tags.codes == _infer_library_tag(file, best_parse, cells.source))
        for file in head_barcodes
    }
    return {
        file: BarcodeIndex(best_parse.barcodes.take(file_rows), file_rows) for file, file_rows in rows_by_file.items()
    }


def match_matrix_cells(table: AxisAnnotation, cells: AxisAnnotation) -> IntArray:
    """Return the row in `table` of each of a matrix's `cells`, or -1."""
    barcode_index = match_barcodes(table, {cells.source: cells.names})[cells.source]
    rows = barcode_index.find_rows(cells.names)
    hit_counts = np.bincount(rows[rows >= 0], minlength=len(table))
    if (hit_counts > 1).any():
        name = table.names[hit_counts.argmax()].as_py()
        cause = f"has several cells named {name!r}; matching them to a table of barcodes requires unique names"
        raise InputError(cause, cells.source)
    CellFileTracker(table).register_file(cells.source, barcode_index, hit_counts, len(rows), cells.names)
    return rows


def _iter_name_parses(cells: AxisAnnotation, head_barcodes: Mapping[str, pa.Array]) -> Iterator[_CellNameParse]:
    """Yield the parses under which every (tag, barcode) pair is unique.

    The order of preference is: untagged names if they are unique and no barcode is in several files, or else tags
    from a library column; then tags from each of `_CELL_NAME_PATTERNS`; then untagged names.
    """

    def evaluate_parse(tags: pd.Categorical[Any], barcodes: pa.Array) -> Iterator[_CellNameParse]:
        encoded = barcodes.dictionary_encode()
        codes = encoded.indices.to_numpy()
        if pd.Index(codes * np.int64(len(tags.categories)) + tags.codes).is_unique:
            indices_by_file = {
                file: pc.index_in(file_values, value_set=encoded.dictionary).drop_null()
                for file, file_values in head_barcodes.items()
            }
            hit_counts = {
                file: np.bincount(file_values.to_numpy(), minlength=len(codes))[codes]
                for file, file_values in indices_by_file.items()
            }
            yield _CellNameParse(tags, barcodes, hit_counts, sum(map(len, indices_by_file.values())))

    untagged = list(evaluate_parse(pd.Categorical.from_codes(np.zeros(len(cells), int), pd.Index([""])), cells.names))
    is_unambiguous = untagged and np.count_nonzero(list(untagged[0].hit_counts.values()), axis=0).max() <= 1
    yield from untagged if is_unambiguous else ()
    column_by_key = {normalize_name(name): name for name in cells.columns}
    for name in [] if is_unambiguous else [column_by_key[key] for key in _LIBRARY_COLUMNS if key in column_by_key]:
        yield from evaluate_parse(
            pd.Categorical(pd.Series(read_labels(cells, name), dtype=object).fillna("")), cells.names
        )
    for pattern, barcode_suffix in _CELL_NAME_PATTERNS:
        name_fields = pc.extract_regex(cells.names, f"^{pattern}$")
        if name_fields.null_count == len(name_fields):
            continue
        tags, barcodes = pc.struct_field(name_fields, "tag"), pc.struct_field(name_fields, "barcode")
        barcodes = pc.replace_substring_regex(pc.coalesce(barcodes, cells.names), "^.*$", rf"\0{barcode_suffix}")
        yield from evaluate_parse(pd.Categorical(tags.fill_null("").to_pandas()), barcodes)
    yield from untagged


def _infer_library_tag(file: str, name_parse: _CellNameParse, source: str) -> int:
    """Return the code of the tag whose cells have by far the most hits.

    Several such tags are resolved by the file name, or else by the names of its parent directories.
    """
    tag_codes, tag_names = name_parse.tags.codes, name_parse.tags.categories
    hits_per_cell = np.bincount(tag_codes, name_parse.hit_counts[file]) / np.bincount(tag_codes)
    candidate_tags = np.flatnonzero(hits_per_cell >= _MIN_HIT_FRACTION * hits_per_cell.max()).tolist()
    for path_component in Path(file).absolute().parts[::-1] if len(candidate_tags) > 1 else ():
        if tags_in_path := [
            tag
            for tag in candidate_tags
            if tag_names[tag] and _normalize_tokens(tag_names[tag]) in _normalize_tokens(path_component)
        ]:
            longest_name = _normalize_tokens(max(tag_names[tags_in_path], key=len))
            candidate_tags = [
                tag
                for tag in tags_in_path
                if _normalize_tokens(tag_names[tag]) == longest_name
                or _normalize_tokens(tag_names[tag]) not in longest_name
            ]
            break
    if len(candidate_tags) > 1 and hits_per_cell.any():
        cause = f"contains barcodes of the libraries {format_name_list(tag_names[candidate_tags])} in {source}"
        raise InputError(f"{cause}; name the file after its library", file)
    if len(tag_names) > 1 and hits_per_cell.any():
        log.info("%s: assigned to the library %r", file, tag_names[candidate_tags[0]])
    return int(candidate_tags[0])


def _normalize_tokens(name: str) -> str:
    return " " + " ".join(re.findall(r"[^\W_]+", name.casefold())) + " "
