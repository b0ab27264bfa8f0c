"""The `binarize` tool."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from chromlineage.analyses.binarize.result import BinarizeResult
from chromlineage.analyses.binarize.spec import SAMPLES_OUTPUT, BinarizeSpec
from chromlineage.analyses.check.sample_qc import warn_if_all_open
from chromlineage.analyses.tool import tool
from chromlineage.core.arrays import BoolArray
from chromlineage.core.errors import InputError, SettingError
from chromlineage.core.loci import Loci
from chromlineage.core.log import log
from chromlineage.core.matrix import Matrix
from chromlineage.core.overlaps import flag_overlapping
from chromlineage.core.replicate_calls import combine_replicates, compute_replicate_agreement, count_required_replicates
from chromlineage.core.samples import Sample, group_by_cell_type
from chromlineage.core.threads import parallel_map
from chromlineage.io.intervals.loci import LociSource, check_chromosomes, read_loci
from chromlineage.io.parsing.table import describe_source
from chromlineage.io.study.peaks import describe_peaks_source, read_sample_peaks, select_samples_with_peaks
from chromlineage.io.study.samples import (
    get_sample_sort_key,
    infer_samples_from_columns,
    list_sample_files,
    read_samples,
    select_reference_samples,
)
from chromlineage.io.tables.matrix import MatrixSource, align_matrix, read_calls, read_signal
from chromlineage.io.tables.matrix_formats import is_nan_zero_coverage


@dataclass(frozen=True)
class _SampleCalls:
    sample: Sample
    calls: BoolArray
    peak_count: int | None = None


@tool(BinarizeSpec)
def binarize(options: BinarizeSpec) -> BinarizeResult:
    """Call each locus open or closed in each cell type. The cell types are sorted by name.

    `samples` may have any form that `master_list` takes.
    """
    if options.table is None:
        if options.loci is None or options.threshold is not None:
            raise SettingError("provide either peaks (--samples) and --loci, or --table; --threshold requires --table")
        samples = select_samples_with_peaks(
            select_reference_samples(read_samples(options.samples, ["peaks"]), options.reference)
        )
        loci = read_loci(options.loci)
        sample_calls = parallel_map(lambda sample: _call_from_peaks(sample, loci), samples, "Calling samples")
    elif options.samples is not None:
        raise SettingError("provide either peaks (--samples) or --table, not both")
    else:
        loci, sample_calls = _call_from_table(options.table, options.loci, options.threshold)

    samples, call_vectors = [column.sample for column in sample_calls], [column.calls for column in sample_calls]
    indices_by_cell_type = group_by_cell_type(samples)
    calls = Matrix(loci, tuple(indices_by_cell_type), combine_replicates(samples, call_vectors, options.min_replicates))
    cell_types = pd.DataFrame(
        {"cell_type": list(indices_by_cell_type), "replicates": list(map(len, indices_by_cell_type.values()))}
    )
    cell_types["required"] = [
        count_required_replicates(count, options.min_replicates) for count in cell_types["replicates"]
    ]
    cell_types["open_loci"] = np.count_nonzero(calls.values, axis=0)
    if not calls.values.any():
        raise InputError("no locus is open in any cell type; check --threshold, or the genome build of --loci")
    for name in cell_types["cell_type"][cell_types["open_loci"] == 0]:
        log.warning("the cell type %r has no open loci", name)
    warn_if_all_open(calls)

    counts = {"loci": len(loci), "cell_types": len(indices_by_cell_type), "samples": len(samples)}
    counts |= {"open_calls": cell_types["open_loci"].sum(), "never_open": int((~calls.values.any(axis=1)).sum())}
    log.info("binarize: {open_calls:,} open calls in {loci:,} loci × {cell_types} cell types".format(**counts))
    sample_table = pd.DataFrame(
        [
            (column.sample.cell_type, column.sample.replicate, column.peak_count, np.count_nonzero(column.calls))
            for column in sample_calls
        ],
        columns=SAMPLES_OUTPUT.column_names,
    )
    return BinarizeResult(
        calls=calls,
        samples=sample_table.astype({"peaks": "Int64"}),
        cell_types=cell_types,
        replicates=compute_replicate_agreement(samples, call_vectors),
        counts=counts,
        inputs=list_sample_files(samples),
    )


def _call_from_peaks(sample: Sample, loci: Loci) -> _SampleCalls:
    peaks = read_sample_peaks(sample)
    check_chromosomes(peaks.chromosomes, loci.chromosomes, describe_peaks_source(sample))
    return _SampleCalls(sample, flag_overlapping(loci, peaks), len(peaks))


def _call_from_table(
    table: MatrixSource, loci: LociSource | None, threshold: float | None
) -> tuple[Loci, list[_SampleCalls]]:
    source = describe_source(table, "table")
    matrix = read_calls(table) if threshold is None else read_signal(table)
    if loci is not None:
        selected_loci = read_loci(loci)
        matrix = align_matrix(
            matrix,
            Matrix(selected_loci, matrix.cell_types, np.empty((len(selected_loci), len(matrix.cell_types)), bool)),
            source,
        )
    values = matrix.values
    if threshold is not None:
        if len(missing_indices := np.argwhere(np.isnan(values))) and not is_nan_zero_coverage(table):
            row, column = missing_indices[0]
            raise InputError(f"{matrix.cell_types[column]!r} has no value at {matrix.loci.format_region(row)}", source)
        values = values >= np.float32(threshold)
    samples = infer_samples_from_columns(matrix.cell_types)
    if replicate_count := sum(bool(sample.replicate) for sample in samples):
        log.info("%s: %d columns are named as replicates, and are combined by cell type", source, replicate_count)
    columns = [_SampleCalls(sample, column) for sample, column in zip(samples, values.T, strict=True)]
    return matrix.loci, sorted(columns, key=lambda column: get_sample_sort_key(column.sample))
