"""The `levels` tool."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from chromlineage.analyses.levels.cell_types import comparable_calls
from chromlineage.analyses.levels.changes import fit_levels
from chromlineage.analyses.levels.result import LevelsResult
from chromlineage.analyses.levels.scaling import descending_ranks, peak_standing, rank_levels, table_levels
from chromlineage.analyses.levels.spec import SAMPLES, LevelsSpec
from chromlineage.analyses.tool import tool
from chromlineage.core.arrays import FloatArray
from chromlineage.core.column_stack import stack_columns
from chromlineage.core.errors import InputError, SettingError, format_name_list
from chromlineage.core.levels import Levels
from chromlineage.core.loci import Loci
from chromlineage.core.log import log
from chromlineage.core.samples import Sample
from chromlineage.core.threads import parallel_map
from chromlineage.io.intervals.loci import check_chromosomes, read_loci
from chromlineage.io.study.peaks import describe_peaks_source, read_sample_peaks, select_samples_with_peaks
from chromlineage.io.study.sample_tables import SampleTable, read_counts, read_sample_table
from chromlineage.io.study.samples import list_sample_files, read_samples, resolve_reference_condition


@tool(LevelsSpec)
def levels(options: LevelsSpec) -> LevelsResult:
    """Normalize all samples to log2 accessibility, and make depth-normalized calls.

    Pass the result's `levels` to `branches`.
    """
    has_table = options.counts is not None or options.signal is not None
    if not has_table and (options.samples is None or options.loci is None):
        raise SettingError("give --counts, --signal, or --samples with peaks together with --loci")
    samples = [] if options.samples is None else read_samples(options.samples, () if has_table else ["peaks"])
    loci = None if options.loci is None else read_loci(options.loci)
    normalized: Levels | None
    if options.counts is not None:
        normalized = _normalize_table(read_counts(options.counts, samples, options.cell_types), loci)
    elif options.signal is not None:
        normalized = _normalize_table(read_sample_table(options.signal, "signal", samples, options.cell_types), loci)
    else:
        assert loci is not None
        normalized = _normalize_peak_scores(select_samples_with_peaks(samples), loci)
    inputs: list[Path] = list_sample_files(samples)
    if normalized is None:
        if len({sample.condition for sample in samples}) > 1:
            log.warning("Conditions cannot be compared from binary calls; give counts, tracks or peaks with scores")
        return LevelsResult(counts={"evidence": "calls"}, inputs=inputs)

    column_samples = tuple(sample.strip_files() for sample in normalized.samples)
    normalized = replace(
        normalized,
        samples=column_samples,
        reference=resolve_reference_condition({sample.condition for sample in column_samples}, options.reference),
    )
    model = fit_levels(normalized)
    calls = comparable_calls(model)
    counts: dict[str, Any] = {
        "loci": len(normalized.loci),
        "samples": len(column_samples),
        "cell_types": len(calls.cell_types),
    }
    counts |= {"evidence": normalized.evidence, "has_replicates": model.has_replicates}
    counts["conditions"] = len({sample.condition for sample in column_samples})
    counts |= {
        "batches": model.design.batches if model.design.adjusts else 0,
        "open_calls": np.count_nonzero(calls.values),
    }
    log.info("levels: normalized {samples} samples of {cell_types} cell types, from {evidence}".format(**counts))
    return LevelsResult(
        levels=normalized, calls=calls, samples=_tabulate_samples(normalized), counts=counts, inputs=inputs
    )


def _normalize_table(table: SampleTable, loci: Loci | None) -> Levels:
    table = table.select_loci(loci) if loci else table
    matrix = table.matrix
    maxima, minima = (ufunc.reduce(matrix.values, axis=0) for ufunc in (np.fmax, np.fmin))
    if (minima < 0).any():
        log.info("%s has negative values, so only their ranks within each sample are used", table.source)
        ranks = stack_columns([descending_ranks(np.nan_to_num(column, nan=-np.inf)) for column in matrix.values.T])
        return rank_levels(matrix.loci, table.samples, ranks, np.full(len(table.samples), len(ranks)))
    if empty_samples := [name for name, maximum in zip(matrix.cell_types, maxima, strict=True) if not maximum > 0]:
        raise InputError(
            f"has no positive value for {format_name_list(empty_samples)}; exclude that sample", table.source
        )
    return table_levels(matrix.loci, table.samples, matrix.values, "tracks" if table.find_non_count() else "counts")


def _normalize_peak_scores(samples: Sequence[Sample], loci: Loci) -> Levels | None:
    def rank_peaks(sample: Sample) -> tuple[FloatArray | None, int]:
        peaks = read_sample_peaks(sample)
        check_chromosomes(peaks.chromosomes, loci.chromosomes, describe_peaks_source(sample), quiet=True)
        return peak_standing(loci, peaks) if np.ptp(peaks.score) else None, len(peaks)

    ranks, peak_counts = zip(*parallel_map(rank_peaks, samples), strict=True)
    if unscored_samples := [
        sample.name for sample, sample_ranks in zip(samples, ranks, strict=True) if sample_ranks is None
    ]:
        log_message = log.info if len(unscored_samples) == len(samples) else log.warning
        log_message(
            "The peaks of %s have no scores, so cell types are compared by binary calls only",
            format_name_list(unscored_samples, 3),
        )
        return None
    return rank_levels(loci, samples, stack_columns(ranks), np.array(peak_counts))


def _tabulate_samples(normalized: Levels) -> pd.DataFrame:
    rows = [
        (
            sample.column,
            sample.cell_type,
            sample.replicate,
            sample.batch,
            sample.condition,
            size_factor,
            detection_limit,
        )
        for sample, size_factor, detection_limit in zip(
            normalized.samples, normalized.depths, normalized.detection_limits, strict=True
        )
    ]
    return pd.DataFrame(rows, columns=SAMPLES.column_names)
