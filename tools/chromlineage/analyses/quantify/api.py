"""The `quantify` tool."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from chromlineage.analyses.quantify.coverage import (
    SortedLoci,
    assign_dominant_states,
    compute_mean_coverage,
    count_fragments,
)
from chromlineage.analyses.quantify.replicates import (
    compute_consensus_states,
    compute_replicate_mean,
    compute_scale_factors,
    compute_total_signal,
)
from chromlineage.analyses.quantify.result import QuantifyResult
from chromlineage.analyses.quantify.spec import SAMPLES_OUTPUT, QuantifySpec
from chromlineage.analyses.tool import tool
from chromlineage.core.arrays import Array
from chromlineage.core.errors import InputError, SettingError, format_name_list
from chromlineage.core.loci import Loci
from chromlineage.core.log import log
from chromlineage.core.matrix import NO_STATE, Matrix
from chromlineage.core.names import get_natural_sort_key, sort_naturally
from chromlineage.core.provenance import WarningScope
from chromlineage.core.samples import Sample, format_replicate_column
from chromlineage.core.spec.read_counting import QuantifyParameters
from chromlineage.core.threads import parallel_map
from chromlineage.core.tracks import FRAGMENT_FORMATS, STATES_FORMAT, TrackMeasurement
from chromlineage.io.intervals.loci import read_loci, require_coordinates
from chromlineage.io.parsing.table import describe_source
from chromlineage.io.parsing.text import PathLike
from chromlineage.io.study.samples import list_sample_files, read_samples, resolve_reference_condition
from chromlineage.io.tables.parts import PART_FILE, build_part_table, read_part
from chromlineage.io.tracks.formats import detect_signal_format, open_signal, open_states, reject_shared_fragments
from chromlineage.io.writing.output import SUMMARY_FILE, read_summary

MeasurementsByCellType = dict[str, list[TrackMeasurement]]


@tool(QuantifySpec)
def quantify(options: QuantifySpec) -> QuantifyResult:
    """Measure the signal and the chromatin state of each locus in each cell type.

    `samples` is a sheet whose `signal` column names bigWig, bedGraph, BAM, CRAM or fragments files, and whose
    `states` column names BED, bedGraph or bigBed files. Signal is the mean over the locus, or the count of
    fragments that overlap it. Replicates are scaled to their mean total signal and averaged; cell types are not
    normalized to each other. `min_mapq` and `keep_duplicates` apply to BAM and CRAM.

    To distribute the work over jobs, save a `raw` result for each subset of the samples, then pass their directories
    as `parts` instead of `samples`.
    """
    if options.loci is None:
        raise SettingError("--loci is required")
    if (options.samples is None) == (not options.parts):
        raise SettingError("specify either --samples or --parts, but not both")
    loci = read_loci(options.loci)
    require_coordinates(loci, "quantify")
    if options.parts:
        input_paths = _resolve_part_files(options.parts)
        _log_part_warnings(input_paths)
        measurements = [
            measurement
            for part in parallel_map(lambda path: read_part(path, loci), input_paths)
            for measurement in part
        ]
    else:
        samples = read_samples(options.samples, ("signal", "states"))
        input_paths = list_sample_files(samples)
        measurements = _measure_samples(samples, loci, options)
    counts = {
        "loci": len(loci),
        "signal_tracks": sum(measurement.format != STATES_FORMAT for measurement in measurements),
        "state_tracks": sum(measurement.format == STATES_FORMAT for measurement in measurements),
    }
    if options.raw:
        return QuantifyResult(counts=counts, inputs=input_paths, part=build_part_table(loci, measurements))
    if not measurements:
        raise InputError(
            "no sample has a signal or states file",
            None if options.parts else describe_source(options.samples, "samples"),
        )
    reference = resolve_reference_condition({measurement.condition for measurement in measurements}, options.reference)
    reference_measurements = [measurement for measurement in measurements if measurement.condition == reference]
    signals = _group_by_cell_type(
        [measurement for measurement in reference_measurements if measurement.format != STATES_FORMAT]
    )
    states = _group_by_cell_type(
        [measurement for measurement in reference_measurements if measurement.format == STATES_FORMAT]
    )
    all_signals = _group_by_cell_type(
        [measurement for measurement in measurements if measurement.format != STATES_FORMAT]
    )
    has_column_per_sample = sum(map(len, all_signals.values())) == len(signals)
    signal, track_statistics = _build_signal_matrix(loci, signals) if signals else (None, None)
    return QuantifyResult(
        counts={**counts, "cell_types": len(signals | states)},
        inputs=input_paths,
        signal=signal,
        sample_signal=None if has_column_per_sample else _build_sample_matrix(loci, all_signals),
        states=_build_state_matrix(loci, states) if states else None,
        samples=track_statistics,
    )


def _resolve_part_files(parts: Sequence[PathLike]) -> list[Path]:
    paths = [Path(part) for part in ([parts] if isinstance(parts, str | os.PathLike) else parts)]
    files = [path / PART_FILE if path.is_dir() else path for path in paths]
    if len({file.resolve() for file in files}) < len(files):
        raise SettingError("--parts lists the same file twice")
    return files


def _log_part_warnings(part_files: Sequence[Path]) -> None:
    """Log the parts' warnings again, so that the merged result has the same warnings as a single job."""
    for path in part_files:
        for warning in (read_summary(path.with_name(SUMMARY_FILE)) or {}).get("warnings", ()):
            log.warning(warning)


