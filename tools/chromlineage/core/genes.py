"""A gene annotation, reduced to transcription start sites (TSSs)."""

from dataclasses import dataclass

from chromlineage.core.arrays import BoolArray, IntArray, set_arrays_read_only
from chromlineage.core.loci import Intervals


@dataclass(frozen=True, eq=False)
class Genes:
    """`tss` has one 1-bp interval per transcription start site. TSS i belongs to the gene `names[gene_indices[i]]`."""

    tss: Intervals
    is_reverse: BoolArray
    gene_indices: IntArray
    names: tuple[str, ...]

    def __post_init__(self) -> None:
        set_arrays_read_only(self, "is_reverse", "gene_indices")

    def __repr__(self) -> str:
        return f"Genes({len(self.names):,} genes with {len(self.tss):,} TSSs)"
