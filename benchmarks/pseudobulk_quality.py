"""Recovery of known biology from pseudobulk samples, and confounding by the number of cells."""

import logging

import anndata
import numpy as np
import pandas as pd

import chromlineage
from harness import DATA_DIRECTORY

SINGLE_CELL_DIRECTORY = DATA_DIRECTORY / "single_cell"
DRAW_COUNT = 5
# Textbook marker genes, chosen before any result was seen.
ERYTHROID_MARKERS = "GATA1 KLF1 TAL1 ZFPM1 EPOR ANK1 SLC4A1 ALAS2 HBB HBD GYPA TFR2 GFI1B NFE2 RHAG SPTA1 ITGA2B TFRC"
MYELOID_MARKERS = "MPO ELANE AZU1 PRTN3 CTSG CEBPA CEBPE CEBPD CSF1R CSF3R LYZ IRF8 SPI1 GFI1 RNASE2 MS4A3 FUT4 CD33"
MAX_TSS_DISTANCE = 50_000


def find_branch_changes(cells: anndata.AnnData, tree: object, **parameters: object) -> pd.DataFrame:
    pseudobulk = chromlineage.pseudobulk(cells, by="cell_type", **parameters)
    normalized = chromlineage.levels(pseudobulk.samples, counts=pseudobulk.matrix)
    return chromlineage.branches(normalized.calls, tree, normalized.levels, permutations=0).changes


def report_marker_genes() -> None:
    cells = anndata.read_h5ad(SINGLE_CELL_DIRECTORY / "progenitors.h5ad")
    branch_changes = find_branch_changes(cells, SINGLE_CELL_DIRECTORY / "progenitors_tree.csv")
    tss = pd.read_csv(DATA_DIRECTORY / "erythroid_counts" / "tss.bed.gz", sep="\t", header=None, comment="#")
    print("| Loci within 50 kb of | Loci | Gained towards MEP | Lost | Gained towards GMP | Lost |")
    for name, genes in ("Erythroid genes", ERYTHROID_MARKERS), ("Myeloid genes", MYELOID_MARKERS), ("Any place", None):
        loci = cells.var.astype({"chrom": str}).reset_index(names="id")
        if genes:
            pairs = loci.merge(tss[tss[3].isin(genes.split())], left_on="chrom", right_on=0)
            loci = pairs[(pairs["start"] - pairs[1]).abs() < MAX_TSS_DISTANCE]
        nearby_changes = branch_changes[branch_changes["id"].isin(loci["id"])]
        change_counts = [
            ((nearby_changes["child"] == child) & (nearby_changes["change"] == change_type)).sum()
            for child in ("MEP", "GMP")
            for change_type in ("gained", "lost")
        ]
        print(f"| {name} | {loci['id'].nunique():,} |", " | ".join(f"{count:,}" for count in change_counts), "|")


def report_unbalanced_splits(name: str, **parameters: object) -> None:
    """Print the false positive rate when the largest cell type is split at random 20:1 into a parent and a child."""
    cells = anndata.read_h5ad(SINGLE_CELL_DIRECTORY / f"{name}.h5ad")
    labels = cells.obs["cell_type"].astype(str).to_numpy(object)
    largest_cell_type = cells.obs["cell_type"].mode()[0]
    cell_indices, changed_fractions = np.flatnonzero(labels == largest_cell_type), []
    for draw in range(DRAW_COUNT):
        split_labels = labels.copy()
        split_labels[np.random.default_rng(draw).choice(cell_indices, len(cell_indices) // 21, replace=False)] = "child"
        cells.obs["cell_type"] = split_labels
        tree = pd.DataFrame({"parent": [largest_cell_type], "child": ["child"]})
        changed_fractions.append(len(find_branch_changes(cells, tree, min_cells=1, **parameters)) / cells.n_vars)
    print(
        f"| `{name}` {parameters or ''} | {len(cell_indices):,} cells of {largest_cell_type} "
        f"| at most {max(changed_fractions):.3%} of the loci |"
    )


def report_cell_count_dependence(**parameters: object) -> None:
    """Print the Spearman correlation between the cell types' numbers of open loci and of cells."""
    pseudobulk = chromlineage.pseudobulk(SINGLE_CELL_DIRECTORY / "cortex.h5ad", by="cell_type", **parameters)
    calls = chromlineage.levels(pseudobulk.samples, counts=pseudobulk.matrix).calls
    cell_counts = pseudobulk.cells.groupby("cell_type")["cells"].sum()
    open_counts = pd.Series(calls.values.sum(axis=0), calls.cell_types)
    correlation = open_counts.corr(cell_counts, "spearman")
    print(
        f"| `cortex` {parameters or ''} | {open_counts.min():,} to {open_counts.max():,} open "
        f"| {correlation:.2f} with cells |"
    )


if __name__ == "__main__":
    logging.getLogger("chromlineage").setLevel(logging.ERROR)
    report_marker_genes()
    report_unbalanced_splits("cortex")
    report_unbalanced_splits("cortex", pool=True)
    report_unbalanced_splits("progenitors")
    report_cell_count_dependence()
    report_cell_count_dependence(pool=True)
