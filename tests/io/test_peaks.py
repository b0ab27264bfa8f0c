"""Peak files as peak callers and users write them."""

import gzip

import pandas as pd
import pytest

from chromlineage import InputError
from chromlineage.io.intervals.peaks import read_peaks
from support import require_shared_data, run_command

NARROW_PEAK_TEXT = (
    "chr1\t1000\t1400\tp1\t50\t.\t3.5\t9.5\t7.5\t120\nchr2\t186000000\t186000300\tp2\t90\t.\t4.5\t12.5\t10.5\t-1\n"
)
EXPECTED_PEAKS = [("chr1:1000-1400", 1120, 7.5), ("chr2:186000000-186000300", -1, 10.5)]


def parse_peaks(tmp_path, content):
    path = tmp_path / "peaks.dat"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    peaks = read_peaks(path)
    return [(peaks.format_region(row), peaks.summit[row], peaks.score[row]) for row in range(len(peaks))]


@pytest.mark.parametrize(
    "content",
    [
        NARROW_PEAK_TEXT,
        gzip.compress(NARROW_PEAK_TEXT.encode()),
        'track name="my peaks" type=narrowPeak\nbrowser position chr1:1-100\n# made today\n' + NARROW_PEAK_TEXT,
        "chrom\tchromStart\tchromEnd\tname\tscore\tstrand\tsignalValue\tpValue\tqValue\tpeak\n" + NARROW_PEAK_TEXT,
        "V1\tV2\tV3\tV4\tV5\tV6\tV7\tV8\tV9\tV10\n" + NARROW_PEAK_TEXT,
        "My peaks\n\n" + NARROW_PEAK_TEXT.replace("\nchr2", "\n\t\t\n# gap\nchr2") + "\n\n",
        "\ufeff" + NARROW_PEAK_TEXT.replace("\n", "\r\n").rstrip(),
        NARROW_PEAK_TEXT.replace("186000000", "1.86e+08"),
        NARROW_PEAK_TEXT.replace("\t", ","),
        NARROW_PEAK_TEXT.replace("\t", "  "),
        NARROW_PEAK_TEXT.replace("\t", ";").replace(".5", ",5"),
        "".join(",".join(f'"{field}"' for field in line.split("\t")) + "\n" for line in NARROW_PEAK_TEXT.splitlines()),
        "# MACS\nchr\tstart\tend\tlength\tabs_summit\tpileup\t-log10(pvalue)\tfold_enrichment\t-log10(qvalue)\tname\n"
        "chr1\t1001\t1400\t400\t1121\t9\t9.5\t3.5\t7.5\tp1\nchr2\t186000001\t186000300\t300\t-1\t9\t12.5\t4.5\t10.5\tp2\n",
    ],
)
def test_every_variant_gives_the_same_peaks(tmp_path, content):
    assert parse_peaks(tmp_path, content) == EXPECTED_PEAKS


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("chr1\t0\t1\n", ("chr1:0-1", 0, 0)),
        ("1\t10\t90\n", ("1:10-90", -1, 0)),
        ("chr1\t10\t90\tp\t7\t.\t2\t3\t4\n", ("chr1:10-90", -1, 4)),
        ("chr1\t10\t90\tp\t7\t.\t2\t3\t-1\t5\n", ("chr1:10-90", 15, 3)),
        ("chr1\t10\t90\tp\t7\t+\t10\t90\t0\t2\t5,5,\t0,75,\n", ("chr1:10-90", -1, 7)),
        ("chr1\t10\t90\t17.5\t2.5\tchr1:20-30\n", ("chr1:10-90", 25, 17.5)),
        ("# HOMER\n#PeakID\tchr\tstart\tend\tstrand\tfindPeaks Score\nx\tchr1\t11\t90\t+\t8\n", ("chr1:10-90", -1, 8)),
        ("seqnames\tstart\tend\twidth\tstrand\nchr1\t11\t90\t80\t*\n", ("chr1:10-90", -1, 0)),
    ],
)
def test_other_formats(tmp_path, content, expected):
    assert parse_peaks(tmp_path, content) == [expected]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no data rows"),
        ("track name=x\n", "no data rows"),
        (NARROW_PEAK_TEXT.replace("186000000", "186.5"), "line 2: in column 2, '186.5' is not an integer"),
        (NARROW_PEAK_TEXT.replace("1000\t", "1o00\t"), "line 1: in column 2"),
        (NARROW_PEAK_TEXT.replace("1400", "900"), "line 1: the end is before the start"),
        (NARROW_PEAK_TEXT.replace("\t120", "\t999"), "line 1: the summit in column 10 lies outside"),
        (NARROW_PEAK_TEXT + "chr3\t5\n", "line 3: has 2 columns"),
        (gzip.compress(NARROW_PEAK_TEXT.encode() * 50)[:-12], "truncated"),
        (NARROW_PEAK_TEXT.encode("utf-16"), "not UTF-8"),
        (NARROW_PEAK_TEXT + "x" * 1_000_001, "line 3: a line is longer than the limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_name_the_file_the_line_and_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=f"peaks.dat.*{message}"):
        parse_peaks(tmp_path, content)


def test_an_empty_peak_file_names_its_sample_and_writes_nothing(tmp_path):
    (tmp_path / "a.bed").write_text(NARROW_PEAK_TEXT)
    (tmp_path / "b.bed").touch()
    (tmp_path / "sheet").write_text("cell_type,peaks\nA,a.bed\nNK cell,b.bed\n")
    output = run_command(
        "-q", "master-list", "--samples", tmp_path / "sheet", "-o", tmp_path / "new" / "loci.bed", expected_exit_code=1
    )
    assert output.count("\n") == 1
    assert "'NK cell'" in output
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    ("name", "skipped_rows", "score_column", "has_summits"),
    [
        ("macs/run_callpeak_narrow0_peaks.narrowPeak", 0, 8, True),
        ("macs/run_callpeak_narrow2_peaks.narrowPeak", 0, 8, True),
        ("macs/run_bdgpeakcall_w_prefix_c2.0_l200_g30_peaks.narrowPeak", 1, 4, True),
        ("macs/run_callpeak_narrow0_summits.bed", 0, 4, True),
        ("macs/run_callpeak_broad_peaks.broadPeak", 0, 8, False),
        ("macs/run_callpeak_broad_peaks.gappedPeak", 0, 14, False),
        ("seacr/CTCF_DE_chr1_100Mb.stringent.bed.txt", 0, 3, True),
    ],
)
def test_real_callers_files(name, skipped_rows, score_column, has_summits):
    path = require_shared_data(f"formats/{name}")
    peaks, expected = read_peaks(path), pd.read_csv(path, sep="\t", header=None, skiprows=skipped_rows)
    assert (peaks.start.tolist(), peaks.end.tolist()) == (expected[1].tolist(), expected[2].tolist())
    assert peaks.score == pytest.approx(expected[score_column].to_numpy())
    assert peaks.has_summits == has_summits


def test_real_one_based_files():
    macs = read_peaks(require_shared_data("formats/macs/macs2_output_peaks.xls"))
    assert (macs.format_region(0), macs.summit[0]) == ("chr1:4291464-4291615", 4291537)
    assert (
        read_peaks(require_shared_data("formats/homer/A01.peaks1kb.truncated.txt")).format_region(0)
        == "chr3:93470075-93471076"
    )
