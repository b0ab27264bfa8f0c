"""Gains and losses on real studies. Prints tables of docs/quality.md; arguments name the sections to run."""

import logging
import runpy
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

import chromlineage
from branching_studies import print_header, print_row
from chromlineage import Lineage, Matrix
from chromlineage.analyses.branches.result import BranchesResult
from chromlineage.analyses.levels.changes import fit_levels
from chromlineage.core.samples import Sample
from chromlineage.io.study.peaks import load_peaks
from chromlineage.io.study.samples import read_samples
from chromlineage.io.writing.output import save_file
from harness import DATA_DIRECTORY
from voom_peer import run_voom

PEAK_STUDIES, COUNT_STUDIES = ("immgen", "erythroid_peaks"), ("erythroid_counts", "vision11")
TWO_NODE_TREE = Lineage.from_edges(["ab"])


@dataclass(frozen=True)
class StudyInputs:
    tree: Lineage
    samples: list[Sample] | None = None
    counts: Matrix | None = None

    def drop_cell_type(self, cell_type: str) -> StudyInputs:
        if self.samples is not None:
            return replace(self, samples=[sample for sample in self.samples if sample.cell_type != cell_type])
        return replace(
            self, counts=self.counts.select_cell_types([name for name in self.counts.cell_types if name != cell_type])
        )

    def run_branches(self, loci: chromlineage.Loci | None = None) -> BranchesResult:
        """Run `branches` with the inputs that `run` passes to it."""
        if self.counts is None:
            loci = loci or chromlineage.master_list(self.samples).loci
            calls, normalized = chromlineage.binarize(self.samples, loci).calls, chromlineage.levels(self.samples, loci)
        else:
            normalized = chromlineage.levels(self.samples, counts=self.counts)
            calls = normalized.calls
        return chromlineage.branches(calls, self.tree, normalized.levels, permutations=0)


@cache
def load_study(name: str) -> StudyInputs:
    tree = chromlineage.read_lineage(next((DATA_DIRECTORY / name).glob("tree.*")))
    if name in PEAK_STUDIES:
        return StudyInputs(tree, load_peaks(read_samples(DATA_DIRECTORY / name / "samples.tsv")))
    sheet = read_samples(DATA_DIRECTORY / name / "samples_control.tsv") if name == "ciona" else None
    return StudyInputs(tree, sheet, chromlineage.read_signal(DATA_DIRECTORY / name / "counts.tsv.gz"))


@cache
def run_full_study(name: str) -> BranchesResult:
    return load_study(name).run_branches()


def count_changes(result: BranchesResult) -> pd.Series:
    return result.branches.set_index("child")[["gains", "losses"]].sum(axis=1)


def convert_counts_to_peaks(counts: Matrix, min_count: int) -> list[Sample]:
    """Emulate a deeply sequenced study with only peaks: the loci with at least `min_count` reads, scored by count."""
    loci = counts.loci.to_frame().drop(columns="id")
    columns = zip(counts.cell_types, counts.values.T, strict=True)
    return read_samples({name: loci.assign(score=values)[values >= min_count] for name, values in columns})


def report_rna_agreement() -> None:
    score_branches = runpy.run_path(str(DATA_DIRECTORY.parent / "tools" / "score_changes.py"))["score_branches"]
    print_header("Agreement with RNA-seq", "Study", "Evidence", "`branches`", "Direct comparison of the calls")
    results = [
        (name, run_full_study(name).counts["evidence"], run_full_study(name))
        for name in (*PEAK_STUDIES, *COUNT_STUDIES)
    ]
    for name, min_count in zip(COUNT_STUDIES, (50, 15), strict=True):
        inputs = load_study(name)
        result = StudyInputs(inputs.tree, convert_counts_to_peaks(inputs.counts, min_count)).run_branches(
            inputs.counts.loci
        )
        results.append((name, f"peaks made of {min_count} reads or more", result))
    for name, input_type, result in results:
        with tempfile.TemporaryDirectory() as temporary_directory:
            result.save(Path(temporary_directory) / "branches")
            save_file(Path(temporary_directory) / "calls.tsv", result.calls)
            mean_scores = score_branches(DATA_DIRECTORY / name, Path(temporary_directory))[["listed", "direct"]].mean()
        print_row(f"`{name}`", input_type, *(f"{mean_score:.3f}" for mean_score in mean_scores))
    call_only_branches = chromlineage.branches(
        DATA_DIRECTORY / "vision11" / "calls.tsv.gz", load_study("vision11").tree
    ).branches
    print("\nGains of vision11, from its calls alone:", call_only_branches.set_index("child")["gains"].to_dict())
    print("and from its counts:", run_full_study("vision11").branches["gains"].tolist())


