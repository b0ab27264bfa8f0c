"""The nearest gene of each locus, and each group's proximal and distal fractions (George et al. 2021, table 2)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from chromlineage.analyses.enrichment.group_matrix import (
    LocusSets,
    build_membership_matrix,
    compute_ratio,
    round_statistic,
)
from chromlineage.core.arrays import BoolArray, FloatArray, IntArray
from chromlineage.core.genes import Genes
from chromlineage.core.loci import POSITION_BITS, Intervals, Loci

PROXIMAL_THRESHOLD = 500  # bp from the TSS; both thresholds are the paper's
DISTAL_THRESHOLD = 3_000
LOCATIONS = ("proximal", "intermediate", "distal")


@dataclass(frozen=True)
class NearestTss:
    """Per locus: the nearest gene as an index into `names`, and the distance in bp to its TSS, negative upstream.

    On a chromosome without genes, `gene` is -1 and `distance` is NaN.
    """

    gene: IntArray
    distance: FloatArray
    genes: Genes

    @property
    def names(self) -> tuple[str, ...]:
        return self.genes.names

    @property
    def is_proximal(self) -> BoolArray:
        return np.abs(self.distance) <= PROXIMAL_THRESHOLD

    @property
    def is_distal(self) -> BoolArray:
        return np.abs(self.distance) > DISTAL_THRESHOLD


def find_nearest_genes(loci: Intervals, genes: Genes) -> NearestTss:
    """Find the nearest TSS of each locus, measured from the locus's closest base.

    Ties go to the lower coordinate, then to the first gene name.
    """
    tss_positions = genes.tss.to_linear_positions(genes.tss.start, loci.chromosomes)
    order = np.lexsort((genes.is_reverse, genes.gene_indices, tss_positions))
    unique_positions, first_indices = np.unique(tss_positions[order], return_index=True)
    first_base, last_base = loci.to_linear_positions(loci.start), loci.to_linear_positions(loci.end - 1)
    # Both sides are doubled midpoints, so that they stay integers.
    nearest_indices = np.searchsorted(unique_positions[:-1] + unique_positions[1:], first_base + last_base)
    nearest_positions, tss_indices = unique_positions[nearest_indices], order[first_indices[nearest_indices]]
    offset = np.clip(nearest_positions, first_base, last_base) - nearest_positions
    is_same_chromosome = nearest_positions >> POSITION_BITS == loci.chrom
    distance = np.where(is_same_chromosome, np.where(genes.is_reverse[tss_indices], -offset, offset), np.nan)
    return NearestTss(np.where(is_same_chromosome, genes.gene_indices[tss_indices], -1), distance, genes)


def tabulate_nearest_genes(loci: Loci, nearest: NearestTss) -> pd.DataFrame:
    is_intermediate = (nearest.gene >= 0) & ~nearest.is_proximal & ~nearest.is_distal
    location_codes = np.select([nearest.is_proximal, is_intermediate, nearest.is_distal], range(len(LOCATIONS)), -1)
    return loci.to_frame().assign(
        gene=pd.Categorical.from_codes(nearest.gene, pd.Index(nearest.names)),
        distance=pd.Series(nearest.distance).astype("Int64"),
        location=pd.Categorical.from_codes(location_codes, pd.Index(LOCATIONS)),
    )


def tabulate_group_annotation(
    locus_sets: LocusSets, nearest: NearestTss, in_promoter: BoolArray | None, in_enhancer: BoolArray | None
) -> pd.DataFrame:
    """Return a row per group. `promoter` is a fraction of its proximal loci, and `enhancer` of its distal loci."""
    membership_matrix = build_membership_matrix(locus_sets.values(), len(nearest.gene))

    def compute_fraction(is_counted: BoolArray, is_eligible: BoolArray) -> FloatArray:
        return round_statistic(
            compute_ratio(membership_matrix @ (is_counted & is_eligible), membership_matrix @ is_eligible)
        )

    has_gene = nearest.gene >= 0
    distances = [np.abs(nearest.distance[rows[has_gene[rows]]]) for rows in locus_sets.values()]
    table = pd.DataFrame(
        {
            "group": pd.Index(list(locus_sets), dtype="str"),
            "loci": np.diff(membership_matrix.indptr),
            "proximal": compute_fraction(nearest.is_proximal, has_gene),
            "distal": compute_fraction(nearest.is_distal, has_gene),
            "median_distance": np.array(
                [np.median(group_distances) if len(group_distances) else np.nan for group_distances in distances]
            ),
        }
    )
    if in_promoter is not None:
        table["promoter"] = compute_fraction(in_promoter, nearest.is_proximal)
    if in_enhancer is not None:
        table["enhancer"] = compute_fraction(in_enhancer, nearest.is_distal)
    return table


def tabulate_gene_tss(genes: Genes, loci: Loci) -> pd.DataFrame:
    """Return each gene's most upstream TSS, preferring the chromosomes of `loci` and using their names for them.

    With this table, the report's search finds genes that are not the nearest gene of any locus.
    """
    sites = genes.tss
    chromosome_codes = sites.map_chromosome_codes(loci.chromosomes)
    chromosome_names = [
        name if code < 0 else loci.chromosomes[code]
        for name, code in zip(sites.chromosomes, chromosome_codes, strict=True)
    ]
    stranded_positions = np.where(genes.is_reverse, -sites.start, sites.start)
    order = np.lexsort((stranded_positions, sites.chrom, chromosome_codes[sites.chrom] < 0, genes.gene_indices))
    tss_indices = order[np.unique(genes.gene_indices[order], return_index=True)[1]]
    return pd.DataFrame(
        {
            "gene": pd.Categorical.from_codes(genes.gene_indices[tss_indices], pd.Index(genes.names)),
            "chrom": np.array(chromosome_names)[sites.chrom[tss_indices]],
            "position": sites.start[tss_indices],
            "strand": np.where(genes.is_reverse[tss_indices], "-", "+"),
        }
    )
