"""Background loci that match a group in GC content and width."""

import zlib

import numpy as np
import pandas as pd

from chromlineage.analyses.enrichment.group_matrix import LocusSets, compute_ratio, round_statistic
from chromlineage.analyses.enrichment.strata import UNKNOWN_GC, assign_strata
from chromlineage.core.arrays import FloatArray, IntArray
from chromlineage.core.loci import Intervals
from chromlineage.core.names import make_file_stems

_BACKGROUND_RATIOS = (2, 1, 0.5, 0.25, 0.1)  # background loci per group member, tried in this order
_MIN_QUOTA_FRACTION = 0.97  # the fraction of the target count that the strata must supply


def sample_matched_backgrounds(
    loci: Intervals, gc: FloatArray, locus_sets: LocusSets, seed: int
) -> tuple[LocusSets, LocusSets]:
    """Return the rows of each group and of its background, in genome order. Loci with NaN `gc` match one another."""
    order = loci.get_genome_order()
    stratum_codes = assign_strata(np.nan_to_num(gc, nan=UNKNOWN_GC), loci.end - loci.start)[order]
    stratum_order = np.argsort(stratum_codes, kind="stable")
    groups, backgrounds = {}, {}
    for name, rows in locus_sets.items():
        members = np.sort(loci.get_genome_ranks()[rows])
        rng = np.random.default_rng([seed, zlib.crc32(name.encode())])
        groups[name], backgrounds[name] = (
            order[members],
            order[_sample_background(members, stratum_codes, stratum_order, rng)],
        )
    return groups, backgrounds


def tabulate_backgrounds(loci: Intervals, gc: FloatArray, groups: LocusSets, backgrounds: LocusSets) -> pd.DataFrame:
    """Return a row per group: its file stem, and the size, mean GC content and mean width of it and its background."""
    file_stems = make_file_stems(groups)
    table = pd.DataFrame({"group": list(groups), "file": [file_stems[name] for name in groups]}, dtype="str")
    for prefix, locus_sets in (("", groups), ("background_", backgrounds)):
        table[f"{prefix}loci"] = [len(rows) for rows in locus_sets.values()]
        for label, values in (("gc", gc), ("width", loci.end - loci.start)):
            sums_and_counts = np.array(
                [(np.nansum(values[rows]), np.isfinite(values[rows]).sum()) for rows in locus_sets.values()]
            )
            table[prefix + label] = round_statistic(compute_ratio(*sums_and_counts.reshape(-1, 2).T))
    return table


def _sample_background(
    members: IntArray, stratum_codes: IntArray, stratum_order: IntArray, rng: np.random.Generator
) -> IntArray:
    """Draw a stratified sample of two non-members per member, or fewer if the strata lack them in proportion."""
    stratum_sizes = np.bincount(stratum_codes)
    member_counts = np.bincount(stratum_codes[members], minlength=len(stratum_sizes))
    for ratio in _BACKGROUND_RATIOS:
        target_counts = np.diff(np.round(np.cumsum(member_counts) * ratio), prepend=0).astype(np.int64)
        quotas = np.minimum(target_counts, stratum_sizes - member_counts)
        if quotas.sum() >= _MIN_QUOTA_FRACTION * target_counts.sum():
            break
    is_outside = np.ones(len(stratum_codes), dtype=bool)
    is_outside[members] = False
    candidates, stratum_offsets = (
        stratum_order[is_outside[stratum_order]],
        np.r_[0, np.cumsum(stratum_sizes - member_counts)],
    )
    stratum_ranges = zip(stratum_offsets.tolist(), stratum_offsets[1:].tolist(), quotas.tolist(), strict=False)
    sampled_loci = [
        rng.choice(candidates[start:end], size, replace=False) for start, end, size in stratum_ranges if size
    ]
    return np.sort(np.concatenate([members[:0], *sampled_loci]))
