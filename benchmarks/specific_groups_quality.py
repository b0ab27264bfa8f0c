"""Enrichment of known factors in the groups of lineage-specific loci. For docs/quality.md."""

import logging

import numpy as np
import pandas as pd

import chromlineage as cl
from harness import DATA_DIRECTORY

ENCODE_DIRECTORY = DATA_DIRECTORY / "encode_dhs"
MOTIFS = DATA_DIRECTORY / "motifs" / "JASPAR2024_CORE_vertebrates.jaspar"
KNOWN_FACTORS = {"K562": "GATA", "HepG2": "HNF4", "HL-60": "CEBP", "NT2-D1": "POU5F1"}


def report_singleton_expression(name: str) -> None:
    """Print, for loci open in one cell type, the nearest gene's expression there as a z-score across cell types."""
    directory = DATA_DIRECTORY / name
    if (sheet := directory / "samples.tsv").exists():
        loci = cl.master_list(sheet).loci
        calls, levels = cl.binarize(sheet, loci).calls, cl.levels(sheet, loci).levels
    else:
        normalized = cl.levels(counts=directory / "counts.tsv.gz")
        calls, levels = normalized.calls, normalized.levels
    result = cl.locus_cluster(calls, levels=levels)
    genes = cl.enrichment(calls, result.groups, genes=directory / "tss.bed.gz").nearest_genes["gene"]
    rna = pd.read_csv(directory / "rna.tsv.gz", sep="\t", index_col=0).reindex(columns=calls.cell_types)
    rna = rna[rna.max(axis=1) > rna.min(axis=1)]
    z_scores = rna.sub(rna.mean(axis=1), axis=0).div(rna.std(axis=1), axis=0).reindex(genes).to_numpy()
    singletons = np.flatnonzero(calls.values.sum(axis=1) == 1)
    singleton_z_scores, is_grouped = (
        z_scores[singletons, calls.values[singletons].argmax(axis=1)],
        result.groups.codes[singletons] >= 0,
    )
    cells = [f"{mask.sum():,} | {np.nanmean(singleton_z_scores[mask]):.2f}" for mask in (is_grouped, ~is_grouped)]
    names = result.clusters.query("kind == 'specific'")["group_name"]
    print(f"| {name} | {' | '.join(cells)} | {'; '.join(names)} |")


def report_known_factors() -> None:
    calls = cl.read_calls(ENCODE_DIRECTORY / "calls.tsv.gz")
    hits = cl.motif_scan(calls.loci, MOTIFS, sequences=ENCODE_DIRECTORY / "regions.fa.gz").hits
    print("| Groups | Count | Loci grouped | Cell type | Its group | Leading motif | Known factor: rank, q |")
    for title, specific in (("Default", True), ("`--no-specific`", False)):
        result = cl.locus_cluster(calls, specific=specific)
        motifs = cl.enrichment(calls, result.groups, hits=hits).motifs
        open_fractions = result.profiles.pivot(index="group", columns="cell_type", values="open_share")
        for cell_type, factor in KNOWN_FACTORS.items():
            group = (
                open_fractions[cell_type] / open_fractions.sum(axis=1)
            ).idxmax()  # the most specific to this cell type
            group_motifs = motifs[motifs["group"] == group]
            rank = np.flatnonzero(group_motifs["motif_name"].str.upper().str.contains(factor))[0]
            cells = [
                title,
                result.counts["groups"],
                f"{result.counts['grouped_loci'] / len(calls.loci):.0%}",
                cell_type,
            ]
            cells += [result.groups.titles[group], group_motifs["motif_name"].iloc[0]]
            print("|", " | ".join(map(str, cells)), f"| {factor}: {rank + 1}, {group_motifs['q'].iloc[rank]:.0e} |")


def main() -> None:
    logging.disable(logging.WARNING)
    print("| Study | Lone loci grouped | Their genes' RNA | Set aside | Their genes' RNA | Specific groups |")
    for name in ("immgen", "erythroid_counts", "vision11"):
        report_singleton_expression(name)
    report_known_factors()


if __name__ == "__main__":
    main()
