"""Recovery of known targets and factors in real studies, and false positives under permutation.

An argument sets the number of permutations.
"""

import logging
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import chromlineage as cl
from chromlineage.analyses.summarize.group_names import binarize_open_fractions
from chromlineage.core.memberships import Memberships
from chromlineage.io.tables.expression import read_expression
from chromlineage.io.tables.groups import read_memberships
from harness import CACHE_DIRECTORY, DATA_DIRECTORY

STUDIES = {
    "erythroid_counts": {"counts": "counts.tsv.gz", "tree": "tree.csv"},
    "immgen": {"samples": "samples.tsv", "tree": "tree.csv"},
    "vision11": {"counts": "counts.tsv.gz", "tree": "tree.nwk"},
    "erythroid_peaks": {"samples": "samples.tsv", "tree": "tree.csv"},
}
GROUPINGS = {"clusters": "locus-cluster/groups.tsv", "branches": "branches/changes.tsv"}
GLOBINS = ["HBA1", "HBA2", "HBB", "HBD", "HBG1", "HBG2"]


def ensure_run_results(study: str) -> Path:
    directory = CACHE_DIRECTORY / "expression" / study
    if not (directory / "summary.json").exists():
        cl.run(
            **{input_name: DATA_DIRECTORY / study / file_name for input_name, file_name in STUDIES[study].items()}
        ).save(directory)
    return directory


def load_inputs(study: str, grouping: str) -> dict[str, Any]:
    directory, genes = ensure_run_results(study), cl.read_genes(DATA_DIRECTORY / study / "tss.bed.gz")
    calls = cl.read_calls(directory / "levels" / "calls.tsv")
    return {
        "calls": calls,
        "groups": read_memberships(directory / GROUPINGS[grouping], calls.loci),
        "expression": read_expression(DATA_DIRECTORY / study / "rna.tsv.gz", genes, calls.cell_types),
        "genes": genes,
        "tree": cl.read_lineage(directory / "lineage.tsv"),
    }


def permute_inputs(inputs: dict[str, Any], permutation_type: str, rng: np.random.Generator) -> dict[str, Any]:
    table, groups = inputs["expression"], inputs["groups"]
    if permutation_type == "loci":
        rows = {
            name: np.sort(rng.choice(len(groups.loci), len(group_rows), replace=False))
            for name, group_rows in groups.rows.items()
        }
        return inputs | {"groups": Memberships(groups.loci, rows)}
    values = rng.permutation(table.values, axis=int(permutation_type == "cell types"))
    return inputs | {"expression": replace(table, values=values)}


def report_error_rates(permutation_count: int) -> None:
    print("study, groups: targets (groups with any) | shuffles with any target, mean targets")
    for study in STUDIES:
        for grouping in GROUPINGS:
            inputs, rng = load_inputs(study, grouping), np.random.default_rng(0)
            observed = cl.expression(**inputs)
            groups_with_targets = observed.group_tests.query("targets > 0")
            line = (
                f"{study}, {grouping}: {len(observed.targets):,} "
                f"({len(groups_with_targets)} of {observed.group_tests['p'].count()})"
            )
            line += f", p {observed.counts['matching_p']:.4f}"
            for permutation_type in ("genes", "cell types", *["loci"] * (grouping == "branches")):
                target_counts = np.array(
                    [
                        len(cl.expression(**permute_inputs(inputs, permutation_type, rng)).targets)
                        for _ in range(permutation_count)
                    ]
                )
                line += (
                    f" | {permutation_type}: {np.count_nonzero(target_counts)}/{permutation_count}, "
                    f"{target_counts.mean():.1f}"
                )
            if observed.agreement is not None:
                line += f" | agreement {observed.agreement['correlation'].mean():.3f}"
            print(line, flush=True)


def report_globin_targets() -> None:
    targets = cl.expression(**load_inputs("erythroid_counts", "branches")).targets
    targets["rank"] = targets.groupby("group").cumcount() + 1
    print(targets[targets["gene"].isin(GLOBINS)].to_string(index=False))


def report_b_cell_factors() -> None:
    """Print the factors per group. No genome is available, so all groups get the same motifs and expression decides."""
    inputs = load_inputs("immgen", "clusters")
    groups, calls = inputs["groups"], inputs["calls"]
    motifs = ["EBF3", "PAX5", "GATA1::TAL1", "TCF7"]
    tests = [(name, motif, 0.001, len(group_rows)) for name, group_rows in groups.rows.items() for motif in motifs]
    table = pd.DataFrame(tests, columns=["group", "motif_name", "q", "size"])
    factors = cl.expression(**inputs, motif_tests=table).factors
    assert factors is not None
    for name, is_open in zip(groups.names, binarize_open_fractions(groups.compute_means(calls.values)), strict=True):
        open_cell_types = pd.Index(calls.cell_types)[is_open]
        for lineage, pattern in {"B": r"B\.", "T": r"T|preT"}.items():
            if len(open_cell_types) and open_cell_types.str.match(pattern).all():
                expressed = factors[(factors["group"] == name) & factors["expressed"]]
                print(
                    lineage,
                    name,
                    *open_cell_types,
                    "->",
                    *(expressed["factor"] + np.where(expressed["follows"], " (follows)", "")),
                )


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    report_globin_targets()
    report_b_cell_factors()
    report_error_rates(int(sys.argv[1]) if len(sys.argv) > 1 else 100)
