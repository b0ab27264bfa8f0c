"""The sample QC of `check`: it rejects samples that fail, and excludes failed replicates."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd

from chromlineage.analyses.check.failed_samples import (
    compute_median_site_counts,
    find_assembly_mismatches,
    find_duplicate_samples,
    find_failed_samples,
    find_missing_chromosomes,
)
from chromlineage.analyses.check.qc_metrics import SampleMetrics, measure_calls, measure_counts, measure_peaks
from chromlineage.analyses.check.qc_table import build_qc_table
from chromlineage.analyses.check.study import Study
from chromlineage.core.arrays import BoolArray
from chromlineage.core.errors import InputError, MultipleInputErrors, format_name_list
from chromlineage.core.log import log
from chromlineage.core.matrix import Matrix
from chromlineage.core.names import normalize_chromosome_name, sort_naturally
from chromlineage.core.samples import Sample
from chromlineage.io.study.peaks import read_sample_peaks

_SITE_NOUNS = {"peaks": "peaks", "calls": "open loci", "counts": "loci with reads"}
_ALL_OPEN_FRACTION = 0.99  # of the calls


@dataclass(frozen=True)
class _QcInput:
    input_type: str
    samples: Sequence[Sample]
    metrics: SampleMetrics

    @property
    def names(self) -> list[str]:
        return [sample.sample or sample.name for sample in self.samples]

    def describe_site_count(self, sample_index: int) -> str:
        site_count, median_count = (
            self.metrics.site_counts[sample_index],
            compute_median_site_counts(self.metrics)[sample_index],
        )
        return (
            f"{self.names[sample_index]!r} has only {site_count:,} {_SITE_NOUNS[self.input_type]}, "
            f"against a median of {median_count:,.0f} in the other samples"
        )


def run_sample_qc(study: Study, *, keep_samples: bool) -> tuple[pd.DataFrame | None, list[Sample]]:
    """Return the sample QC table and the replicates to exclude. With `keep_samples`, every failure is a warning."""
    tables, problems = [], []
    excluded_samples: list[Sample] = []
    for qc_input in _iter_qc_inputs(study):
        replicate_groups = _group_replicates(qc_input.samples)
        is_failed = find_failed_samples(qc_input.metrics, replicate_groups)
        is_excluded = np.zeros_like(is_failed)
        for replicate_indices in () if keep_samples else replicate_groups:
            is_excluded[replicate_indices] = is_failed[replicate_indices] & ~is_failed[replicate_indices].all()
        for sample_index in np.flatnonzero(is_excluded).tolist():
            log.warning("%s, so it was excluded as a failed replicate", qc_input.describe_site_count(sample_index))
        for duplicate_indices in find_duplicate_samples(qc_input.metrics):
            names = format_name_list(qc_input.names[sample_index] for sample_index in duplicate_indices)
            log.warning("%s have the same %s at every locus; check for a duplicated sample", names, qc_input.input_type)

        statuses = np.where(is_excluded, "left out", "ok")
        for sample_indices, problem in _iter_qc_failures(qc_input, is_failed, is_excluded):
            statuses[sample_indices] = "suspect"
            problems.append(problem)
        table = build_qc_table(qc_input.samples, qc_input.names, qc_input.metrics, statuses.tolist())
        tables.append(table.assign(evidence=qc_input.input_type))
        excluded_samples += compress(qc_input.samples, is_excluded)
    if problems and not keep_samples:
        advice = "correct or remove these samples, or use --keep-samples if you are sure that they are valid"
        raise MultipleInputErrors(map(InputError, [*problems, advice]))
    for problem in problems:
        log.warning("%s", problem)
    return pd.concat(tables, ignore_index=True) if tables else None, excluded_samples


def warn_if_all_open(calls: Matrix) -> None:
    if len(calls.cell_types) > 1 and np.count_nonzero(calls.values) >= _ALL_OPEN_FRACTION * calls.values.size:
        log.warning(
            "at least %.0f%% of the calls are open, so nearly every locus is open in every cell type and there is no "
            "differential accessibility to find; check the calling threshold, and that the samples and loci are the "
            "intended files",
            100 * _ALL_OPEN_FRACTION,
        )


def _iter_qc_inputs(study: Study) -> Iterator[_QcInput]:
    if len(study.peak_samples) > 1:
        peaks = [read_sample_peaks(sample) for sample in study.peak_samples]
        chromosome_names = {
            normalize_chromosome_name(name): name for peak_set in peaks for name in peak_set.chromosomes
        }
        yield _QcInput("peaks", study.peak_samples, measure_peaks(peaks, sort_naturally(chromosome_names.values())))
    if (calls := study.inputs.calls) is not None:
        warn_if_all_open(calls)
        names = sort_naturally(calls.cell_types)
        columns = [calls.values[:, calls.cell_types.index(name)] for name in names]
        yield _QcInput("calls", list(map(Sample, names)), measure_calls(calls.loci, columns))
    if (counts := study.inputs.counts) is not None:
        yield _QcInput("counts", counts.samples, measure_counts(counts.matrix.loci, counts.matrix.values))


def _group_replicates(samples: Sequence[Sample]) -> list[list[int]]:
    indices_by_group = defaultdict(list)
    for index, sample in enumerate(samples):
        indices_by_group[sample.cell_type, sample.condition].append(index)
    return list(indices_by_group.values())


def _iter_qc_failures(
    qc_input: _QcInput, is_failed: BoolArray, is_excluded: BoolArray
) -> Iterator[tuple[list[int], str]]:
    """Yield the sample indices and the message of each QC failure. A sample is reported once, for its first failure."""
    metrics, names, site_noun = qc_input.metrics, qc_input.names, _SITE_NOUNS[qc_input.input_type]
    for sample_index in np.flatnonzero(is_failed & ~is_excluded).tolist():
        yield [sample_index], f"{qc_input.describe_site_count(sample_index)}; check whether the library failed"

    is_missing = find_missing_chromosomes(metrics, ~is_failed)
    has_chromosome = metrics.chromosome_site_counts > 0
    for sample_index in np.flatnonzero(is_missing.any(axis=1)).tolist():
        missing_names = format_name_list(compress(metrics.chromosomes, is_missing[sample_index]), 4)
        # A chromosome name that never occurs in a sample with the missing chromosomes is probably an alias of them.
        is_reference = has_chromosome[:, is_missing[sample_index]].any(axis=1)
        is_alias = has_chromosome[sample_index] & ~has_chromosome[is_reference].any(axis=0)
        codes_by_size = np.argsort(-metrics.chromosome_site_counts[sample_index], kind="stable")
        aliases = format_name_list((metrics.chromosomes[code] for code in codes_by_size[is_alias[codes_by_size]]), 4)
        hint = (
            f"are they named differently in this sample, as {aliases}?"
            if aliases
            else "was the file truncated or filtered?"
        )
        yield (
            [sample_index],
            f"{names[sample_index]!r} has no {site_noun} on {missing_names}, where other samples have many; {hint}",
        )

    is_evaluated = ~is_failed & ~is_missing.any(axis=1)
    if (is_mismatch := find_assembly_mismatches(metrics, is_evaluated)).any():
        mismatched_names = format_name_list(compress(names, is_mismatch))
        reference_names = format_name_list(compress(names, is_evaluated & ~is_mismatch), 3)
        cause = (
            f"the {qc_input.input_type} of {mismatched_names} overlap those of {reference_names} "
            "barely more than expected by chance"
        )
        yield np.flatnonzero(is_mismatch).tolist(), f"{cause}; are they from another genome build?"
