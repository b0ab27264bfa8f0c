"""The result of `enrichment`."""

from dataclasses import dataclass

import pandas as pd

from chromlineage.analyses.result import Result, SummaryField
from chromlineage.core.motifs import MotifHits
from chromlineage.io.writing.export import GroupExport
from chromlineage.io.writing.writers import Content


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class EnrichmentResult(Result):
    """The motif, region set and gene set enrichment of each group. An attribute is None if its input was not given.

    Attributes
    ----------
    motifs
        A row per group and motif, with its enrichment test.
    motif_matrices
        The position probability matrices of each group's top motifs, a row per position.
    regions
        A row per group and region set, with its enrichment test.
    region_cell_types
        A row per region set and cell type: whether the enriched groups are those open there.
    variants
        A row per group and variant in its loci.
    nearest_genes
        A row per locus, with its nearest gene and the distance to that TSS.
    gene_starts
        A row per annotated gene, with its TSS.
    annotation
        A row per group, with its fractions of proximal and distal loci.
    gene_sets
        A row per group and listed gene set, with its enrichment test.
    export
        The loci of each group and of its matched background, which `save` writes to `export/`.
    hits
        The motif hits, which `enrichment` accepts as `hits` for another grouping.
    """

    motifs: pd.DataFrame | None = None
    motif_matrices: pd.DataFrame | None = None
    regions: pd.DataFrame | None = None
    region_cell_types: pd.DataFrame | None = None
    variants: pd.DataFrame | None = None
    nearest_genes: pd.DataFrame | None = None
    gene_starts: pd.DataFrame | None = None
    annotation: pd.DataFrame | None = None
    gene_sets: pd.DataFrame | None = None
    export: GroupExport | None = None
    hits: MotifHits | None = None

    motif_count = SummaryField[int]("counts", "motifs", default=0)
    bound_locus_counts = SummaryField[dict[str, int] | None]("counts", "bound_loci", default=None)
    region_test = SummaryField[str | None]("parameters", "region_test", default=None)  # absent in release 0.1.0
    null_model = SummaryField[str]("parameters", "null")
    motif_p = SummaryField[float]("parameters", "motif_p")
    motif_loci = SummaryField[str]("parameters", "motif_loci")

    def files(self) -> dict[str, Content]:
        exported = self.export.files() if self.export else {}
        return super().files() | {f"export/{name}": content for name, content in exported.items()}
