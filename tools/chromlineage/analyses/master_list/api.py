"""The `master-list` tool."""

import pandas as pd

from chromlineage.analyses.master_list.consensus_peaks import build_consensus_peaks, clip_to_chromosomes
from chromlineage.analyses.master_list.result import MasterListResult
from chromlineage.analyses.master_list.spec import SAMPLES_OUTPUT, MasterListSpec
from chromlineage.analyses.tool import tool
from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.loci import NO_SUMMIT, Loci
from chromlineage.core.log import log
from chromlineage.core.overlaps import flag_overlapping
from chromlineage.io.intervals.loci import check_chromosomes
from chromlineage.io.intervals.peaks import read_peaks
from chromlineage.io.intervals.regions import list_blacklists
from chromlineage.io.intervals.sizes import read_chromosome_sizes
from chromlineage.io.parsing.table import describe_source
from chromlineage.io.study.peaks import (
    get_chromosome_lengths,
    load_peaks,
    read_sample_peaks,
    select_samples_with_peaks,
    standardize_chromosome_names,
    validate_peak_bounds,
)
from chromlineage.io.study.samples import list_sample_files, read_samples


@tool(MasterListSpec)
def master_list(options: MasterListSpec) -> MasterListResult:
    """Build a consensus peak set of non-overlapping loci from the peaks of all samples.

    `samples` may also be a list of peak files, or a dict from cell type to peaks: a path, a data frame or a
    `BedTool`, or a list of them for replicates.
    """
    samples = select_samples_with_peaks(read_samples(options.samples, ["peaks"]))
    blacklists = [
        (read_peaks(source), describe_source(source, "blacklist")) for source in list_blacklists(options.blacklist)
    ]
    sizes = None if options.chrom_sizes is None else read_chromosome_sizes(options.chrom_sizes)
    peak_sets = [read_sample_peaks(sample) for sample in load_peaks(samples)]
    chromosomes = standardize_chromosome_names(samples, [peak_set.chromosomes for peak_set in peak_sets])
    lengths = get_chromosome_lengths(chromosomes, sizes, describe_source(options.chrom_sizes, "chromosome sizes"))
    for sample, peak_set in zip(samples, peak_sets, strict=True):
        validate_peak_bounds(sample, peak_set, chromosomes, lengths)

    sample_table = pd.DataFrame(
        [
            (sample.cell_type, sample.replicate, len(peak_set), int((peak_set.summit == NO_SUMMIT).sum()))
            for sample, peak_set in zip(samples, peak_sets, strict=True)
        ],
        columns=SAMPLES_OUTPUT.column_names,
    )
    samples_without_summits = [
        sample.name for sample, peak_set in zip(samples, peak_sets, strict=True) if not peak_set.has_summits
    ]
    method = options.method
    if method == "auto":
        method = "union" if samples_without_summits else "summit"
        if samples_without_summits:
            log.info("Merging peaks, since %s have no summits", format_name_list(samples_without_summits, 3))
    if method != "union" and (midpoint_count := sample_table["without_summit"].sum()):
        log.info("%s peaks have no summit; using their midpoints", f"{midpoint_count:,}")

    intervals, clipped_count = clip_to_chromosomes(
        build_consensus_peaks(peak_sets, chromosomes, method, options.window), lengths
    )
    unfiltered_count = len(intervals)
    for blacklist, source in blacklists:
        check_chromosomes(blacklist.chromosomes, chromosomes, source)
        intervals = intervals.take(~flag_overlapping(intervals, blacklist))
        if not len(intervals):
            raise InputError("this blacklist overlaps every consensus peak", source)
    counts = {"samples": len(samples), "peaks": sample_table["peaks"].sum(), "loci": len(intervals)}
    counts |= {"clipped": clipped_count, "blacklisted": unfiltered_count - len(intervals)}
    log.info(
        "master-list: {loci:,} loci from {peaks:,} peaks; {clipped:,} clipped, {blacklisted:,} blacklisted".format(
            **counts
        )
    )
    return MasterListResult(
        loci=Loci.from_intervals(intervals),
        samples=sample_table,
        counts=counts,
        parameters={"method": method},
        inputs=list_sample_files(samples),
    )
