"""Explained variance and recovery of simulated programmes by `locus-cluster`. For docs/quality.md."""

import logging

import numpy as np
from sklearn.metrics import adjusted_rand_score

import chromlineage as cl
from chromlineage.simulation.atlas import simulate_atlas
from harness import DATA_DIRECTORY

SEEDS = (0, 1, 2)
# (cell type count, programme count, seed)
SIMULATIONS = [(60, 20, 11), (70, 20, 12), (78, 20, 13), (100, 20, 14), (200, 20, 15), (24, 10, 16), (11, 6, 17)]
SIMULATED_LOCUS_COUNT = 60_000


def format_range(values: list[float], format_spec: str = ".2f") -> str:
    return "–".join(dict.fromkeys(format(value, format_spec) for value in (min(values), max(values)))) if values else ""


def report_study(name: str, calls: cl.Matrix, truth: cl.Grouping | None = None, seeds: tuple[int, ...] = SEEDS) -> None:
    is_eligible = calls.values.sum(axis=1) >= 3
    runs = [cl.locus_cluster(calls, specific=False, seed=seed) for seed in seeds]
    unrefined = cl.locus_cluster(calls, refine=False, specific=False)

    def format_recovery(results: list) -> str:
        if truth is None:
            return ""
        has_true_group = is_eligible & (truth.codes >= 0)
        return format_range(
            [adjusted_rand_score(truth.codes[has_true_group], run.groups.codes[has_true_group]) for run in results]
        )

    first_codes, *other_codes = (run.groups.codes[is_eligible] for run in runs)
    cells = [
        name,
        format_range([run.counts["groups"] for run in runs], "d"),
        format_range([np.mean(run.groups.codes[is_eligible] >= 0) for run in runs], ".0%"),
        format_range([run.counts["explained"] for run in runs]),
        format_recovery(runs),
        format_range([adjusted_rand_score(first_codes, codes) for codes in other_codes]),
        f"{unrefined.counts['groups']}, {unrefined.counts['explained']:.2f}",
        format_recovery([unrefined]),
    ]
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    logging.disable(logging.WARNING)
    print("| Data | Groups | Grouped | Explained | ARI | Between seeds | Unrefined: groups, explained | ARI |")
    sheet = DATA_DIRECTORY / "immgen" / "samples.tsv"
    report_study("ImmGen, 23", cl.binarize(sheet, cl.master_list(sheet).loci).calls)
    report_study("ENCODE DNase, 24", cl.read_calls(DATA_DIRECTORY / "encode_dhs" / "calls.tsv.gz"))
    report_study("VISION, 11", cl.read_calls(DATA_DIRECTORY / "vision11" / "calls.tsv.gz"))
    calls = cl.read_calls(DATA_DIRECTORY / "simulated" / "atlas78" / "calls.tsv.gz")
    report_study(
        "atlas78", calls, cl.read_groups(DATA_DIRECTORY / "simulated" / "atlas78" / "groups.tsv.gz", calls.loci)
    )
    for cell_type_count, programme_count, seed in SIMULATIONS:
        atlas = simulate_atlas(cell_type_count, SIMULATED_LOCUS_COUNT, programme_count, seed)
        report_study(f"Simulated, {cell_type_count}", atlas.calls, atlas.programmes, seeds=SEEDS[:1])


if __name__ == "__main__":
    main()
