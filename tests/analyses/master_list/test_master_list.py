"""Compare master-list and binarize with naive reference implementations, bedtools and the ImmGen peaks."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import chromlineage
from chromlineage import InputError
from chromlineage.analyses.master_list import consensus_peaks
from support import TEST_DATA, read_tsv, require_program, require_shared_data, run_command

WINDOW_WIDTH = 10
peak_strategy = st.tuples(
    st.sampled_from(["chr1", "chr2", "chr10"]), st.integers(10, 90), st.integers(1, 15), st.integers(1, 4)
)
study_strategy = st.lists(st.lists(peak_strategy, min_size=1, max_size=15), min_size=1, max_size=3)


def make_narrow_peaks(peaks):
    rows = [(chrom, start, start + size, ".", 0, ".", 1, 1, q, size // 2) for chrom, start, size, q in peaks]
    return pd.DataFrame(rows)


def make_study(samples):
    return {f"s{index}": make_narrow_peaks(peaks) for index, peaks in enumerate(samples)}


def list_intervals(loci):
    return sorted(loci.to_frame()[["chrom", "start", "end"]].itertuples(index=False, name=None))


def list_summit_windows(peaks):
    return [(chrom, start + size // 2 - WINDOW_WIDTH // 2, q) for chrom, start, size, q in peaks]


def has_overlap(a, b):
    return a[0] == b[0] and abs(a[1] - b[1]) < WINDOW_WIDTH


@pytest.fixture(scope="module")
def bed_tool():
    require_program("bedtools")
    return pytest.importorskip("pybedtools").BedTool


@given(study_strategy)
def test_summit_method_matches_the_published_algorithm(samples):
    remaining = sorted(window for peaks in samples for window in list_summit_windows(peaks))
    expected = []
    while remaining:
        best = max(
            (window for window in remaining if has_overlap(window, remaining[0])),
            key=lambda candidate: (candidate[2], -candidate[1]),
        )
        expected.append((best[0], best[1], best[1] + WINDOW_WIDTH))
        remaining = [window for window in remaining if window[:2] > best[:2] and not has_overlap(window, best)]
    assert (
        list_intervals(chromlineage.master_list(make_study(samples), method="summit", window=WINDOW_WIDTH).loci)
        == expected
    )


@given(study_strategy)
def test_iterative_method_selects_the_top_ranked_windows(samples):
    ranked = []
    for peaks in samples:
        scores = np.array([q for *_, q in peaks])
        for chrom, start, q in list_summit_windows(peaks):
            ranked.append((chrom, start, ((scores < q).sum() + ((scores == q).sum() + 1) / 2) / len(scores)))
    selected = []
    for window in sorted(ranked, key=lambda candidate: (-candidate[2], candidate[1])):
        if not any(has_overlap(window, other) for other in selected):
            selected.append(window)
    loci = chromlineage.master_list(make_study(samples), method="iterative", window=WINDOW_WIDTH).loci
    assert list_intervals(loci) == sorted((chrom, start, start + WINDOW_WIDTH) for chrom, start, _ in selected)


@given(samples=study_strategy)
def test_union_equals_bedtools_merge(bed_tool, samples):
    merged = bed_tool.from_dataframe(pd.concat(make_study(samples).values())).sort().merge()
    loci = chromlineage.master_list(make_study(samples), method="union").loci
    assert list_intervals(loci) == sorted((row.chrom, row.start, row.end) for row in merged)


@given(peaks=st.lists(peak_strategy, min_size=1, max_size=20), loci=st.lists(peak_strategy, min_size=1, max_size=20))
def test_calls_equal_bedtools_intersect(bed_tool, peaks, loci):
    common_peak = ("chr1", 200, 5, 1)
    loci_bed = bed_tool.from_dataframe(make_narrow_peaks([*loci, common_peak]).iloc[:, :3].drop_duplicates())
    peaks_bed = bed_tool.from_dataframe(make_narrow_peaks([*peaks, common_peak]))
    calls = chromlineage.binarize({"a": peaks_bed}, loci_bed).calls
    assert calls.values[:, 0].tolist() == [row[3] != "0" for row in loci_bed.intersect(peaks_bed, c=True)]


@pytest.mark.parametrize("method", ["summit", "union", "iterative"])
def test_partitioning_does_not_change_the_loci(method, monkeypatch):
    expected = chromlineage.master_list(TEST_DATA / "samples.tsv", method=method).loci
    monkeypatch.setattr(consensus_peaks, "_PEAKS_PER_PARTITION", 1000)
    assert list(chromlineage.master_list(TEST_DATA / "samples.tsv", method=method).loci.ids) == list(expected.ids)


def test_positions_may_exceed_32_bits():
    loci = chromlineage.master_list({"a": make_narrow_peaks([("chr1", 2**31 - 5, 20, 1), ("chr1", 2**33, 20, 1)])}).loci
    assert loci.start.tolist() == [2**31 - 245, 2**33 - 240]


def test_windows_are_clipped_counted_and_blacklisted():
    peaks = make_narrow_peaks([("chr1", 20, 10, 1), ("chr1", 5000, 10, 1), ("chr1", 9900, 10, 1)])
    blacklist = pd.DataFrame([("1", 5254, 6000), ("1", 275, 300)])
    result = chromlineage.master_list({"a": peaks}, blacklist, {"chr1": 10_000})
    assert list_intervals(result.loci) == [("chr1", 0, 275), ("chr1", 9655, 10_000)]
    assert (result.counts["clipped"], result.counts["blacklisted"]) == (2, 1)
    with pytest.raises(InputError, match="another genome build"):
        chromlineage.master_list({"a": peaks}, chrom_sizes={"chr1": 6000})


def test_the_default_merges_when_a_sample_has_no_summits():
    peaks = make_narrow_peaks([("chr1", 1000, 100, 1)])
    result = chromlineage.master_list({"a": peaks, "b": pd.DataFrame([("chr1", 1100, 1200)])})
    assert (result.parameters["method"], list_intervals(result.loci)) == ("union", [("chr1", 1000, 1200)])


def test_chromosome_names_are_unified_or_rejected():
    study = {
        "a": make_narrow_peaks([("chr1", 1000, 100, 1), ("chrM", 900, 10, 1)]),
        "b": make_narrow_peaks([("1", 1000, 100, 1), ("MT", 900, 10, 1)]),
    }
    loci = chromlineage.master_list(study).loci
    assert loci.chromosomes == ("chr1", "chrM")
    assert chromlineage.binarize(study, loci).calls.values.all()
    study["c"] = make_narrow_peaks([("NC_000067.6", 1000, 100, 1)])
    with pytest.raises(InputError, match="match none"):
        chromlineage.master_list(study)
    with pytest.raises(InputError, match="match none"):
        chromlineage.binarize(study, loci)


@pytest.mark.parametrize(
    ("replicate_count", "min_replicates", "required_count"),
    [(1, None, 1), (2, None, 2), (3, None, 2), (5, None, 3), (3, 1, 1), (2, 3, 2)],
)
def test_open_calls_require_min_replicates(replicate_count, min_replicates, required_count):
    loci = pd.DataFrame([("chr1", 100 * row, 100 * row + 10) for row in range(replicate_count)])
    study = {"a": [loci.iloc[: count + 1] for count in range(replicate_count)]}
    calls = chromlineage.binarize(study, loci, min_replicates=min_replicates).calls
    assert calls.values[:, 0].tolist() == [replicate_count - row >= required_count for row in range(replicate_count)]


def test_calls_from_a_count_table():
    table = pd.DataFrame(
        {"chr": "chr1", "start": [0, 50], "end": [9, 59], "T": [4, 5], "B_REP1": [5, 9], "B_REP2": [7, 1]}
    )
    calls = chromlineage.binarize(table=table, threshold=5).calls
    assert (calls.cell_types, calls.values.tolist()) == (("B", "T"), [[True, False], [False, True]])
    with pytest.raises(InputError, match="not a call"):
        chromlineage.binarize(table=table)
    with pytest.raises(InputError, match="no value at chr1:50-59"):
        chromlineage.binarize(table=table.assign(T=[1, None]), threshold=5)


def test_calls_from_an_nfcore_consensus_table():
    path = require_shared_data("formats/nfcore/consensus_peaks.mLb.clN.boolean.txt")
    calls = chromlineage.binarize(table=path).calls
    assert calls.cell_types == ("B", "CD4", "CD8", "Mono")
    assert calls.values.sum(axis=1).tolist() == read_tsv(path)["num_samples"].tolist()


def test_peak_files_need_no_sheet_and_their_order_does_not_matter(tmp_path):
    files = []
    for directory, name in (("x", "HSC"), ("y", "NK")):
        (tmp_path / directory).mkdir()
        files.append(tmp_path / directory / "s_peaks.narrowPeak")
        files[-1].write_bytes((TEST_DATA / "peaks" / f"{name}.narrowPeak").read_bytes())
    for name, ordered_files, threads in (("a", files, 1), ("b", files[::-1], 2)):
        run_command(
            "master-list",
            *ordered_files,
            "--threads",
            threads,
            "-o",
            tmp_path / f"{name}.bed",
            "--details",
            tmp_path / name,
        )
        run_command("binarize", *ordered_files, "--loci", tmp_path / f"{name}.bed", "-o", tmp_path / f"{name}.tsv")
    assert (tmp_path / "a.tsv").read_bytes() == (tmp_path / "b.tsv").read_bytes()
    calls = read_tsv(tmp_path / "a.tsv")
    assert list(calls.columns) == ["#chrom", "start", "end", "id", "x/s", "y/s"]
    assert json.loads((tmp_path / "a" / "summary.json").read_text())["counts"]["loci"] == len(calls)


def test_immgen_gives_the_expected_loci_and_calls():
    sheet = require_shared_data("immgen/samples.tsv")
    loci = chromlineage.master_list(sheet).loci
    assert len(loci) == 62_403
    assert chromlineage.binarize(sheet, loci).calls.values.sum() == 369_200
    reference_loci = chromlineage.read_loci(require_shared_data("immgen/chromcocluster_master_list.bed.gz"))
    assert (loci.find_rows(reference_loci) >= 0).sum() == 62_326