def _measure_samples(samples: Sequence[Sample], loci: Loci, parameters: QuantifyParameters) -> list[TrackMeasurement]:
    tracks = [
        (sample, role, path) for sample in samples for role in ("signal", "states") if (path := getattr(sample, role))
    ]
    for role in {role for _, role, _ in tracks}:
        covered_cell_types = {sample.cell_type for sample in samples if getattr(sample, role)}
        if missing_cell_types := sort_naturally({sample.cell_type for sample in samples} - covered_cell_types):
            log.warning(
                "%s.tsv omits %s: the sample sheet lists no %s file for them",
                role,
                format_name_list(missing_cell_types),
                role,
                scope=WarningScope.INPUT_FILE,
            )
    # Detect all formats before the slow reading starts. A file used by several samples is read once.
    formats = {
        (role, path): detect_signal_format(path) if role == "signal" else STATES_FORMAT for _, role, path in tracks
    }
    reject_shared_fragments(samples)
    sorted_loci = SortedLoci(loci)

    def measure_track(track: tuple[str, Path]) -> tuple[Array, tuple[str, ...]]:
        role, path = track
        if role == "states":
            states, labels = assign_dominant_states(sorted_loci, open_states(path, loci))
            if (states == NO_STATE).all():
                raise InputError("assigns a state to no locus; is it from a different genome?", path)
            return states, labels
        chunks = open_signal(path, formats[track], loci, parameters)
        is_fragment_format = formats[track] in FRAGMENT_FORMATS
        signal = (
            count_fragments(sorted_loci, chunks)
            if is_fragment_format
            else compute_mean_coverage(sorted_loci, chunks, path)
        )
        if not signal.any():
            log.warning("%s has no signal at any locus", path)
        return signal.astype(np.float32), ()

    values_by_track = dict(zip(formats, parallel_map(measure_track, formats, "Reading tracks"), strict=True))
    return [
        TrackMeasurement(
            sample.cell_type, sample.replicate, formats[role, path], *values_by_track[role, path], sample.condition
        )
        for sample, role, path in tracks
    ]


def _group_by_cell_type(measurements: Sequence[TrackMeasurement]) -> MeasurementsByCellType:
    replicates = defaultdict(list)
    for measurement in sorted(
        measurements,
        key=lambda measurement: (
            get_natural_sort_key(measurement.cell_type),
            get_natural_sort_key(measurement.replicate),
        ),
    ):
        replicates[measurement.cell_type].append(measurement)
    return dict(replicates)


def _build_sample_matrix(loci: Loci, signals: MeasurementsByCellType) -> Matrix:
    columns = {
        format_replicate_column(cell_type, measurement.replicate): measurement.values
        for cell_type, replicates in signals.items()
        for measurement in replicates
    }
    return Matrix(loci, tuple(columns), np.stack(list(columns.values()), axis=1))


def _build_signal_matrix(loci: Loci, signals: MeasurementsByCellType) -> tuple[Matrix, pd.DataFrame]:
    units_by_cell_type = {
        cell_type: {measurement.format in FRAGMENT_FORMATS for measurement in replicates}
        for cell_type, replicates in signals.items()
    }
    if mixed_cell_types := [cell_type for cell_type, units in units_by_cell_type.items() if len(units) > 1]:
        raise InputError(
            f"the replicates of {format_name_list(mixed_cell_types)} mix fragment counts with mean coverage; "
            "use one of them"
        )
    if len(set().union(*units_by_cell_type.values())) > 1:
        log.warning("some cell types have fragment counts and others mean coverage, which depends less on locus width")
    columns, rows = [], []
    for cell_type, replicates in signals.items():
        totals = [compute_total_signal(measurement.values) for measurement in replicates]
        scale_factors = compute_scale_factors(totals)
        columns.append(compute_replicate_mean([measurement.values for measurement in replicates], scale_factors))
        rows += [
            (
                cell_type,
                measurement.replicate or "1",
                measurement.format,
                total,
                scale,
                np.mean(measurement.values != 0),
            )
            for measurement, total, scale in zip(replicates, totals, scale_factors, strict=True)
        ]
    track_statistics = pd.DataFrame(rows, columns=SAMPLES_OUTPUT.column_names)
    return Matrix(loci, tuple(signals), np.stack(columns, axis=1)), track_statistics


def _build_state_matrix(loci: Loci, states: MeasurementsByCellType) -> Matrix:
    observed_labels = {
        measurement.labels[code]
        for replicates in states.values()
        for measurement in replicates
        for code in measurement.find_observed_states()
    }
    labels = sort_naturally(observed_labels)
    columns = [compute_consensus_states(replicates, labels) for replicates in states.values()]
    return Matrix(loci, tuple(states), np.stack(columns, axis=1), labels)
