"""Matrices and groups in the output formats of common programs."""

import subprocess

import numpy as np
import pandas as pd
import pytest

import chromlineage as cl
from chromlineage.io.writing.writers import write_content
from support import ROOT, make_calls, require_program, run_command

HOMER_HEADER = "PeakID~(cmd=annotatePeaks.pl) Chr Start End Strand Peak~Score Gene~Type"
HOMER_COUNT_SUFFIX = "~Tag~Count~in~given~bp~(9.0~Total,~normalization~factor~=~1)"


@pytest.mark.parametrize(
    "example",
    [
        "#'chr' 'start' 'end' 'A' 'B' / chr1 100 900 3.0 40.0 / chr2 200 700 12.0 10.0",
        "CHR START END A B / chr1 100 900 3 40 / chr2 200 700 12 10",
        "chr start end name score strand A B / chr1 100 900 p 0 . 3 40 / chr2 200 700 q 0 + 12 10",
        "#chrom start end id score strand A B / chr1 100 900 p 0 . 3 40 / chr2 200 700 q 0 + 12 10",
        "index chrom start end A B / 0 chr1 100 900 3 40 / 1 chr2 200 700 12 10",
        "Unnamed:~0 chrom start end A B / 0 chr1 100 900 3 40 / 1 chr2 200 700 12 10",
        "X chrom start end A B / 1 chr1 100 900 3 40 / 2 chr2 200 700 12 10",
        "chrom start end A B / 1 chr1 100 900 3 40 / 2 chr2 200 700 12 10",
        "X.chrom start end id A B / 1 chr1 100 900 p 3 40 / 2 chr2 200 700 q 12 10",
        "V1 V2 V3 A B / chr1 100 900 3 40 / chr2 200 700 12 10",
        "A B / chr1-100-900 3 40 / chr2-200-700 12 10",
        '"A"~"B" / "chr1:100-900"~3~40 / "chr2:200-700"~12~10',
        '"","A","B" / "chr1_100_900",3,40 / "chr2_200_700",12,10',
        '"","peak","A","B" / "1","chr1_100_900",3,40 / "2","chr2_200_700",12,10',
        "#~Program:featureCounts / Geneid Chr Start End Strand Length A B / "
        "p chr1 101 900 + 800 3 40 / q chr2 201 700 + 500 12 10",
        "seqnames start end width strand A B / 1 chr1 101 900 800 * 3 40 / 2 chr2 201 700 500 * 12 10",
        "seqnames start end width strand Conc Conc_x Conc_y Fold p.value FDR A B / "
        "chr1 101 900 800 * 1 2 3 4 0.1 0.2 3 40 / chr2 201 700 500 * 1 2 3 4 0.1 0.2 12 10",
        f"{HOMER_HEADER} A/{HOMER_COUNT_SUFFIX} B{HOMER_COUNT_SUFFIX} / p chr1 101 900 + 0 ncRNA 3 40 / q chr2 "
        "201 700 + 0  12 10",
        "chrom start end num list A B / chr1 100 900 2 A,B 3 40 / chr2 200 700 1 B 12 10",
    ],
)
def test_signal_matrix_is_read_in_each_format(example_file, example):
    signal = cl.read_signal(example_file(example))
    assert list(signal.loci.format_regions()) == ["chr1:100-900", "chr2:200-700"]
    assert (signal.cell_types, signal.values.tolist()) == (("A", "B"), [[3, 40], [12, 10]])


@pytest.mark.parametrize("extra_columns", ["", "p{} ", "{} ", "p{} 0 + "])
@pytest.mark.parametrize("cell_types", [None, ("A", "B")])
def test_counts_that_bedtools_multicov_appends_to_any_bed(example_file, extra_columns, cell_types):
    signal = cl.read_signal(
        example_file(f"chr1 100 900 {extra_columns.format(2)}3 40 / chr2 200 700 {extra_columns.format(1)}12 10"),
        cell_types,
    )
    assert (signal.cell_types, signal.values.tolist()) == (cell_types or ("column_1", "column_2"), [[3, 40], [12, 10]])


