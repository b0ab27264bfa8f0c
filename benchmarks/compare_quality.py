"""Compare `compare` with limma-voom on real and on permuted conditions, and evaluate it on simulated changes."""

import logging
import time

import numpy as np
import pandas as pd

import chromlineage
from branching_studies import print_header, print_row
from chromlineage import Matrix
from harness import DATA_DIRECTORY
from voom_peer import run_voom

CONDITIONS_BY_STUDY = {"tcells": ("resting", "stimulated"), "ciona": ("control", "dnFGFR")}
PERMUTATION_COUNT, CHANGED_FRACTION, FOLD_CHANGE = 5, 0.1, 4


def count_differential_loci(study_name: str, counts: Matrix, sheet: pd.DataFrame) -> pd.DataFrame:
    """Count each method's significant loci per cell type, with the design cell type × condition + batch."""
    reference, condition = CONDITIONS_BY_STUDY[study_name]
    normalized = chromlineage.levels(sheet, counts=counts, reference=reference)
    table = chromlineage.compare(normalized.levels).cell_types.query("condition == @condition")
    voom_sheet = sheet.assign(cell_type=sheet["cell_type"] + "_" + sheet["condition"])
    contrasts = [(f"{cell_type}_{reference}", f"{cell_type}_{condition}") for cell_type in table["cell_type"]]
    voom_result = run_voom(DATA_DIRECTORY / study_name / "counts.tsv.gz", voom_sheet, contrasts)
    return table.assign(locus_count=table["up"] + table["down"], voom_count=(voom_result.q < 0.05).sum(axis=1))


def permute_conditions(sheet: pd.DataFrame, conditions: tuple[str, str], rng: np.random.Generator) -> pd.DataFrame:
    labels = sheet[sheet["condition"].isin(conditions)].groupby("cell_type")["condition"].transform(rng.permutation)
    return sheet.assign(condition=labels.reindex(sheet.index).fillna(sheet["condition"]))


def evaluate_simulated_changes(counts: Matrix, sheet: pd.DataFrame, rng: np.random.Generator) -> tuple[float, float]:
    """Return the recall and the false discovery rate of changes simulated in six real replicates.

    `CHANGED_FRACTION` of the loci are binomially thinned to 1 / `FOLD_CHANGE` in either half of the replicates.
    """
    controls = rng.permutation(sheet.query("cell_type == 'heart_10hpf' and condition == 'control'")["sample"])
    values = counts.select_cell_types(controls.tolist()).values.astype(int)
    true_signs = rng.choice(
        [-1, 0, 1], len(values), p=[CHANGED_FRACTION / 2, 1 - CHANGED_FRACTION, CHANGED_FRACTION / 2]
    )
    values = rng.binomial(values, np.where(true_signs[:, None] == np.repeat([1, -1], 3), 1 / FOLD_CHANGE, 1))
    split_sheet = pd.DataFrame({"sample": controls, "cell_type": "heart", "condition": np.repeat(["a", "b"], 3)})
    normalized = chromlineage.levels(split_sheet, counts=Matrix(counts.loci, tuple(controls), values), reference="a")
    differences = chromlineage.compare(normalized.levels).differences
    is_true_positive = true_signs[counts.loci.ids.get_indexer(differences["id"])] == np.where(
        differences["change"] == "up", 1, -1
    )
    return is_true_positive.sum() / np.count_nonzero(true_signs), 1 - is_true_positive.mean()


def main() -> None:
    rng = np.random.default_rng(0)
    print_header("Conditions", "Study", "Cell type", "Samples", "Loci", "limma-voom")
    for name, conditions in CONDITIONS_BY_STUDY.items():
        counts = chromlineage.read_signal(DATA_DIRECTORY / name / "counts.tsv.gz")
        sheet = pd.read_csv(DATA_DIRECTORY / name / "samples.tsv", sep="\t")
        for row in count_differential_loci(name, counts, sheet).itertuples():
            print_row(
                f"`{name}`",
                row.cell_type,
                f"{row.samples} and {row.reference_samples}",
                row.locus_count,
                row.voom_count,
            )
        null_results = pd.concat(
            [
                count_differential_loci(name, counts, permute_conditions(sheet, conditions, rng))
                for _ in range(PERMUTATION_COUNT)
            ]
        )
        print_row(
            f"`{name}`",
            f"all, in {PERMUTATION_COUNT} shuffles",
            "",
            null_results["locus_count"].sum(),
            null_results["voom_count"].sum(),
        )
    recall, false_discovery_rate = np.mean(
        [evaluate_simulated_changes(counts, sheet, rng) for _ in range(PERMUTATION_COUNT)], axis=0
    )
    print(f"\nPlanted in ciona's controls: {recall:.1%} found, {false_discovery_rate:.1%} of the listed false")

    normalized = chromlineage.levels(sheet, counts=counts, reference="control")
    for tool, run_tool in {
        "compare": lambda: chromlineage.compare(normalized.levels, DATA_DIRECTORY / "ciona" / "tree.csv"),
        "locus-cluster": lambda: chromlineage.locus_cluster(normalized.calls),
    }.items():
        start_time = time.process_time()
        run_tool()
        print(f"{tool} on ciona: {time.process_time() - start_time:.2f} s of CPU")


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    main()
