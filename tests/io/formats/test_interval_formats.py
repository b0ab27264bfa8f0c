"""Peaks and loci in the output formats of common programs."""

import logging

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chromlineage import InputError, read_loci
from chromlineage.io.intervals.peaks import read_peaks

MACS_XLS_TEMPLATE = (
    "chr start end length abs_summit pileup {} fold_enrichment {} name / chr1 101 900 800 301 9 12.5 3.5 10.5 p"
)
HOMER_ANNOTATED_HEADER = "PeakID~(cmd=annotatePeaks.pl~a.bed~mm10) Chr Start End Strand Peak~Score Annotation"
# (file content, expected format, summit, score). Each file contains chr1:100-900.
EXAMPLES = [
    ("chr1 100 900 p 0 . 300 500 0 1 200 200 0 0 0", "gappedPeak", -1, 0),
    ("chr1 100 900 Peak_1 . . 300 500 255,0,0 3 1,200,1 0,200,799 3.5 -1 -1", "gappedPeak", -1, 3.5),
    ("chr1 100 900 p 7 . 0 0 0 2 1,441 0,1 2.5 9.5 8.5", "gappedPeak", -1, 8.5),
    ("chr1 100 900 p 7 + 100 900 0 1 800, 0,", "BED12", -1, 7),
    ("chr1 100 900 p 7 + 200 800 255,0,0 12", "BED9", -1, 7),
    ("chr1 100 900 peak_0 1000 . 812.25 9.5 -1 200", "narrowPeak", 300, 9.5),
    ("chr1 100 900 p 7 . 0 0 0 200", "narrowPeak", 300, 7),
    ("chr1 100 900 p 7 . 2.5 1e-50 1e-48 200", "narrowPeak", 300, 48),
    ("chr1 100 900 p 7 . 2.5 9.5 8.5 NA", "narrowPeak", -1, 8.5),
    ("chr1 100 900 p 7 . 2.5 9.5 8.5 200 3 1 5 6 7", "narrowPeak", 300, 8.5),
    ("chr1 100 900 p 7 . 2.5 9.5 8.5 Gata1", "broadPeak", -1, 8.5),
    ("chr1 100 900 15.75", "BED3 with scores", -1, 15.75),
    ("chr1 100 900 15", "BED", -1, 0),
    ("0 1 2 / chr1 100 900", "BED", -1, 0),
    ("Chromosom Anfang Ende / chr1 100 900", "BED", -1, 0),
    ("chr start end a b strand c d e Fold / chr1 100 900 p 7 . 2 3 4 20", "table", -1, 0),
    ("chr start end name score strand Conc A B Fold / chr1 100 900 p 7 . 2 3 4 -2.5", "BED", -1, 7),
    (
        "seqnames start end width strand Conc Conc_A Conc_B Fold p.value FDR / chr1 101 900 800 * 1 2 3 4 1e-9 1e-7",
        "GRanges",
        -1,
        7,
    ),
    ("seqnames idx start end Log2FC FDR MeanDiff / chr1 4 101 900 2.5 1e-7 0.5", "GRanges", -1, 7),
    ("seqnames start end width strand score replicateScoreQuantile / chr1 101 900 800 * 42.5 0.9", "GRanges", -1, 42.5),
    ("seqnames start end width / chr1 100 900 800", "GRanges", -1, 0),
    (
        "seqnames start end width strand name score fold_change neg_log10pvalue_summit neg_log10qvalue_summit "
        "relative_summit_position / chr1 101 900 800 * p 85 2.5 9.5 8.5 200",
        "GRanges",
        300,
        8.5,
    ),
    (MACS_XLS_TEMPLATE.format("-LOG10(pvalue)", "-LOG10(qvalue)"), "MACS xls", 300, 10.5),
    (MACS_XLS_TEMPLATE.format("#NAME?", "#NAME?"), "MACS xls", 300, 10.5),
    (MACS_XLS_TEMPLATE.format("#¿NOMBRE?", "#¿NOMBRE?"), "MACS xls", 300, 10.5),
    (MACS_XLS_TEMPLATE.format("X.log10.pvalue.", "X.log10.qvalue."), "MACS xls", 300, 10.5),
    (
        "chr start end length pileup #NAME? fold_enrichment #NAME? name / chr1 101 900 800 9 12.5 3.5 10.5 p",
        "MACS xls",
        -1,
        10.5,
    ),
    (
        "chr start end length summit tags -10*log10(pvalue) fold_enrichment / chr1 101 900 800 200 9 95 3.5",
        "MACS 1 xls",
        300,
        95,
    ),
    ("p1 chr1 101 900 + 35.5", "HOMER", -1, 35.5),
    ("chrom start end FDR(%) fold_enrichment / chr1 100 900 40 2.5", "table", -1, 2.5),
    ("#name~(cmd~=~mergePeaks~a~b) chr start end strand / M1 chr1 101 900 +", "HOMER", -1, 0),
    (HOMER_ANNOTATED_HEADER + " / p chr1 101 900 + 8 intron", "HOMER", -1, 8),
    ("#PeakID chr start end strand findPeaks~Score p-value~vs~Local / p chr1 101 900 + 8 0.00e+00", "HOMER", -1, 8),
    ("GeneID Chr Start End Strand / p chr1 101 900 .", "featureCounts or SAF", -1, 0),
    ("@HD VN:1.6 / @SQ SN:chr1 LN:5000 / chr1 101 900 + p", "interval list", -1, 0),
    ("#Chromosome Start End PValue Score Strand FDR / chr1 100 900 1e-20 5 . 1e-18", "table", -1, 18),
    ("chrom start end log10p / chr1 100 900 -20.5", "table", -1, 20.5),
    ("chrom start end peak / chr1 100 900 1", "table", -1, 0),
    ("chrom start end summit / chr1 100 900 50", "table", 150, 0),
    ("chrom start end summit / chr1 100 900 850", "table", 850, 0),
    ('"chr"~"start"~"end" / "1"~"chr1"~100~900', "table", -1, 0),
    ("V1 V2 V3 V4 V5 V6 V7 V8 V9 V10 / 1 chr1 100 900 p 7 . 2.5 9.5 8.5 200", "narrowPeak", 300, 8.5),
    ("baseMean log2FoldChange lfcSE stat pvalue padj / chr1_100_900 50.5 2.5 0.5 5.5 1e-8 1e-6", "regions", -1, 6),
    ("peak A B / chr1-100-900 3 40", "regions", -1, 0),
    ('"x" / "1" "chr1:100-900"', "regions", -1, 0),
    ("#format=HOMER / p1 chr1 101 900", "HOMER", -1, 0),
    ("#format=BED~after~row~names / p1 chr1 100 900", "BED after row names", -1, 0),
    ("#format=BED / chr1 100 900 p 7 . 2.5 9.5 8.5 200", "BED", -1, 7),
    ("#format=table / seqnames start end / chr1 100 900", "table", -1, 0),
    ("".join(f"#contig=c{i} / " for i in range(3000)) + "chr1 100 900", "BED", -1, 0),
]


