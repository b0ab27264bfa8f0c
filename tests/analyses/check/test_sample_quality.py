import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import chromlineage as cl
from chromlineage.core.loci import Intervals, Loci
from support import TEST_DATA, make_calls, read_tsv, require_shared_data, run_command

SITE_COUNT = 6000
CHROMOSOMES = ("chr1", "chr2", "chr3", "chrY", "scaffold_7")
CELL_TYPES = ("A", "B", "C", "D", "E")


@pytest.fixture(scope="module")
def loci():
    rng = np.random.default_rng(0)
    chrom = np.repeat(np.arange(len(CHROMOSOMES), dtype=np.int32), [2500, 2000, 1280, 200, 20])
    start = rng.integers(1_000, 40_000, SITE_COUNT).cumsum()
    return Loci.from_intervals(Intervals(CHROMOSOMES, chrom, start, start + 400))


@pytest.fixture(scope="module")
def strength():
    """Log-normal accessibility, shape (locus_count, cell_type_count): a common and a cell-type-specific component."""
    rng = np.random.default_rng(1)
    return np.exp(rng.normal(size=(SITE_COUNT, 1)) + rng.normal(size=(SITE_COUNT, len(CELL_TYPES))))


@pytest.fixture
def peaks(loci, strength):
    return {
        name: loci.to_frame().iloc[strength[:, column] > 1, :3].astype({"chrom": str})
        for column, name in enumerate(CELL_TYPES)
    }


@pytest.fixture
def counts(loci, strength):
    names = tuple(f"{name}_rep{replicate}" for name in CELL_TYPES for replicate in (1, 2))
    return cl.Matrix(loci, names, np.random.default_rng(2).poisson(10 * strength.repeat(2, axis=1)).astype("f4"))


def shift_peaks(peaks):
    return peaks.assign(start=peaks["start"] + 50_000, end=peaks["end"] + 50_000)


def replace_column(matrix, column, values):
    changed = matrix.values.copy()
    changed[:, column] = values
    return replace(matrix, values=changed)


def test_shallow_samples_missing_chry_or_scaffolds_and_summits_pass_qc(peaks, caplog):
    peaks["A"] = peaks["A"].query("chrom not in ['chrY', 'scaffold_7']")
    peaks["B"] = peaks["B"].iloc[::8]
    peaks["C"] = peaks["C"].assign(end=peaks["C"]["start"] + 1)
    peaks["D"] = [peaks["D"], peaks["D"].iloc[::4].replace({"chrom": {"chr1": "1"}})]
    table = cl.check(peaks).sample_quality
    assert set(table["status"]) == {"ok"}
    assert "WARNING" not in caplog.text
    assert table.set_index("sample").loc["D (replicate 2)", ["closest", "overlap"]].tolist() == ["D (replicate 1)", 1]


@pytest.mark.parametrize("names", [["B"], ["B", "D"]])
def test_assembly_mismatch_error_names_the_samples(peaks, names):
    with pytest.raises(cl.InputError, match=f"the peaks of {str(names)[1:-1]} overlap .* another genome build"):
        cl.check(peaks | {name: shift_peaks(peaks[name]) for name in names})


def test_missing_or_renamed_chromosome_error_names_the_sample(peaks):
    peaks["B"] = peaks["B"].query("chrom != 'chr3'")
    peaks["C"] = peaks["C"].replace({"chrom": {"chr1": "NC_000067.7"}})
    with pytest.raises(cl.InputError) as error:
        cl.check(peaks)
    missing_message, renamed_message, _ = str(error.value).splitlines()
    assert missing_message.startswith("'B' has no peaks on 'chr3',")
    assert renamed_message.startswith("'C' has no peaks on 'chr1',")
    assert "as 'NC_000067.7'" in renamed_message


def test_failed_replicate_is_excluded_from_the_run(peaks, caplog, tmp_path):
    result = cl.run(peaks | {"B": [peaks["B"], peaks["B"].head(50)]})
    assert "'B (replicate 2)' has only 50 peaks" in caplog.text
    pd.testing.assert_frame_equal(result.calls.to_frame(), cl.run(peaks).calls.to_frame())
    result.save(tmp_path)
    worst_row = read_tsv(tmp_path / "check" / "sample_quality.tsv").iloc[0]
    assert worst_row[["sample", "status", "sites", "rank"]].tolist() == ["B (replicate 2)", "left out", 50, 1]
    excluded = json.loads((tmp_path / "check" / "summary.json").read_text())["counts"]["left_out"]
    assert excluded == [{"cell_type": "B", "replicate": "2"}]


