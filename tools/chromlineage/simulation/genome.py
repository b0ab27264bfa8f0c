"""A genome with planted motifs, and genes with planted gene sets."""

from collections.abc import Mapping

import numpy as np

from chromlineage.core.arrays import BoolArray, IntArray
from chromlineage.core.grouping import Grouping
from chromlineage.core.loci import Loci
from chromlineage.simulation.tracks import compute_chromosome_sizes

_FLANK_LENGTH = 100
_LINE_WIDTH = 100


def generate_genome_fasta(
    programmes: Grouping, motifs: Mapping[str, str], is_promoter: BoolArray, rng: np.random.Generator
) -> bytes:
    """Plant each programme's motif in 40% of its loci. Bases outside the flanked loci are N, to keep the file small."""
    loci = programmes.loci
    sequences = {name: np.full(size, ord("N"), dtype=np.uint8) for name, size in compute_chromosome_sizes(loci).items()}
    bases = np.frombuffer(b"ATCG", dtype=np.uint8)
    for row, code in enumerate(programmes.codes):
        window = sequences[loci.chromosomes[loci.chrom[row]]][
            loci.start[row] - _FLANK_LENGTH : loci.end[row] + _FLANK_LENGTH
        ]
        is_gc = rng.random(len(window)) < rng.normal(0.58 if is_promoter[row] else 0.44, 0.04)
        window[:] = bases[2 * is_gc + rng.integers(2, size=len(window))]
        if code >= 0 and rng.random() < 0.4:
            consensus = motifs[programmes.names[code]]
            oriented_site = (
                consensus if rng.random() < 0.5 else consensus[::-1].translate(str.maketrans("ACGT", "TGCA"))
            )
            offset = len(window) // 2 + rng.integers(-80, 80)
            window[offset : offset + len(consensus)] = list(oriented_site.encode())
    return b"".join(
        b"\n".join([f">{name}".encode(), *map(bytes, sequence.reshape(-1, _LINE_WIDTH)), b""])
        for name, sequence in sequences.items()
    )


def generate_jaspar_motifs(planted_motifs: Mapping[str, str], decoy_count: int, rng: np.random.Generator) -> str:
    """Return noisy count matrices for the consensus sequences in `planted_motifs`, and for random decoy motifs."""
    consensus_by_name = {
        **planted_motifs,
        **{f"decoy_{index + 1}": "".join(rng.choice(list("ACGT"), 12)) for index in range(decoy_count)},
    }
    lines = []
    for number, (name, consensus) in enumerate(consensus_by_name.items(), start=1):
        noise = rng.integers(0, rng.choice([2, 4, 12], len(consensus)), (4, len(consensus)))
        is_consensus = np.array([[base == consensus_base for consensus_base in consensus] for base in "ACGT"])
        counts = np.where(is_consensus, 0, noise)
        counts += np.where(is_consensus, 100 - counts.sum(axis=0), 0)
        lines.append(f">SIM{number:04d}\t{name}")
        lines += [f"{base} [ {' '.join(map(str, row))} ]" for base, row in zip("ACGT", counts, strict=True)]
    return "\n".join(lines) + "\n"


def generate_genes_gtf(promoters: Loci, names: list[str], rng: np.random.Generator) -> str:
    """Return a GTF with one gene per promoter, whose TSS is the promoter's midpoint, on a random strand."""
    lines = []
    for row, name in enumerate(names):
        tss = (promoters.start[row] + promoters.end[row]) // 2 + 1
        start, end, strand = (tss, tss + 1500, "+") if rng.random() < 0.5 else (tss - 1500, tss, "-")
        line_template = (
            f"{promoters.chromosomes[promoters.chrom[row]]}\tsimulated\t{{}}\t{start}\t{end}\t.\t{strand}\t.\t"
        )
        attributes = f'gene_id "{name}"; gene_name "{name}";'
        lines += [
            line_template.format("gene") + attributes,
            line_template.format("transcript") + f'{attributes} transcript_id "{name}.1";',
        ]
    return "\n".join(lines) + "\n"


def generate_gene_sets_gmt(
    genes: list[str], gene_programmes: IntArray, programmes: tuple[str, ...], rng: np.random.Generator
) -> str:
    """Return a GMT with one gene set per programme, and as many random gene sets."""
    gene_sets = {
        f"{programmes[code]}_genes": np.flatnonzero(gene_programmes == code) for code in np.unique(gene_programmes)
    }
    for number in range(len(gene_sets)):
        gene_sets[f"random_genes_{number + 1}"] = np.flatnonzero(rng.random(len(genes)) < 0.15)
    return "".join(
        "\t".join([name, "simulated", *(genes[row] for row in rows)]) + "\n" for name, rows in gene_sets.items()
    )