@pytest.mark.parametrize(("example", "format_name", "summit", "score"), EXAMPLES, ids=lambda value: str(value)[-40:])
def test_format_summit_and_score_are_detected(example_file, caplog, example, format_name, summit, score):
    with caplog.at_level(logging.INFO, "chromlineage"):
        peaks = read_peaks(example_file(example))
    assert (list(peaks.format_regions()), peaks.summit[0], peaks.score[0]) == (
        ["chr1:100-900"],
        summit,
        pytest.approx(score),
    )
    assert caplog.messages[0].removesuffix(" (1-based)").endswith(f"input.dat: read as {format_name}")
    assert list(read_loci(example_file(example)).format_regions()) == ["chr1:100-900"]


@pytest.mark.parametrize(
    ("example", "region"),
    [
        ("scaffold_1_2 1000 1500", "scaffold_1_2:1000-1500"),
        ("HLA-A-01-02 1000 1500 p", "HLA-A-01-02:1000-1500"),
        ("p1 1 101 900 +", "1:100-900"),
        ("p1 1 101 900 + / p1 2 101 900 +", "1:100-900"),
        ("chr1-7 1 101 900 -", "1:100-900"),
        ("chr1 10 90 100 +", "chr1:10-90"),
        ("scaffold_1_2_1000_1500", "scaffold_1_2:1000-1500"),
    ],
)
def test_coordinates_come_from_the_right_columns(example_file, example, region):
    assert (
        read_peaks(example_file(example)).format_region(0)
        == read_loci(example_file(example)).format_region(0)
        == region
    )


