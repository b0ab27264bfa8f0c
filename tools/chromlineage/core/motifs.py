"""Motifs, the DNA sequences of loci, and motif matches."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from chromlineage.core.arrays import Array, FloatArray, IntArray, set_arrays_read_only
from chromlineage.core.loci import Loci

BASES = "ACGT"


@dataclass(frozen=True, eq=False)
class Motif:
    """`probabilities` has one row per position, and the columns A, C, G and T."""

    id: str
    name: str
    probabilities: FloatArray

    def __post_init__(self) -> None:
        set_arrays_read_only(self, "probabilities")


@dataclass(frozen=True, eq=False)
class LocusSequences:
    """The sequence of each locus; empty if the FASTA file lacks its chromosome.

    `fingerprint` is a hash of the names and lengths of the FASTA records, so it distinguishes genome assemblies.
    """

    nucleotides: list[bytes]
    fingerprint: str


@dataclass(frozen=True, eq=False)
class ScanConfiguration:
    """The parameters and input fingerprints of a motif scan. Chunks can be merged only if all fields are equal."""

    motifs: tuple[Motif, ...]
    p: float
    background_gc: float
    loci_fingerprint: str
    sequence_fingerprint: str
    chunks: int = 1


@dataclass(frozen=True, eq=False)
class MotifHits:
    """`matches` is a SciPy CSR array of loci × motifs, true where the locus contains the motif on either strand.

    `bases` is each locus's number of unambiguous bases (A, C, G or T), and `gc` is the GC fraction of those.
    """

    loci: Loci
    matches: Any
    gc: FloatArray
    bases: IntArray
    scan: ScanConfiguration
    chunk: int = 1

    def __repr__(self) -> str:
        return f"MotifHits({len(self.loci):,} loci × {len(self.scan.motifs):,} motifs, {self.matches.nnz:,} hits)"

    def take(self, rows: Array) -> Self:
        if np.array_equal(rows, np.arange(len(self.loci))):
            return self
        loci = self.loci.take(rows)
        return replace(self, loci=loci, matches=self.matches[rows], gc=self.gc[rows], bases=self.bases[rows])
