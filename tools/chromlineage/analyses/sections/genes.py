"""The nearest gene of each locus, and the ranking of the genes near a group's loci."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from chromlineage.core.arrays import FloatArray, IntArray
from chromlineage.core.loci import Loci
from chromlineage.io.intervals.loci import read_loci

DECAY_LENGTH = (
    50_000  # bp over which a locus's weight for a gene decays by a factor e; tuned on RNA-seq, see docs/quality.md
)


@dataclass(frozen=True, eq=False)
class NearestGenes:
    """Locus i is `distances[i]` bp from the TSS of the gene `names[codes[i]]`. The code -1 means no gene.

    `tss_table` has one row per entry of `names`. It is empty for results of releases that did not save all TSSs.
    """

    names: Sequence[str]
    codes: IntArray
    distances: IntArray
    tss_table: pd.DataFrame

    @classmethod
    def from_tables(cls, table: pd.DataFrame, gene_starts: pd.DataFrame | None, loci: Loci) -> Self:
        """Build from the tables `nearest_genes` and `gene_starts` of `enrichment`, in the order of `loci`."""
        rows, tss_table = read_loci(table).find_rows(loci), pd.DataFrame() if gene_starts is None else gene_starts
        nearest_names = table["gene"].where(table["distance"].notna())
        names = pd.Index(sorted(nearest_names.dropna().unique()) if tss_table.empty else tss_table["gene"])
        codes = np.where(rows < 0, -1, names.get_indexer(pd.Index(nearest_names))[rows])
        return cls(list(names), codes, table["distance"].fillna(0).to_numpy(np.int64)[rows], tss_table)

    @cached_property
    def _weights(self) -> FloatArray:
        return np.asarray(np.exp(-np.abs(self.distances) / DECAY_LENGTH))

    @cached_property
    def _total_weights(self) -> FloatArray:
        return self._sum_by_gene(slice(None), self._weights)

    def _sum_by_gene(self, rows: IntArray | slice, weights: FloatArray | None) -> FloatArray:
        return np.bincount(self.codes[rows] + 1, weights, len(self.names) + 1)[1:].astype(float)

    def select_top_genes(self, rows: IntArray, max_count: int) -> list[str]:
        """Return up to `max_count` genes, by descending excess of distance-weighted loci among `rows`.

        The expected weight is subtracted, since raw sums would favour genes with many loci. Keep this consistent with
        renderGeneTable in reporting/assets/loci.js.
        """
        excess = self._sum_by_gene(rows, self._weights[rows]) - self._total_weights * len(rows) / len(self.codes)
        # Require two loci: a single one is weak evidence, and thousands of genes would tie.
        gene_codes = np.flatnonzero((self._sum_by_gene(rows, None) > 1) & (excess > 0))
        return [
            self.names[gene_code]
            for gene_code in gene_codes[np.argsort(-excess[gene_codes], kind="stable")[:max_count]]
        ]