def report_null_comparisons() -> None:
    print_header("Nothing changed", "Study", "Child", "Changes", "Of")
    for name in PEAK_STUDIES:
        max_fraction = 0.0
        for sample in load_study(name).samples[::3]:
            top_peaks = sample.peaks.take(sample.peaks.score > np.median(sample.peaks.score))
            result = StudyInputs(
                TWO_NODE_TREE, [Sample("a", peaks=sample.peaks), Sample("b", peaks=top_peaks)]
            ).run_branches()
            max_fraction = max(max_fraction, len(result.changes) / len(sample.peaks))
        print_row(
            f"`{name}`", "the parent's stronger half of peaks; the worst sample", f"{max_fraction:.2%}", "its peaks"
        )
    rng = np.random.default_rng(0)
    for name in (*COUNT_STUDIES, "ciona"):
        counts, max_change_count = load_study(name).counts, 0
        for library in counts.values.T[:12].astype(int):
            thinned = rng.binomial(library, 0.2)
            split_counts = Matrix(counts.loci, ("a", "b"), np.c_[library - thinned, thinned])
            max_change_count = max(
                max_change_count, len(StudyInputs(TWO_NODE_TREE, counts=split_counts).run_branches().changes)
            )
        print_row(f"`{name}`", "a fifth of one library; the worst", max_change_count, f"{len(counts.loci):,} loci")
    samples, loci = load_study("erythroid_peaks").samples, run_full_study("erythroid_peaks").calls.loci
    for day in ("d10", "d11", "d12", "d16"):
        new_names = {(day, "1"): "a", (day, "2"): "b"}
        relabelled_samples = [
            replace(sample, cell_type=new_names.get((sample.cell_type, sample.replicate), sample.cell_type))
            for sample in samples
        ]
        result = StudyInputs(TWO_NODE_TREE, relabelled_samples).run_branches(loci)
        call_difference_count = np.not_equal(*result.calls.select_cell_types(["a", "b"]).values.T).sum()
        print_row(
            "`erythroid_peaks`",
            f"the other replicate of {day}",
            len(result.changes),
            f"{call_difference_count:,} direct",
        )


def report_replicate_splits() -> None:
    sheet = pd.read_csv(DATA_DIRECTORY / "ciona" / "samples_control.tsv", sep="\t").query("cell_type == 'heart_10hpf'")
    change_counts, voom_counts = [], []
    for first_half in list(combinations(range(6), 3))[:10]:
        split_sheet = sheet.assign(cell_type=np.where(np.isin(range(6), first_half), "a", "b"))
        change_counts.append(
            len(StudyInputs(TWO_NODE_TREE, split_sheet, load_study("ciona").counts).run_branches().changes)
        )
        voom_counts.append(
            int((run_voom(DATA_DIRECTORY / "ciona" / "counts.tsv.gz", split_sheet, ["ab"]).q < 0.05).sum())
        )
    print(f"\nThe ten ways to halve the heart_10hpf controls: {change_counts} changes; limma-voom {voom_counts}")


def report_voom_agreement() -> None:
    print_header("Beside limma-voom", "Study", "Contrast", "Loci", "limma-voom", "r of all fold changes", "CPU seconds")
    tcells = pd.read_csv(DATA_DIRECTORY / "tcells" / "samples.tsv", sep="\t")
    sheets = {
        "ciona": pd.read_csv(DATA_DIRECTORY / "ciona" / "samples_control.tsv", sep="\t"),
        "tcells": tcells.assign(cell_type=tcells["cell_type"] + "_" + tcells["condition"]).drop(columns="condition"),
    }
    naive = "TeffNaive_resting"
    contrasts = {
        "ciona": [("heart_6hpf", "heart_10hpf"), ("heart_10hpf", "heart_18hpf")],
        "tcells": [
            (naive, "TeffMem_resting"),
            ("TCD8naive_resting", "TCD8EM_resting"),
            (naive, "TeffNaive_stimulated"),
        ],
    }
    for name, sheet in sheets.items():
        path, edges = DATA_DIRECTORY / name / "counts.tsv.gz", contrasts[name]
        counts, voom_result = chromlineage.read_signal(path), run_voom(path, sheet, edges)
        tree = Lineage.from_edges(edges + [(naive, "TCD8naive_resting")] * (name == "tcells"))
        for _ in range(2):  # the first iteration is a warm-up that includes the imports
            start_time = time.process_time()
            normalized = chromlineage.levels(sheet, counts=counts, threads=1)
            change_counts = count_changes(
                chromlineage.branches(normalized.calls, tree, normalized.levels, permutations=0, threads=1)
            )
            seconds = time.process_time() - start_time
        model = fit_levels(normalized.levels)
        for (parent, child), fold_change, q in zip(edges, voom_result.log2_fold_change, voom_result.q, strict=True):
            contrast = model.difference(model.group_of(child), model.group_of(parent))
            correlation = np.corrcoef(contrast.log2_fold_change, fold_change[contrast.rows])[0, 1]
            times = f"{seconds:.2f} against {voom_result.cpu_seconds:.2f}"
            print_row(
                f"`{name}`", f"{parent} to {child}", change_counts[child], (q < 0.05).sum(), f"{correlation:.3f}", times
            )