@pytest.mark.parametrize(("format_name", "summit"), [("narrowPeak", "20 "), ("broadPeak", "")])
def test_counts_after_a_peak_file_need_their_names_or_the_format(example_file, format_name, summit):
    row = f"chr1 100 900 . 7 . 2.5 9.5 8.5 {summit}3 40"
    assert cl.read_signal(example_file(row), ("A", "B")).values.tolist() == [[3, 40]]
    assert cl.read_signal(example_file(f"#format={format_name}~with~counts / {row}")).values.tolist() == [[3, 40]]
    with pytest.raises(cl.InputError, match="matches more than one format"):
        cl.read_signal(example_file(row))


@pytest.mark.parametrize("header", ["peak A B C D", "A B C D", '"" A B C D', "Geneid A B C D", "feature A B C D"])
def test_counts_without_coordinates_are_named_and_joined_by_id(example_file, header):
    reference = cl.read_signal(example_file(f"{header} / peak1 3 40 1 50 / peak2 10 12 30 2"))
    assert (list(reference.loci.ids), reference.cell_types, reference.loci.has_coordinates) == (
        ["peak1", "peak2"],
        tuple("ABCD"),
        False,
    )
    aligned = cl.read_signal(
        example_file(f"{header} / peak2 10 12 30 2 / peak0 0 0 0 0 / peak1 3 40 1 50"), like=reference
    )
    assert aligned.values.tolist() == [[3, 40, 1, 50], [10, 12, 30, 2]]
    groups = cl.read_groups(example_file("peak cluster / peak2 b / peak1 a"), reference.loci)
    assert groups.to_frame()["group"].tolist() == ["a", "b"]
    assert cl.read_groups(groups.to_frame()[::-1], aligned.loci.take(np.array([1, 0]))).codes.tolist() == [1, 0]


@pytest.mark.parametrize("header", ["peak 0 1 2", "Location 0 1 2", '"" 0 1 2', "0 1 2"])
def test_cluster_numbers_are_valid_column_names(example_file, header):
    signal = cl.read_signal(example_file(f"{header} / chr1-100-900 3 40 50 / chr2-200-700 10 12 30"))
    assert (signal.cell_types, signal.loci.format_region(1)) == (("0", "1", "2"), "chr2:200-700")


def test_calls_from_r_and_bedtools_multiinter(example_file):
    assert cl.read_calls(example_file("HSC B T / chr1-1001-1500 0 1 1")).cell_types == ("HSC", "B", "T")
    for header in ("chrom start end num list B T / ", ""):
        calls = cl.read_calls(example_file(header + "chr1 0 9 1 B 1 0 / chr1 9 20 2 B,T 1 1"), ("B", "T"))
        assert (calls.cell_types, calls.values.tolist()) == (("B", "T"), [[True, False], [True, True]])


def test_first_value_column_is_not_read_as_ids(example_file):
    assert cl.read_calls(example_file("X Y / 0 1 / 1 0")).cell_types == ("X", "Y")
    assert list(cl.read_signal(example_file("A B peak / 0 1 p / 1 0 q")).loci.ids) == ["p", "q"]
    assert cl.read_signal(example_file("chrom start end FCMD_1 B / c 1 5 3 4")).cell_types == ("FCMD_1", "B")
    assert cl.read_states(example_file("c 1 5 Enh Tss / c 7 9 Enh Quies")).values.shape == (2, 2)
    assert cl.read_signal(example_file("Geneid Length A B / p 500 3 4")).cell_types == ("A", "B")


@pytest.mark.parametrize(
    "cell_types", [("Length", "Width", "Strand"), ("score", "strand", "name"), ("index", "End", "ID", "FDR")]
)
def test_cell_types_named_like_annotation_columns_round_trip(example_file, cell_types):
    calls = make_calls(np.ones((3, len(cell_types))), cell_types)
    write_content(calls, path := example_file(""))
    assert cl.read_calls(path).cell_types == cl.read_signal(calls.to_frame()).cell_types == cell_types


@pytest.mark.parametrize("missing_token", ["NA", "nan", "", "#N/A", "."])
def test_missing_token_is_read_as_no_group_or_nan(example_file, missing_token):
    assert cl.read_groups(example_file(f"chrom start end group / c 1 5 a / c 7 9 {missing_token}")).codes.tolist() == [
        0,
        -1,
    ]
    assert np.isnan(
        cl.read_signal(example_file(f"#'chr' 'start' 'end' 'B' 'T' / c 1 5 {missing_token} 2")).values
    ).tolist() == [[True, False]]


