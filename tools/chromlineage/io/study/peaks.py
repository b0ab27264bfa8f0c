"""Loading of all samples' peaks, and validation of their chromosomes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from chromlineage.core.arrays import IntArray
from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.limits import MAX_POSITION
from chromlineage.core.loci import Peaks
from chromlineage.core.log import log
from chromlineage.core.names import normalize_chromosome_name, sort_naturally
from chromlineage.core.provenance import WarningScope
from chromlineage.core.samples import Sample
from chromlineage.core.threads import parallel_map
from chromlineage.io.intervals.loci import check_chromosomes
from chromlineage.io.intervals.peaks import read_peaks


def select_samples_with_peaks(samples: Sequence[Sample]) -> list[Sample]:
    """Return the samples that have peaks. Raise if a cell type has none."""
    selected = [sample for sample in samples if sample.peaks is not None]
    if missing_cell_types := {sample.cell_type for sample in samples} - {sample.cell_type for sample in selected}:
        raise InputError(f"the samples have no peaks file for {format_name_list(sort_naturally(missing_cell_types))}")
    return selected


def read_sample_peaks(sample: Sample) -> Peaks:
    assert sample.peaks is not None
    try:
        return read_peaks(sample.peaks)
    except InputError as error:
        raise InputError(f"{error} (sample {sample.name!r})") from None


def describe_peaks_source(sample: Sample) -> str:
    return str(sample.peaks) if isinstance(sample.peaks, Path) else f"the peaks of {sample.name!r}"


def load_peaks(samples: Sequence[Sample]) -> list[Sample]:
    """Return `samples` with their peaks in memory, so that each file is read once for all steps."""
    if not any(isinstance(sample.peaks, Path) for sample in samples):
        return list(samples)
    return parallel_map(
        lambda sample: replace(sample, peaks=sample.peaks and read_sample_peaks(sample)), samples, "Reading peaks"
    )


def standardize_chromosome_names(
    samples: Sequence[Sample], names_by_sample: Sequence[tuple[str, ...]]
) -> tuple[str, ...]:
    """Return one name per chromosome: the most frequent across samples and, on a tie, the one with `chr`."""
    name_counts = Counter(name for names in names_by_sample for name in names)
    keys_by_sample = [{normalize_chromosome_name(name) for name in names} for names in names_by_sample]
    key_counts = Counter(key for keys in keys_by_sample for key in keys)
    has_standard_names = [any(re.fullmatch(r"\d+[lr]?|[xyzwm]|[ivx]+", key) for key in keys) for keys in keys_by_sample]
    for sample, names, keys, is_standard in zip(
        samples, names_by_sample, keys_by_sample, has_standard_names, strict=True
    ):
        if len(keys) < len(names):
            duplicates = [
                name
                for name in names
                if sum(normalize_chromosome_name(name) == normalize_chromosome_name(other) for other in names) > 1
            ]
            raise InputError(
                f"has two names for one chromosome: {format_name_list(duplicates, 2)}", describe_peaks_source(sample)
            )
        # A sample may have chromosomes that no other sample has, but not a different naming scheme.
        if (
            not is_standard
            and len(samples) > 1
            and (any(has_standard_names) or all(key_counts[key] == 1 for key in keys))
        ):
            other_names = sort_naturally(set(name_counts) - set(names))
            if other_names and not any(
                keys & other_keys
                for other_keys, is_other_standard in zip(keys_by_sample, has_standard_names, strict=True)
                if is_other_standard
            ):
                examples, other_examples = format_name_list(names, 3), format_name_list(other_names, 3)
                cause = f"its chromosomes ({examples}) match none of the other samples' ({other_examples})"
                raise InputError(cause, describe_peaks_source(sample))
    name_by_key = {
        normalize_chromosome_name(name): name
        for name in sorted(name_counts, key=lambda name: (name_counts[name], len(name), name))
    }
    if renamed := sort_naturally(set(name_counts) - set(name_by_key.values())):
        log.info(
            "Reading %r as %r, and other chromosomes likewise",
            renamed[0],
            name_by_key[normalize_chromosome_name(renamed[0])],
        )
    return sort_naturally(name_by_key.values())


def get_chromosome_lengths(chromosomes: tuple[str, ...], sizes: dict[str, int] | None, source: str) -> IntArray:
    """Return each chromosome's length in bp, or where it is unknown an upper bound that clips nothing."""
    lengths = {}
    if sizes is not None:
        lengths = {
            chromosome: sizes[name_in_sizes]
            for name_in_sizes, chromosome in check_chromosomes(tuple(sizes), chromosomes, source).items()
        }
        if missing_chromosomes := [name for name in chromosomes if name not in lengths]:
            log.warning(
                "%s has no size for %s; loci on these chromosomes are retained without clipping",
                source,
                format_name_list(missing_chromosomes, 4),
                scope=WarningScope.INPUT_FILE,
            )
    return np.array([lengths.get(name, 2 * MAX_POSITION) for name in chromosomes])


def validate_peak_bounds(sample: Sample, peaks: Peaks, chromosomes: tuple[str, ...], lengths: IntArray) -> None:
    out_of_bounds = np.flatnonzero(
        peaks.compute_centers() >= lengths[peaks.map_chromosome_codes(chromosomes)][peaks.chrom]
    )
    if len(out_of_bounds):
        region = peaks.format_region(out_of_bounds[0])
        cause = f"the peak {region} lies past the end of its chromosome; is it another genome build?"
        raise InputError(cause, describe_peaks_source(sample))
