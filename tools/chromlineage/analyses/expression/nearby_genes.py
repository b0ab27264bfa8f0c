"""Links between loci and the genes with a nearby TSS."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from chromlineage.core.genes import Genes
from chromlineage.core.loci import Loci

MAX_LINK_DISTANCE = (
    50_000  # bp from the midpoint of a locus to a TSS; most enhancers with a validated target are closer
)


def find_nearby_genes(loci: Loci, genes: Genes, gene_names: Sequence[str]) -> Any:
    """Return a CSR array of loci × `gene_names`. An entry is 1 + the distance in bp to the gene's closest TSS."""
    gene_columns = pd.Index(gene_names).get_indexer(pd.Index(genes.names))[genes.gene_indices]
    tss_positions = genes.tss.to_linear_positions(genes.tss.start, loci.chromosomes)[gene_columns >= 0]
    tss_positions, gene_columns = np.unique([tss_positions, gene_columns[gene_columns >= 0]], axis=1)
    midpoints = loci.to_linear_positions((loci.start + loci.end) // 2)
    first_tss_indices = np.searchsorted(tss_positions, midpoints - MAX_LINK_DISTANCE)
    tss_counts = np.searchsorted(tss_positions, midpoints + MAX_LINK_DISTANCE, side="right") - first_tss_indices
    locus_indices = np.repeat(np.arange(len(loci)), tss_counts)
    tss_indices = (
        np.arange(len(locus_indices)) + (first_tss_indices - np.cumsum(tss_counts) + tss_counts)[locus_indices]
    )
    # A composite integer key sorts by locus, then gene, then distance.
    pair_keys, distance = np.divmod(
        np.sort(
            (locus_indices * len(gene_names) + gene_columns[tss_indices]) * (MAX_LINK_DISTANCE + 1)
            + np.abs(tss_positions[tss_indices] - midpoints[locus_indices])
        ),
        MAX_LINK_DISTANCE + 1,
    )
    is_closest = np.diff(pair_keys, prepend=-1) > 0
    coordinates = np.divmod(pair_keys[is_closest], max(len(gene_names), 1))
    return csr_array((distance[is_closest].astype(np.int32) + 1, coordinates), shape=(len(loci), len(gene_names)))