def report_leave_one_out_stability() -> None:
    print_header("Leaving out each cell type", "Study", "Median shift of a branch's gains or losses", "Largest")
    for name in (*PEAK_STUDIES, *COUNT_STUDIES, "ciona"):
        full_counts, relative_shifts = (
            run_full_study(name).branches.set_index(["parent", "child"])[["gains", "losses"]],
            [],
        )
        sampled = set(run_full_study(name).calls.cell_types)
        for excluded in sorted(sampled)[:: 2 if name == "immgen" else 1]:
            reduced_counts = (
                load_study(name).drop_cell_type(excluded).run_branches().branches.set_index(["parent", "child"])
            )
            common_edges = [
                edge for edge in full_counts.index if set(edge) <= sampled - {excluded} and edge in reduced_counts.index
            ]
            shift = (reduced_counts.loc[common_edges, ["gains", "losses"]] / full_counts.loc[common_edges] - 1).abs()
            relative_shifts += shift[full_counts.loc[common_edges] >= 100].stack().dropna().tolist()
        print_row(f"`{name}`", f"{np.median(relative_shifts):.1%}", f"{max(relative_shifts):.1%}")


def report_ancestral_state_accuracy() -> None:
    print_header(
        "Hiding each inner cell type", "Study", "Nodes", "Wrong calls over copying the parent", "Better", "Bands"
    )
    for name in ("immgen", *COUNT_STUDIES):
        full_result, error_ratios, probability_arrays, truth_arrays = run_full_study(name), [], [], []
        edges = full_result.branches[["parent", "child"]].to_numpy()
        parent_by_child, sampled = {child: parent for parent, child in edges}, full_result.calls.cell_types
        for node in sorted(set(edges[:, 0]) & set(parent_by_child) & set(sampled)):
            parent = parent_by_child[node]
            while parent in parent_by_child and parent not in sampled:
                parent = parent_by_child[parent]
            if parent in sampled:
                probabilities = (
                    load_study(name)
                    .drop_cell_type(node)
                    .run_branches(full_result.calls.loci)
                    .progenitors.select_cell_types([node])
                    .values
                )
                true_states, parent_states = (
                    full_result.calls.select_cell_types([cell_type]).values for cell_type in (node, parent)
                )
                error_ratios.append(((probabilities > 0.5) != true_states).sum() / (parent_states != true_states).sum())
                probability_arrays.append(probabilities), truth_arrays.append(true_states)
        probabilities, true_states = np.concatenate(probability_arrays), np.concatenate(truth_arrays)
        bin_masks = [np.digitize(probabilities, (0.1, 0.5, 0.9)) == bin_index for bin_index in range(4)]
        calibration = "; ".join(
            f"{probabilities[in_bin].mean():.2f}: {true_states[in_bin].mean():.2f}" for in_bin in bin_masks
        )
        print_row(
            f"`{name}`",
            len(error_ratios),
            f"{np.mean(error_ratios):.2f}",
            sum(ratio < 1 for ratio in error_ratios),
            calibration,
        )


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    sections = {
        "rna": report_rna_agreement,
        "nulls": report_null_comparisons,
        "halves": report_replicate_splits,
        "replicates": report_voom_agreement,
        "others": report_leave_one_out_stability,
        "hidden": report_ancestral_state_accuracy,
    }
    for section_name, run_section in sections.items():
        if section_name in sys.argv or len(sys.argv) == 1:
            run_section()
