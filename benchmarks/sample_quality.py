"""Sample QC: detection of corrupted samples in real studies, and false positives on clean ones. Prints Markdown."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

import chromlineage as cl
from chromlineage.core.loci import Peaks
from chromlineage.core.samples import Sample
from chromlineage.io.intervals.peaks import read_peaks
from chromlineage.io.study.peaks import load_peaks, read_sample_peaks
from chromlineage.io.study.samples import read_samples
from harness import DATA_DIRECTORY

rng = np.random.default_rng(0)


def shift_peaks(peaks: Peaks) -> Peaks:
    return replace(peaks, start=peaks.start + 50_000, end=peaks.end + 50_000, summit=peaks.summit + 50_000)


def make_chromosome_filter(*names: str) -> Callable[[Peaks], Peaks]:
    return lambda peaks: peaks.take(~np.isin(np.array(peaks.chromosomes)[peaks.chrom], names))


def make_chr1_renamer(new_name: str) -> Callable[[Peaks], Peaks]:
    return lambda peaks: replace(
        peaks, chromosomes=tuple(new_name if chromosome == "chr1" else chromosome for chromosome in peaks.chromosomes)
    )


def select_top_peaks(peaks: Peaks, peak_count: int) -> Peaks:
    return peaks.take(np.argsort(-peaks.score)[:peak_count])


CORRUPTIONS: dict[str, tuple[Callable[[Peaks], Peaks], str]] = {
    "Moved by 50,000 bases": (shift_peaks, "genome build"),
    "Without chr2": (make_chromosome_filter("chr2"), "'chr2'"),
    "Without chr19": (make_chromosome_filter("chr19"), "'chr19'"),
    "chr1 spelled `chr01`": (make_chr1_renamer("chr01"), "'chr01'"),
    "chr1 spelled `NC_000067.7`": (make_chr1_renamer("NC_000067.7"), "'NC_000067.7'"),
    "Cut to 50 peaks": (lambda peaks: select_top_peaks(peaks, 50), "only 50 peaks"),
}
BENIGN_PERTURBATIONS: dict[str, Callable[[Peaks], Peaks]] = {
    "without chrY": make_chromosome_filter("chrY"),
    "cut to its strongest quarter": lambda peaks: select_top_peaks(peaks, len(peaks) // 4),
    "cut to a random quarter": lambda peaks: peaks.take(rng.random(len(peaks)) < 0.25),
}


class WarningCollector(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())


def collect_check_messages(**inputs: Any) -> list[str]:
    """Return the errors and warnings of `check`, except the warning about cell types that are not in the tree."""
    logger, collector = logging.getLogger("chromlineage"), WarningCollector()
    logger.handlers, logger.propagate = [collector], False
    try:
        cl.check(**inputs)
    except cl.InputError as error:
        return str(error).splitlines()[:-1] or [str(error)]
    return [message for message in collector.messages if "not in your tree file" not in message]


def iter_perturbed_studies(
    samples: list[Sample], perturb: Callable[[Peaks], Peaks]
) -> Iterator[tuple[Sample, list[Sample]]]:
    for target in samples:
        yield (
            target,
            [
                replace(sample, peaks=perturb(read_sample_peaks(sample))) if sample is target else sample
                for sample in samples
            ],
        )


def report_detection_rates(studies: dict[str, list[Sample]]) -> None:
    print("| One sample | " + " | ".join(f"`{name}`" for name in studies) + " |\n| --- | --- | --- |")
    for label, (perturb, expected_text) in CORRUPTIONS.items():
        cells = []
        for samples in studies.values():
            outcomes = [
                (target, collect_check_messages(samples=perturbed))
                for target, perturbed in iter_perturbed_studies(samples, perturb)
            ]
            detected_count = sum(
                len(messages) == 1 and repr(sample.name) in messages[0] and expected_text in messages[0]
                for sample, messages in outcomes
            )
            cells.append(f"{detected_count} of {len(samples)}")
        print(f"| {label} | " + " | ".join(cells) + " |", flush=True)


def iter_clean_studies(studies: dict[str, list[Sample]]) -> Iterator[tuple[str, dict[str, Any]]]:
    for name, samples in studies.items():
        yield "as published", {"samples": samples, "tree": DATA_DIRECTORY / name / "tree.csv"}
        for label, perturb in BENIGN_PERTURBATIONS.items():
            yield from (
                (f"one sample {label}", {"samples": perturbed})
                for _, perturbed in iter_perturbed_studies(samples, perturb)
            )
        yield "as calls", {"calls": cl.binarize(samples, cl.master_list(samples).loci).calls}
    yield "as published", {"samples": DATA_DIRECTORY / "snapshot_example" / "samples.tsv"}
    for name in ("vision11", "encode_dhs", "simulated/atlas78", "simulated/blood13"):
        yield "as published", {"calls": DATA_DIRECTORY / name / "calls.tsv.gz"}
    for name, reference in (
        ("ciona", "control"),
        ("tcells", "resting"),
        ("erythroid_counts", None),
        ("vision11", None),
    ):
        counts = cl.read_signal(DATA_DIRECTORY / name / "counts.tsv.gz")
        sheet_arguments = (
            {"samples": DATA_DIRECTORY / name / "samples.tsv", "reference": reference} if reference else {}
        )
        yield "as published", {"counts": counts, **sheet_arguments}
        for read_fraction in (0.25, 0.02):
            retained_fractions = np.where(rng.random(len(counts.cell_types)) < 1 / 3, read_fraction, 1)
            thinned = replace(counts, values=rng.binomial(counts.values.astype(np.int64), retained_fractions))
            yield f"a third of the counts thinned to {read_fraction:.0%}", {"counts": thinned, **sheet_arguments}
    for name, options in (("progenitors", {}), ("cortex", {}), ("cortex", {"replicate": "batch"})):
        pseudobulk = cl.pseudobulk(cells=DATA_DIRECTORY / "single_cell" / f"{name}.h5ad", by="cell_type", **options)
        yield "pseudobulks", {"counts": pseudobulk.matrix, "samples": pseudobulk.samples}


def report_false_positives(studies: dict[str, list[Sample]]) -> None:
    run_counts, flagged_counts = Counter[str](), Counter[str]()
    for label, inputs in iter_clean_studies(studies):
        run_counts[label] += 1
        if messages := collect_check_messages(**inputs):
            flagged_counts[label] += 1
            print(label, messages[:3])
    print("| Clean studies | With an alarm |\n| --- | --- |")
    for label, count in run_counts.items():
        print(f"| {label} | {flagged_counts[label]} of {count} |")


def report_assembly_mismatch(samples: list[Sample]) -> None:
    """Print the messages for one hg19 sample (the top erythroid loci) among erythroid peak files on hg38."""
    counts = cl.read_signal(DATA_DIRECTORY / "erythroid_counts" / "counts.tsv.gz").select_cell_types(["P4"])
    hg19_peaks = counts.to_frame().nlargest(40_000, "P4")[["chrom", "start", "end"]]
    print(
        "One sample on hg19:", *collect_check_messages(samples=[*samples, Sample("P4", peaks=read_peaks(hg19_peaks))])
    )


def report_rejected_libraries() -> None:
    accepted, rejected = (
        pd.read_csv(DATA_DIRECTORY / "ciona" / f"{name}.tsv", sep="\t") for name in ("samples", "samples_failed")
    )
    sheet = pd.concat([accepted, rejected], ignore_index=True)
    table = cl.check(sheet, counts=DATA_DIRECTORY / "ciona" / "counts.tsv.gz", reference="control").sample_quality
    print(
        f"Ranks of the rejected libraries among {len(table)}:", *table["rank"][table["sample"].isin(rejected["sample"])]
    )


def main() -> None:
    studies = {
        name: load_peaks(read_samples(DATA_DIRECTORY / name / "samples.tsv")) for name in ("immgen", "erythroid_peaks")
    }
    report_rejected_libraries()
    report_assembly_mismatch(studies["erythroid_peaks"])
    report_detection_rates(studies)
    report_false_positives(studies)


if __name__ == "__main__":
    main()