@pytest.mark.parametrize(
    ("example", "message"),
    [
        ("p1 chr1 101 900", "`#format=HOMER` or `#format=BED after row names`"),
        ("p1 1 101 900 0 / p2 1 2001 2900 1", "`#format=BED` or `#format=HOMER`"),
        ("#format=bam / chr1 1 5", "declares the format 'bam', but this input accepts .*'narrowPeak'"),
        ("#format=narrowPeak / chr1 1 5", "does not match the declared format 'narrowPeak'"),
        ("chrom start end summit / chr1 100 900 300", "name it summit_offset or abs_summit"),
        ("seqnames start end / chr1 0 900", "is 1-based.*`#format=table`"),
        (
            "chrom start end width / chr1 1 9 9 / chr1 21 29 9 / chr1 40 49 9",
            "line 4: the length column implies that this row is 0-based",
        ),
        ("chr1 0 200 E1 / chr1 600 900 E1 / chr1 200 600 E2", "covers the genome"),
        (
            "chr1 0 900000 Quies 0 . 0 900000 255,255,255 / chr1 900000 900400 Tss 0 . 900000 900400 255,0,0",
            "covers the genome",
        ),
        ("chr1 0 500000 0.0 / chr1 500000 500100 1.5", "covers the genome"),
        ("chr1 10 200 AAACGAAAGACTCGGA-1 2", "is a fragments file; expected peaks"),
        ("chr1 10 60 chr1 150 200 r 60 + -", "is a BEDPE file"),
        ("chr1 10 60 chr1 150 200", "is a BEDPE file"),
        ("chr pos score / chr1 10 60", "expected peaks"),
        ("chrom start end / scaffold1 100 900 950", "has 4 columns"),
        ("#chrom start end id A B / chr1 10 60 x 0 1", "is a matrix of calls"),
        ("peak A B C / peak1 3 40 50", "expected peaks or regions with chrom, start and end"),
    ],
)
def test_ambiguous_or_non_peak_file_is_rejected(example_file, example, message):
    with pytest.raises(InputError, match=message):
        read_peaks(example_file(example))


def test_format_directive_allows_tiling_intervals(example_file):
    assert len(read_peaks(example_file("#format=BED / chr1 0 200 E1 / chr1 600 900 E1 / chr1 200 600 E2"))) == 3


def test_raw_p_values_rank_the_smallest_first(example_file):
    for column_name in ("pvalue", "qvalue", "FDR", "padj", "P.Value"):
        peaks = read_peaks(
            example_file(f"chrom start end {column_name} / c 1 5 0.04 / c 11 15 1e-50 / c 21 25 0 / c 31 35 NA")
        )
        assert np.argsort(-peaks.score).tolist() == [2, 1, 0, 3]


@pytest.mark.parametrize("clamp", [min, max])
def test_next_column_breaks_ties_of_saturated_or_floored_score(example_file, clamp):
    rows = [f"chr1 {i}000 {i}500 . 1000 . {i}.5 -1 {clamp(i, 50)}.25 9" for i in range(1, 100)]
    scores = read_peaks(example_file(" / ".join(rows))).score
    assert (np.diff(scores) > 0).all()
    assert scores == pytest.approx([clamp(i, 50) + 0.25 for i in range(1, 100)], abs=1e-5)


