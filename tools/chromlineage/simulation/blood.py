"""A small blood lineage with every input type, for the demo and test-data/."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from chromlineage.core.arrays import BoolArray, IntArray
from chromlineage.core.grouping import NO_GROUP, UBIQUITOUS, Grouping
from chromlineage.core.lineage import Lineage
from chromlineage.core.matrix import Matrix
from chromlineage.core.names import sort_naturally
from chromlineage.io.writing.writers import Content
from chromlineage.simulation import tracks
from chromlineage.simulation.atlas import Atlas, generate_spaced_loci, simulate_observations
from chromlineage.simulation.counts import generate_count_files
from chromlineage.simulation.expression import generate_expression_files
from chromlineage.simulation.genome import (
    generate_gene_sets_gmt,
    generate_genes_gtf,
    generate_genome_fasta,
    generate_jaspar_motifs,
)

CHILDREN_BY_PARENT = {
    "HSC": ("CMP", "CLP"),
    "CMP": ("MEP", "GMP"),
    "MEP": ("Ery", "Mega"),
    "GMP": ("Mono", "Neut"),
    "CLP": ("proB", "NK", "preT"),
    "proB": ("B",),
    "preT": ("CD4_T", "CD8_T"),
}
UNSAMPLED_CELL_TYPE = "preT"
OMITTED_EDGE = ("Mono", "Microglia")  # simulated as a child of monocytes, but omitted from the tree file
REPLICATED_CELL_TYPE = "B"
# Each programme's cell types, and the name and consensus sequence of the motif that is planted in its loci.
PROGRAMMES = {
    UBIQUITOUS: ((), "SP-like", "GGGGGCGGGGCC"),
    "progenitor": (("HSC", "CMP", "CLP", "MEP", "GMP"), "HOX-like", "TGATTTATGGCC"),
    "erythroid": (("MEP", "Ery", "Mega"), "GATA-like", "ACAGATAAGGAT"),
    "myeloid": (("GMP", "Mono", "Neut", "Microglia"), "CEBP-like", "GATTGCGCAATC"),
    "B_lineage": (("CLP", "proB", "B"), "EBF-like", "ATTCCCTAGGGAAT"),
    "T_NK": (("NK", "preT", "CD4_T", "CD8_T"), "TCF-like", "ACATCAAAGGGA"),
    "lymphoid": (("CLP", "proB", "B", "NK", "preT", "CD4_T", "CD8_T"), "RUNX-like", "TCTGTGGTTTGC"),
}
# The member of each motif's family that is expressed with its programme, and one that is not.
TRANSCRIPTION_FACTORS = {
    "erythroid": ("Gata1", "Gata4"),
    "myeloid": ("Cebpa", "Cebpe"),
    "B_lineage": ("Ebf1", "Ebf2"),
    "lymphoid": ("Runx3", "Runx2"),
}
_LOCI_PER_GENE = 7
_REPLICATE_LOG_SD = 0.25
_VCF_HEADER = b"""##fileformat=VCFv4.2
##INFO=<ID=PIP,Number=1,Type=Float,Description="Posterior inclusion probability">
#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO
"""
KNOCKOUT = ("B_lineage", ("HSC", "CLP", "proB", "B"))  # the programme that fails to open, and the sampled cell types


def simulate_blood_study(locus_count: int = 8_000, seed: int = 0) -> dict[str, Content]:
    """Return the input files by name, and the ground truth under `truth/`."""
    rng = np.random.default_rng(seed)
    edges = [(parent, child) for parent, children in CHILDREN_BY_PARENT.items() for child in children]
    lineage = Lineage.from_edges([*edges, OMITTED_EDGE])
    programme_names = tuple(PROGRAMMES)
    is_active = np.array(
        [[not cell_types or node in cell_types for node in lineage.names] for cell_types, _, _ in PROGRAMMES.values()]
    )
    codes, gene_programmes = _assign_programmes(locus_count // _LOCI_PER_GENE, len(programme_names), rng)
    true_programmes = Grouping(generate_spaced_loci(len(codes), 3, rng), programme_names, codes)
    atlas = simulate_observations(lineage, is_active, true_programmes, rng, open_level=1.0)
    is_promoter = atlas.programmes.codes == programme_names.index(UBIQUITOUS)
    genes = [f"Gene{number + 1}" for number in range(len(gene_programmes))]
    consensus_by_programme = {name: consensus for name, (_, _, consensus) in PROGRAMMES.items()}
    sampled_cell_types = sort_naturally(set(lineage.names) - {UNSAMPLED_CELL_TYPE})
    chromosome_sizes = pd.Series(tracks.compute_chromosome_sizes(atlas.calls.loci)).reset_index()
    files, sample_sheet = _generate_sample_files(atlas, sampled_cell_types, is_promoter, rng)
    return {
        **files,
        "samples.tsv": sample_sheet,
        **_generate_knockout_files(_simulate_knockout_signal(atlas), sample_sheet, np.random.default_rng([seed, 2])),
        "tree.csv": tracks.render_tree_csv(Lineage.from_edges(edges)),
        "genome.fa.gz": tracks.compress_gzip(
            generate_genome_fasta(atlas.programmes, consensus_by_programme, is_promoter, rng)
        ),
        "chrom.sizes": tracks.render_headerless_table(chromosome_sizes),
        "blacklist.bed": tracks.render_headerless_table(
            chromosome_sizes.assign(start=0, end=5_000)[["index", "start", "end"]]
        ),
        "motifs.jaspar": generate_jaspar_motifs(
            {motif: consensus for _, motif, consensus in PROGRAMMES.values()}, 13, rng
        ),
        "genes.gtf": generate_genes_gtf(
            true_programmes.loci.take(codes == programme_names.index(UBIQUITOUS)), genes, rng
        ),
        "gene_sets.gmt": generate_gene_sets_gmt(genes, gene_programmes, programme_names, rng),
        "EBF_ChIP.narrowPeak": _generate_chip_peaks(atlas, "B_lineage", "B", rng),
        "red_cell_variants.vcf": _generate_trait_variants(atlas, "erythroid", np.random.default_rng([seed, 2])),
        "state_colors.txt": tracks.render_headerless_table(pd.Series(tracks.STATE_COLOURS).reset_index()),
        **generate_count_files(
            atlas.signal.select_cell_types(sampled_cell_types),
            _simulate_knockout_signal(atlas),
            np.random.default_rng([seed, 1]),
        ),
        **generate_expression_files(
            pd.DataFrame(is_active, programme_names, lineage.names)[list(sampled_cell_types)],
            {gene: programme_names[code] for gene, code in zip(genes, gene_programmes, strict=True)},
            TRANSCRIPTION_FACTORS,
            np.random.default_rng([seed, 17]),
        ),
        "truth/programmes.tsv": atlas.programmes,
        "truth/calls.tsv": atlas.true_calls.select_cell_types(sampled_cell_types),
    }


def _assign_programmes(gene_count: int, programme_count: int, rng: np.random.Generator) -> tuple[IntArray, IntArray]:
    """Return the programme codes of the loci and of the genes.

    Each gene has a ubiquitous promoter, flanked by loci that are enriched for the gene's programme.
    """
    gene_programmes = rng.integers(1, programme_count, gene_count)
    shape = (gene_count, _LOCI_PER_GENE)
    uniform_draws = rng.random(shape)
    codes = np.select(
        [uniform_draws < 0.45, uniform_draws < 0.8],
        [gene_programmes[:, None], rng.integers(1, programme_count, shape)],
        NO_GROUP,
    )
    codes[:, _LOCI_PER_GENE // 2] = 0
    return codes.ravel(), gene_programmes


def _generate_sample_files(
    atlas: Atlas, sampled_cell_types: tuple[str, ...], is_promoter: BoolArray, rng: np.random.Generator
) -> tuple[dict[str, Content], pd.DataFrame]:
    loci = atlas.calls.loci
    files: dict[str, Content] = {}
    sheet_rows, noise_rng = [], np.random.default_rng(len(loci))
    for cell_type in sampled_cell_types:
        column = atlas.calls.cell_types.index(cell_type)
        is_called, signal, is_open = (
            matrix.values[:, column] for matrix in (atlas.calls, atlas.signal, atlas.true_calls)
        )
        states_path = f"states/{cell_type}.bed.gz"
        files[states_path] = tracks.compress_gzip(tracks.generate_state_track(loci, is_open, signal, is_promoter))
        for replicate in ("1", "2") if cell_type == REPLICATED_CELL_TYPE else ("",):
            stem = cell_type + (replicate and f"_rep{replicate}")
            is_false_positive = rng.random(len(loci)) < (0.03 if replicate else 0)
            noise = noise_rng.lognormal(0, _REPLICATE_LOG_SD, len(loci)) if replicate else 1
            peaks_path, signal_path = f"peaks/{stem}.narrowPeak", f"signal/{stem}.bedGraph.gz"
            files[peaks_path] = tracks.generate_narrowpeak(loci, is_called | is_false_positive, signal, rng)
            files[signal_path] = tracks.compress_gzip(
                tracks.generate_bedgraph(loci, signal * rng.uniform(0.7, 1.4) * noise)
            )
            sheet_rows.append((cell_type, replicate, peaks_path, signal_path, states_path))
    return files, pd.DataFrame(sheet_rows, columns=["cell_type", "replicate", "peaks", "signal", "states"])


def _generate_knockout_files(
    signal: Matrix, wild_type_sheet: pd.DataFrame, rng: np.random.Generator
) -> dict[str, Content]:
    """Return two replicate tracks per cell type of the knockout, and a sample sheet with both conditions."""
    files: dict[str, Content] = {}
    rows = []
    for (cell_type, values), replicate in product(zip(signal.cell_types, signal.values.T, strict=True), "12"):
        signal_path = f"knockout/{cell_type}_knockout_rep{replicate}.bedGraph.gz"
        noise = rng.lognormal(0, _REPLICATE_LOG_SD, len(values))
        files[signal_path] = tracks.compress_gzip(tracks.generate_bedgraph(signal.loci, values * noise))
        rows.append((cell_type, replicate, "", signal_path, "", "knockout"))
    sheet = wild_type_sheet.assign(condition="wild_type")
    return files | {"knockout_samples.tsv": pd.concat([sheet, pd.DataFrame(rows, columns=sheet.columns)])}


def _simulate_knockout_signal(atlas: Atlas) -> Matrix:
    """Return the signal of the knockout, in which the loci of the affected programme keep their HSC values."""
    programme, cell_types = KNOCKOUT
    is_affected = atlas.programmes.codes == atlas.programmes.names.index(programme)
    signal = atlas.signal.select_cell_types(cell_types)
    return replace(
        signal, values=np.where(is_affected[:, None], atlas.signal.select_cell_types(["HSC"]).values, signal.values)
    )


def _generate_chip_peaks(atlas: Atlas, programme: str, cell_type: str, rng: np.random.Generator) -> bytes:
    """Return ChIP-seq peaks at 50% of the open loci of `programme` in `cell_type`, and at 4% of its other open loci."""
    column = atlas.calls.cell_types.index(cell_type)
    binding_probability = np.where(atlas.programmes.codes == atlas.programmes.names.index(programme), 0.5, 0.04)
    is_bound = atlas.true_calls.values[:, column] & (rng.random(len(binding_probability)) < binding_probability)
    return tracks.generate_narrowpeak(atlas.calls.loci, is_bound, atlas.signal.values[:, column], rng)


def _generate_trait_variants(atlas: Atlas, programme: str, rng: np.random.Generator) -> bytes:
    """Return a VCF with variants in 20% of the loci, with high posteriors in `programme` and low ones elsewhere."""
    rows = np.flatnonzero(rng.random(len(atlas.calls.loci)) < 0.2)
    is_causal = atlas.programmes.codes[rows] == atlas.programmes.names.index(programme)
    posteriors = np.where(is_causal, rng.beta(4, 2, len(rows)), rng.beta(1, 20, len(rows)))
    loci = atlas.calls.loci.take(rows).to_frame()
    columns = {"chrom": loci["chrom"], "pos": (loci["start"] + loci["end"]) // 2, "id": [f"var{row}" for row in rows]}
    info = [f"PIP={posterior:.3f}" for posterior in posteriors]
    return _VCF_HEADER + tracks.render_headerless_table(
        pd.DataFrame(columns).assign(ref="N", alt="A", qual=".", filter=".", info=info)
    )
