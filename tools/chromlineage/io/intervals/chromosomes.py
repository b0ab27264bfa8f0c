"""Validation that a track and the loci are on the same genome build."""

from collections.abc import Mapping

import numpy as np

from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.limits import MAX_POSITION
from chromlineage.core.loci import Intervals
from chromlineage.core.log import log
from chromlineage.io.intervals.loci import check_chromosomes


def check_track_chromosomes(loci: Intervals, sizes: Mapping[str, int], source: object) -> dict[str, int]:
    """Validate `loci` against a track's chromosome `sizes`, and map its chromosome names to the codes of `loci`.

    A window around a summit may extend past a chromosome's end, but its midpoint must lie on the chromosome.
    """
    code_by_name = {name: code for code, name in enumerate(loci.chromosomes)}
    name_mapping = check_chromosomes(tuple(sizes), loci.chromosomes, source)
    codes = {
        name: code_by_name[locus_chromosome]
        for name, locus_chromosome in name_mapping.items()
        if name == locus_chromosome or locus_chromosome not in sizes
    }
    size_by_code = np.full(len(code_by_name), MAX_POSITION + 1)
    size_by_code[list(codes.values())] = [sizes[name] for name in codes]
    chromosome_end = size_by_code[loci.chrom]
    if len(out_of_bounds := np.flatnonzero((loci.start + loci.end) // 2 >= chromosome_end)):
        raise InputError(
            f"{len(out_of_bounds):,} loci lie beyond the ends of its chromosomes, "
            f"such as {loci.format_region(out_of_bounds[0])} (chromosome length {chromosome_end[out_of_bounds[0]]:,}); "
            "is it from a different genome build?",
            source,
        )
    if overhang_count := np.count_nonzero(loci.end > chromosome_end):
        log.warning(
            "%s: %d loci extend past a chromosome end; is it from the same genome build?", source, overhang_count
        )
    if (is_absent := chromosome_end > MAX_POSITION).any():
        absent_names = format_name_list((loci.chromosomes[code] for code in np.unique(loci.chrom[is_absent])), 4)
        log_function = log.warning if is_absent.mean() > 0.02 else log.info
        log_function("%s has no data on %s; %s loci are affected", source, absent_names, f"{is_absent.sum():,}")
    return codes