@pytest.mark.parametrize("step", [1, -1])
def test_detection_is_independent_of_row_order(example_file, step):
    def read_rows(header, rows):
        return read_peaks(example_file(" / ".join([*header, *rows[::step]]))).take(slice(None, None, step))

    starts = np.arange(200) * 10 + 5
    absolute_summit_peaks = read_rows(
        ["chrom start end summit"], [f"chr1 {start} {start + 900} {start + 7}" for start in starts]
    )
    assert absolute_summit_peaks.summit.tolist() == (starts + 7).tolist()
    partially_scored_peaks = read_rows(
        [], [f"chr1 {start} {start + 5} p {start} . 0 {-1 if start < 900 else start} 0 2" for start in starts[:90]]
    )
    assert partially_scored_peaks.score.tolist() == starts[:90].tolist()
    regions = read_rows([], [f"chr1_{start}_{start + 5} 1 {2 * (start < 1900)}" for start in starts])
    assert regions.start.tolist() == starts.tolist()


FORMAT_TEMPLATES = {
    "BED3": ("", "{c} {s} {e}"),
    "BED4": ("", "{c} {s} {e} {n}"),
    "BED6": ("", "{c} {s} {e} p{n} {n} +"),
    "narrowPeak": ("", "{c} {s} {e} . 5 . 2.5 {n} -1 0"),
    "broadPeak": ("", "{c} {s} {e} p{n} 5 . 2.5 9 8"),
    "gappedPeak": ("", "{c} {s} {e} p{n} 0 . {s} {e} 0 1 {w} 0 0 0 0"),
    "SEACR": ("", "{c} {s} {e} 9.5 2.5 {c}:{s}-{e}"),
    "MACS": ("chr start end length abs_summit pileup #NAME? fold_enrichment / ", "{c} {s1} {e} {w} {s1} 5 9 2"),
    "HOMER": ("#PeakID chr start end strand / ", "{c}-{n} {c} {s1} {e} +"),
    "bare HOMER": ("", "{c}-{n} {c} {s1} {e} +"),
    "SAF": ("GeneID Chr Start End Strand / ", "{c}:{s1}-{e} {c} {s1} {e} ."),
    "GRanges": ('"seqnames"~"start"~"end"~"width" / ', '"{n}"~"{c}"~{s1}~{e}~{w}'),
    "pandas": (",end,chrom,start / ", "{n},{e},{c},{s}"),
    "regions": ("", "{c}:{s}-{e}"),
    "Signac": ("A B C / ", "{c}-{s}-{e} 0 {n} 500"),
}
CHROMOSOMES = [
    "1",
    "2",
    "X",
    "chr1",
    "2L",
    "MT",
    "scaffold_1_2",
    "NC_000067.7",
    "chrUn_KI270302v1",
    "HLA-A*01:01",
    "001",
    "track",
    "start",
    "contig-3-40",
    "NA",
]


@pytest.mark.parametrize("format_name", FORMAT_TEMPLATES)
@settings(max_examples=20)
@given(
    chromosomes=st.lists(st.sampled_from(CHROMOSOMES), min_size=1, max_size=4),
    locus_count=st.sampled_from([5, 30, 90]),
    seed=st.integers(0, 999),
)
def test_random_loci_round_trip_in_any_format_and_order(example_file, format_name, chromosomes, locus_count, seed):
    rng = np.random.default_rng(seed)
    starts = rng.choice(10 ** rng.integers(3, 9), locus_count, replace=False)
    loci = [(rng.choice(chromosomes), start, start + rng.integers(1, 2000)) for start in starts]
    header, row_template = FORMAT_TEMPLATES[format_name]
    rows = [row_template.format(c=c, s=s, e=e, s1=s + 1, w=e - s, n=n) for n, (c, s, e) in enumerate(loci, 1)]
    path = example_file(header + " / ".join(rows))
    assert (
        list(read_peaks(path).format_regions())
        == list(read_loci(path).format_regions())
        == [f"{c}:{s}-{e}" for c, s, e in loci]
    )
