"""Overlaps of variants with loci, and the table of the variants in each group."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from chromlineage.analyses.enrichment.group_matrix import LocusSets, build_membership_matrix, decode_labels
from chromlineage.core.arrays import Array, IntArray
from chromlineage.core.loci import Loci, Variants


@dataclass(frozen=True)
class VariantOverlaps:
    """Pairs of a locus and a variant inside it: `variants` has a row for each entry of `locus_indices`."""

    locus_indices: IntArray
    variants: Variants

    def compute_locus_weights(self, locus_count: int) -> Array:
        """Return the sum of the variant weights in each locus, or without weights whether it contains a variant."""
        if np.isnan(self.variants.score).all():
            return np.bincount(self.locus_indices, minlength=locus_count) > 0
        return np.bincount(self.locus_indices, self.variants.score, minlength=locus_count)


def find_variant_overlaps(loci: Loci, variants: Variants) -> VariantOverlaps:
    """Find the variants in each locus.

    A duplicated position, as in overlapping fine-mapped regions, counts once with its maximum weight.
    """
    axis_positions = variants.to_linear_positions(variants.start, loci.chromosomes)
    order = np.lexsort((pd.factorize(variants.ids, sort=True)[0], -np.nan_to_num(variants.score), axis_positions))
    unique_positions, first_indices = np.unique(axis_positions[order], return_index=True)
    range_starts, range_ends = (
        np.searchsorted(unique_positions, loci.to_linear_positions(boundary)) for boundary in (loci.start, loci.end)
    )
    locus_indices = np.repeat(np.arange(len(loci)), range_ends - range_starts)
    index_in_locus = np.arange(len(locus_indices)) - np.searchsorted(locus_indices, locus_indices)
    return VariantOverlaps(
        locus_indices, variants.take(order[first_indices[range_starts[locus_indices] + index_in_locus]])
    )


def tabulate_variants(
    loci: Loci, overlaps_by_set: Mapping[str, VariantOverlaps], locus_sets: LocusSets, genes: pd.Series[str] | None
) -> pd.DataFrame:
    """Return a row per group and variant, by descending weight within a set. `genes` is each locus's nearest gene."""
    group_membership = build_membership_matrix(locus_sets.values(), len(loci)).T.tocsr()
    tables = []
    for set_index, overlaps in enumerate(overlaps_by_set.values()):
        overlap_indices, group_indices = group_membership[overlaps.locus_indices].nonzero()
        variants, locus_indices = overlaps.variants.take(overlap_indices), overlaps.locus_indices[overlap_indices]
        columns = {
            "group": group_indices,
            "regions": set_index,
            "chrom": loci.chrom[locus_indices],
            "position": variants.start + 1,
        }
        columns |= {"variant": variants.ids, "weight": variants.score, "id": loci.ids[locus_indices]}
        tables.append(pd.DataFrame(columns if genes is None else columns | {"gene": genes.array[locus_indices]}))
    sort_columns = ["group", "regions", "weight", "chrom", "position", "id"]
    table = pd.concat(tables).sort_values(
        sort_columns, ascending=[column != "weight" for column in sort_columns], ignore_index=True
    )
    labels_by_column = {"group": locus_sets, "regions": overlaps_by_set, "chrom": loci.chromosomes}
    return table.assign(
        **{column: decode_labels(labels, table[column].to_numpy()) for column, labels in labels_by_column.items()}
    )
