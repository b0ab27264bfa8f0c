"""The `pseudobulk` tool."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from chromlineage.analyses.pseudobulk.result import PseudobulkResult
from chromlineage.analyses.pseudobulk.spec import PseudobulkSpec
from chromlineage.analyses.quantify.coverage import SortedLoci, count_fragments_by_sample
from chromlineage.analyses.tool import tool
from chromlineage.core.arrays import Array, BoolArray, IntArray
from chromlineage.core.errors import InputError, SettingError, format_name_list
from chromlineage.core.limits import MAX_CELL_TYPES
from chromlineage.core.loci import Loci
from chromlineage.core.log import log
from chromlineage.core.matrix import Matrix
from chromlineage.core.single_cells import NO_SAMPLE, AxisAnnotation, SparseEntries
from chromlineage.core.tracks import TrackChunk
from chromlineage.io.cells.barcodes import CellFileTracker, match_matrix_cells
from chromlineage.io.cells.fragments import iter_sample_fragments
from chromlineage.io.cells.labels import build_label_table, read_barcode_table
from chromlineage.io.cells.matrix import CellsSource, open_cell_matrix
from chromlineage.io.intervals.loci import LociSource, read_loci, require_coordinates
from chromlineage.io.parsing.text import reject_pipe
from chromlineage.io.tables.matrix import validate_cell_type_names


@dataclass(frozen=True, eq=False)
class _SampleAssignment:
    """`samples` has the labels of each sample, and `sample_indices` the row in it of each of the `cells`."""

    cells: AxisAnnotation
    samples: pd.DataFrame
    sample_indices: IntArray


@tool(PseudobulkSpec)
def pseudobulk(options: PseudobulkSpec) -> PseudobulkResult:
    """Sum single-cell counts into one pseudobulk sample per cell type, or per its replicates, batches and conditions.

    `cells` may be an AnnData, in memory or backed, and `barcodes` a DataFrame. Pass the result on with
    `run(counts=result.matrix, samples=result.samples)`.
    """
    fragment_paths = [
        Path(path)
        for path in ([options.fragments] if isinstance(options.fragments, str | os.PathLike) else options.fragments)
    ]
    if (options.cells is None) == (not fragment_paths):
        raise SettingError("specify either --cells (a single-cell count matrix) or --fragments, but not both")
    if options.pool and (options.replicate or options.batch or options.condition):
        raise SettingError("--pool makes one sample per cell type, so it excludes --replicate, --batch and --condition")
    if options.cells is not None:
        if options.loci is not None or options.insertions:
            raise SettingError("--loci and --insertions apply only to --fragments; --cells is already a count matrix")
        return _aggregate_matrix(options, options.cells)
    if options.loci is None or options.barcodes is None or options.layer:
        raise SettingError("--fragments requires --loci and --barcodes, and cannot be combined with --layer")
    return _aggregate_fragments(
        options,
        fragment_paths,
        options.loci,
        _assign_samples(options, read_barcode_table(options.barcodes, options.by)),
    )


def _aggregate_matrix(options: PseudobulkSpec, source: CellsSource) -> PseudobulkResult:
    barcode_table = None if options.barcodes is None else read_barcode_table(options.barcodes, options.by)
    with open_cell_matrix(source, options.layer) as matrix:
        assignment = _assign_samples(options, matrix.cells if barcode_table is None else barcode_table)
        rows = (
            np.arange(len(matrix.cells)) if barcode_table is None else match_matrix_cells(barcode_table, matrix.cells)
        )
        sample_indices = np.r_[assignment.sample_indices, NO_SAMPLE][rows]
        sums = _sum_counts_by_sample(matrix.entries, sample_indices, len(matrix.loci), len(assignment.samples))
    if unlisted_count := int(np.count_nonzero(rows < 0)):
        log.info(
            "%s: excluding %s cells that are not in the table of barcodes", matrix.cells.source, f"{unlisted_count:,}"
        )
    is_observed = np.isin(np.arange(len(assignment.cells)), rows)
    return _build_result(options, assignment, is_observed, matrix.loci, sums, unlisted_cells=unlisted_count)


def _aggregate_fragments(
    options: PseudobulkSpec, fragment_paths: list[Path], loci_source: LociSource, assignment: _SampleAssignment
) -> PseudobulkResult:
    if len({path.resolve() for path in fragment_paths}) < len(fragment_paths):
        raise SettingError("--fragments lists the same file twice")
    for path in fragment_paths:
        reject_pipe(path)
    loci = read_loci(loci_source)
    require_coordinates(loci, "pseudobulk")
    tracker = CellFileTracker(assignment.cells)
    fragments = iter_sample_fragments(fragment_paths, loci, assignment.cells, assignment.sample_indices, tracker)
    chunks = map(TrackChunk.to_insertion_sites, fragments) if options.insertions else fragments
    sums = count_fragments_by_sample(SortedLoci(loci), chunks, len(assignment.samples))
    return _build_result(options, assignment, tracker.is_observed, loci, sums)


def _assign_samples(options: PseudobulkSpec, cells: AxisAnnotation) -> _SampleAssignment:
    if not options.by:
        available_columns = f"; {cells.source} has {format_name_list(cells.columns, 20)}" if cells.columns else ""
        raise SettingError(f"specify the column of cell type labels with --by{available_columns}")
    split_columns = {"replicate": options.replicate, "batch": options.batch, "condition": options.condition}
    labels = build_label_table(cells, options.by, {} if options.pool else split_columns)
    samples, sample_indices = _assign_cells_to_samples(labels)
    if not 0 < len(samples) <= MAX_CELL_TYPES:
        cause = f"its {' and '.join(labels.columns)} labels define {len(samples):,} samples"
        raise InputError(f"{cause}; expected 1 to {MAX_CELL_TYPES:,}", cells.source)
    validate_cell_type_names(samples["cell_type"].unique().tolist(), cells.source)
    return _SampleAssignment(cells, samples, sample_indices)


def _build_result(
    options: PseudobulkSpec,
    assignment: _SampleAssignment,
    is_observed: BoolArray,
    loci: Loci,
    sums: Array,
    **extra_counts: int,
) -> PseudobulkResult:
    """Build the result. Its sample sheet excludes cell types below `min_cells`, and samples without counts."""
    is_labelled, source = assignment.sample_indices != NO_SAMPLE, assignment.cells.source
    is_unlabelled, is_absent = is_observed & ~is_labelled, ~is_observed & is_labelled
    for is_excluded, reason in ((is_unlabelled, "lack a label"), (is_absent, "have no data")):
        if is_excluded.any():
            example_names = format_name_list(assignment.cells.names.filter(is_excluded)[:3].to_pylist())
            log.warning(
                "%s: excluding %s cells that %s, such as %s", source, f"{is_excluded.sum():,}", reason, example_names
            )
    sample_table = assignment.samples.assign(
        cells=np.bincount(assignment.sample_indices[is_observed & is_labelled], minlength=len(assignment.samples)),
        counts=sums.sum(axis=0, dtype=np.int64),
    )
    sample_table.insert(0, "sample", _build_sample_names(assignment.samples))
    if not sample_table["counts"].any():
        raise InputError("its labelled cells have no counts at the loci", source)
    cell_type_totals = sample_table.groupby("cell_type", sort=False)[["cells", "counts"]].sum()
    small_cell_types = cell_type_totals["cells"][
        (cell_type_totals["cells"] < options.min_cells) | (cell_type_totals["counts"] == 0)
    ]
    small_type_listing = ", ".join(f"{name!r} ({cell_count})" for name, cell_count in small_cell_types.items())
    if len(small_cell_types) == len(cell_type_totals):
        raise InputError(
            f"no cell type has the {options.min_cells} cells that --min-cells requires: {small_type_listing}", source
        )
    if len(small_cell_types):
        log.warning(
            "The sample sheet excludes cell types with fewer than %d cells or no counts: %s",
            options.min_cells,
            small_type_listing,
        )
    sample_table["used"] = ~sample_table["cell_type"].isin(small_cell_types.index) & (sample_table["counts"] > 0)
    sample_sheet = sample_table.loc[sample_table["used"], ["sample", *assignment.samples.columns]].reset_index(
        drop=True
    )
    return PseudobulkResult(
        counts={
            "loci": len(loci),
            "cells": sample_table["cells"].sum(),
            "cell_types": len(cell_type_totals) - len(small_cell_types),
            "samples": len(sample_sheet),
            "unlabelled_cells": is_unlabelled.sum(),
            "absent_cells": is_absent.sum(),
            **extra_counts,
            "small_cell_types": small_cell_types.index.tolist(),
        },
        matrix=Matrix(loci, tuple(sample_table["sample"]), sums),
        samples=sample_sheet,
        cells=sample_table,
    )


def _assign_cells_to_samples(labels: pd.DataFrame) -> tuple[pd.DataFrame, IntArray]:
    """Return a row per observed combination of `labels`, and each cell's row, or `NO_SAMPLE` if it lacks a label."""
    grouped = labels.groupby(list(labels.columns))
    samples = grouped.size().index.to_frame(index=False).astype(object)
    return samples, grouped.ngroup().fillna(NO_SAMPLE).to_numpy(np.int64)


def _build_sample_names(samples: pd.DataFrame) -> list[str]:
    """Join each sample's labels with `_`. Number all names if any collide, as (`B_1`, `2`) and (`B`, `1_2`) do."""
    names = ["_".join(row) for row in samples.to_numpy().tolist()]
    is_unique = len({name.casefold() for name in names}) == len(names)
    return names if is_unique else [f"{name}_{number}" for number, name in enumerate(names, start=1)]


def _sum_counts_by_sample(
    entries: Iterable[SparseEntries], sample_indices: IntArray, locus_count: int, sample_count: int
) -> Array:
    """Return the summed counts, shape (locus_count, sample_count). `sample_indices` gives each cell's sample."""
    sums = np.zeros((sample_count + 1, locus_count), np.uint32)
    row_offsets = np.where(sample_indices == NO_SAMPLE, sample_count, sample_indices) * locus_count
    for cell, locus, count in entries:
        np.add.at(sums.reshape(-1), row_offsets[cell] + locus, count)
    return np.ascontiguousarray(sums[:-1].T)