def test_failed_sample_without_a_replicate_is_rejected(peaks):
    with pytest.raises(cl.InputError, match="'B' has only 20 peaks"):
        cl.check(peaks | {"B": peaks["B"].head(20)})


def test_keep_samples_turns_failures_into_warnings(peaks, caplog):
    result = cl.check(peaks | {"A": shift_peaks(peaks["A"]), "B": [peaks["B"], peaks["B"].head(50)]}, keep_samples=True)
    assert len(result.samples) == 6
    assert set(result.sample_quality.query("status == 'suspect'")["sample"]) == {"A", "B (replicate 2)"}
    assert "another genome build" in caplog.text


def test_calls_from_peaks_that_fail_qc_are_rejected(peaks):
    peaks |= {"A": shift_peaks(peaks["A"]), "B": peaks["B"].query("chrom != 'chr2'"), "C": peaks["C"].head(5)}
    with pytest.raises(cl.InputError, match=r"(?s)'C' has only.*'B' has no open loci on 'chr2'.*calls of 'A' overlap"):
        cl.check(calls=cl.binarize(peaks, cl.master_list(peaks).loci).calls)


def test_all_open_calls_and_duplicate_samples_log_warnings(peaks, caplog):
    cl.check(calls=make_calls(np.ones((50, 3))))
    assert "is open in every cell type" in caplog.text
    caplog.clear()
    cl.run(dict.fromkeys("ABC", peaks["A"]))
    assert "'A', 'B', 'C' have the same peaks" in caplog.text
    assert "is open in every cell type" in caplog.text


def test_shallow_counts_pass_qc_but_rank_worst(counts, caplog):
    downsampled = np.random.default_rng(3).binomial(counts.values[:, 2].astype(int), 0.003)
    table = cl.check(counts=replace_column(counts, 2, downsampled)).sample_quality
    assert "WARNING" not in caplog.text
    assert set(table["sample"][:2]) == {"B_rep1", "B_rep2"}  # the second has lost its only close match
    expected = np.corrcoef(np.sqrt(counts.values[:, :2]).T)[0, 1]
    assert table.set_index("sample").loc["A_rep1", "correlation"] == pytest.approx(expected, abs=1e-3)


def test_counts_that_fail_qc_are_rejected(counts):
    with pytest.raises(cl.InputError, match=r"counts of 'B_rep1' overlap .* another genome build"):
        cl.check(counts=replace_column(counts, 2, np.random.default_rng(3).poisson(2, SITE_COUNT)))
    with pytest.raises(cl.InputError, match="'B_rep1' has no loci with reads on 'chr2'"):
        cl.check(counts=replace_column(counts, 2, counts.values[:, 2] * (counts.loci.chrom != 1)))


@pytest.mark.parametrize("read_count", [0, 20])
def test_empty_count_column_is_excluded(counts, read_count):
    result = cl.run(counts=replace_column(counts, 2, np.arange(SITE_COUNT) < read_count))
    expected = cl.run(counts=counts.select_cell_types([name for name in counts.cell_types if name != "B_rep1"]))
    pd.testing.assert_frame_equal(result.calls.to_frame(), expected.calls.to_frame())


def test_qc_table_is_invariant_to_row_and_sample_order(peaks, counts):
    shuffled_peaks = {name: peaks[name].sample(frac=1, random_state=0) for name in reversed(peaks)}
    pd.testing.assert_frame_equal(
        cl.check(shuffled_peaks, threads=2).sample_quality, cl.check(peaks, threads=1).sample_quality
    )
    shuffled_counts = counts.take(np.random.default_rng(0).permutation(SITE_COUNT)).select_cell_types(
        counts.cell_types[::-1]
    )
    pd.testing.assert_frame_equal(
        cl.check(counts=shuffled_counts).sample_quality, cl.check(counts=counts).sample_quality
    )


def test_the_command_writes_the_table(tmp_path):
    run_command("check", "--samples", TEST_DATA / "samples.tsv", "-o", tmp_path)
    assert len(read_tsv(tmp_path / "sample_quality.tsv")) == len(read_tsv(TEST_DATA / "samples.tsv"))


def test_the_libraries_that_cionas_authors_rejected_rank_among_the_worst():
    passed, failed = (read_tsv(require_shared_data(f"ciona/{name}.tsv")) for name in ("samples", "samples_failed"))
    sheet = pd.concat([passed, failed], ignore_index=True)
    table = cl.check(sheet, counts=require_shared_data("ciona/counts.tsv.gz"), reference="control").sample_quality
    assert table["sample"].head(len(failed)).isin(failed["sample"]).sum() >= 9
