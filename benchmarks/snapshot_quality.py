"""The automatic minimum size of index sets, and the effect of each form of rescue on the calls. Prints Markdown."""

import logging
from collections.abc import Callable
from dataclasses import replace

import numpy as np

import chromlineage
from chromlineage.analyses.qda_rescue.spec import FORMS
from chromlineage.core.arrays import Array
from chromlineage.core.matrix import Matrix
from chromlineage.simulation.atlas import Atlas, simulate_atlas
from harness import DATA_DIRECTORY

SEEDS = range(1000, 1005)
LOCUS_COUNT = 30_000
rng = np.random.default_rng(0)


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def compute_error_rate(calls: Matrix, truth: Matrix) -> float:
    return float((calls.values != truth.values).mean())


def report_automatic_sizes() -> None:
    print_header("Data", "Loci × cell types", "Size", "Rule", "Abundant sets", "Their share of loci")
    example, immgen = DATA_DIRECTORY / "snapshot_example" / "samples.tsv", DATA_DIRECTORY / "immgen" / "samples.tsv"
    studies = {
        sheet.parent.name: chromlineage.binarize(sheet, chromlineage.master_list(sheet).loci).calls
        for sheet in (example, immgen)
    }
    for name in ("vision11", "encode_dhs", "simulated/blood13", "simulated/atlas78"):
        studies[name] = chromlineage.read_calls(DATA_DIRECTORY / name / "calls.tsv.gz")
    for name, calls in studies.items():
        counts = chromlineage.snapshot_index(calls).counts
        shape = f"{len(calls.loci):,} × {len(calls.cell_types)}"
        sets = f"{counts['abundant_sets']} of {counts['sets']:,}"
        print_row(name, shape, counts["min_size"], counts["min_size_rule"], sets, f"{counts['abundant_share']:.1%}")


def report_rescue_forms() -> None:
    print_header("Data", "Measure", *FORMS)
    for name, signal_file in (("simulated/blood13", "signal.tsv.gz"), ("vision11", "counts.tsv.gz")):
        calls = chromlineage.read_calls(DATA_DIRECTORY / name / "calls.tsv.gz")
        signal = chromlineage.read_signal(DATA_DIRECTORY / name / signal_file, like=calls)
        index_sets = chromlineage.snapshot_index(calls).groups
        results = [chromlineage.qda_rescue(calls, signal, index_sets, form=form) for form in FORMS]
        if (truth_file := DATA_DIRECTORY / name / "true_calls.tsv.gz").exists():
            truth = chromlineage.read_calls(truth_file)
            metric_label = f"Wrong calls, from {compute_error_rate(calls, truth):.2%}"
            print_row(name, metric_label, *(f"{compute_error_rate(result.calls, truth):.2%}" for result in results))
        print_row(name, "Loci moved", *(f"{result.counts['moved_share']:.1%}" for result in results))
        print_row(
            name, f"Meta sets, from {len(index_sets.names)} sets", *(result.counts["meta_sets"] for result in results)
        )
        shuffled = replace(signal, values=rng.permutation(signal.values))
        moved_fractions = [
            chromlineage.qda_rescue(calls, shuffled, index_sets, form=form).counts["moved_share"] for form in FORMS
        ]
        print_row(name, "Loci moved by shuffled signal", *(f"{fraction:.1%}" for fraction in moved_fractions))
        scaled_signal = replace(signal, values=signal.values * np.r_[100, np.ones(len(calls.cell_types) - 1)])
        scaled_results = [chromlineage.qda_rescue(calls, scaled_signal, index_sets, form=form) for form in FORMS]
        changed_counts = [
            np.count_nonzero(
                (result.groups.codes != scaled_result.groups.codes)
                | (result.meta_groups.codes != scaled_result.meta_groups.codes)
            )
            for result, scaled_result in zip(results, scaled_results, strict=True)
        ]
        print_row(name, "Loci in another set or meta set with one signal × 100", *changed_counts)


def make_signal_transform(transform: Callable[[Array], Array]) -> Callable[[Atlas], Atlas]:
    return lambda atlas: replace(atlas, signal=replace(atlas.signal, values=transform(atlas.signal.values)))


def correct_calls(atlas: Atlas, fraction: float = 0.75) -> Atlas:
    is_corrected = rng.random(atlas.calls.values.shape) < fraction
    return replace(
        atlas, calls=replace(atlas.calls, values=np.where(is_corrected, atlas.true_calls.values, atlas.calls.values))
    )


def report_simulations() -> None:
    print_header("Cell types", "Condition", "Wrong calls before", "After", "Errors removed, least to most")
    conditions: list[tuple[int, str, Callable[[Atlas], Atlas]]] = [
        *((cell_type_count, "as simulated", lambda atlas: atlas) for cell_type_count in (5, 8, 13, 20, 30, 78)),
        (13, "signal as Poisson counts", make_signal_transform(rng.poisson)),
        (
            13,
            "signal 4 times as noisy",
            make_signal_transform(lambda signal: signal * rng.lognormal(0, 0.97, signal.shape)),
        ),
        (13, "3 in 4 errors already mended", correct_calls),
        *((cell_type_count, "3 in 4 errors already mended", correct_calls) for cell_type_count in (5, 30)),
        (13, "9 in 10 errors already mended", lambda atlas: correct_calls(atlas, 0.9)),
    ]
    for cell_type_count, condition, perturb in conditions:
        error_rates = []
        for seed in SEEDS:
            atlas = perturb(simulate_atlas(cell_type_count, LOCUS_COUNT, 8, seed))
            result = chromlineage.qda_rescue(atlas.calls, atlas.signal, chromlineage.snapshot_index(atlas.calls).groups)
            error_rates.append([compute_error_rate(calls, atlas.true_calls) for calls in (atlas.calls, result.calls)])
        before, after = np.array(error_rates).T
        error_reductions = 1 - after / before
        print_row(
            cell_type_count,
            condition,
            f"{before.mean():.2%}",
            f"{after.mean():.2%}",
            f"{error_reductions.min():.0%} to {error_reductions.max():.0%}",
        )


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    report_automatic_sizes()
    report_rescue_forms()
    report_simulations()