@pytest.mark.parametrize("step", [1, -1])
def test_duplicate_after_the_head_identifies_a_group_column(example_file, step):
    rows = [f"chr1 {i}0 {i}5 g{i % 80}" for i in range(1, 100)]
    assert len(cl.read_groups(example_file(" / ".join(rows[::step]))).names) == 80


@pytest.mark.parametrize(
    ("reader", "example", "message"),
    [
        (cl.read_calls, "#chrom start end id group / c 1 5 x a", "is a groups file, not a matrix of calls"),
        (cl.read_signal, "#chrom start end id group / c 1 5 x 3", "is a groups file, not a matrix of signal"),
        (cl.read_groups, "#chrom start end id A B / c 1 5 x 0 1", "is a matrix, not a groups file"),
        (cl.read_signal, "chr1 100 900 p 7 . 2.5 9.5 8.5 200", "is a narrowPeak file; expected a matrix"),
        (
            cl.read_calls,
            b"\x89HDF\r\n\x1a\n\0\0",
            "is an HDF5 file, such as .h5ad, not a matrix of calls; `pseudobulk`",
        ),
        (cl.read_calls, b"PK\x03\x04\x14\0\xff", "is a workbook"),
        (cl.read_calls, "cell_type peaks / B b.bed", "is a sample sheet, not a matrix of calls"),
        (cl.read_calls, "parent,child / A,B", "is a lineage, not a matrix of calls"),
        (cl.read_loci, ">chr1 / ACGTACGT", "is a FASTA file, not a list of loci"),
        (cl.read_loci, 'chr1 x gene 5 90 . + . gene_id~"a";', "is a GTF or GFF3 file, not a list of loci"),
        (cl.read_loci, b"\x26\xfc\x8f\x88\x04\0", "is a bigWig"),
        (cl.read_lineage, "chr1 100 900 / chr1 950 990", "is a table of intervals, such as BED, not a lineage"),
        (cl.read_motifs, "((A,B),C);", "is a lineage, not a motif file"),
        (cl.read_genes, ">M1 / A~[1~2]", "is a motif file, not a file of genes"),
        (
            cl.read_signal,
            "A B C D / 1 100 200 5 / 1 300 400 7",
            "`#format=BED3 with values` or `#format=table without loci`",
        ),
        (cl.read_signal, "peak A B / p1 30 1.200", "'1.200' could be a decimal or have a thousands separator"),
        (cl.read_signal, "peak A B / p1 1 2 / p1 3 4", "line 3: the locus 'p1' is already on line 2"),
        (cl.read_signal, "baseMean log2FoldChange padj / chr1_100_900 5.5 2.5 0.1", "has no cell type columns"),
    ],
)
def test_error_names_the_detected_file_type(example_file, reader, example, message):
    with pytest.raises(cl.InputError, match=message):
        reader(example_file(example))


def test_binarize_error_does_not_suggest_binarize(example_file, tmp_path):
    output = run_command(
        "binarize",
        "--table",
        example_file("chrom start end A B / c 1 5 7 0"),
        "-o",
        tmp_path / "x",
        expected_exit_code=1,
    )
    assert "--threshold" in output
    assert "binarize --table" not in output


@pytest.mark.parametrize("language", ["r", "python"])
def test_documented_snippet_reads_output_tables(tmp_path, language):
    calls = make_calls([[1, 0, 1], [0, 1, 1]], ["CD4+ T", "it's", 'say "x'])
    write_content(calls, tmp_path / "calls.tsv")
    snippet = (ROOT / "docs/formats.md").read_text().split(f"```{language}\n")[1].split("\n")[0]
    if language == "python":
        namespace = {"pd": pd}
        exec(snippet.replace("calls.tsv", str(tmp_path / "calls.tsv")), namespace)
        actual = [*namespace["calls"].columns[4:], str(len(namespace["calls"]))]
    else:
        script = f"{snippet}; writeLines(c(names(calls)[-(1:4)], nrow(calls)))"
        actual = subprocess.check_output(
            [require_program("Rscript"), "-e", script], cwd=tmp_path, text=True
        ).splitlines()
    assert actual == [*calls.cell_types, "2"]
