"""Genes, trees, motifs and sample sheets in the output formats of common programs."""

import numpy as np
import pytest

import chromlineage as cl
from chromlineage.io.study.samples import collect_samples_and_errors

GFF3_HEADER = "##gff-version~3 / "


def format_gff(*records):
    return " / ".join(
        f"chr1 x {feature_type} {start} {end} . {strand} . {attributes}"
        for feature_type, start, end, strand, attributes in records
    )


@pytest.mark.parametrize(
    ("example", "expected_tss"),
    [
        (
            GFF3_HEADER
            + format_gff(
                ("region", 1, 9000, "+", "ID=chr1;Name=1"),
                ("gene", 101, 900, "+", "ID=gene-A;Name=A;gene=A"),
                ("mRNA", 101, 900, "+", "ID=rna-1;Parent=gene-A;Name=NM_1;gene=A"),
                ("lnc_RNA", 201, 900, "+", "ID=rna-2;Parent=gene-A;gene=A"),
                ("gene", 1001, 1090, "-", "ID=gene-M;Name=Mir1;gene=Mir1"),
                ("primary_transcript", 1001, 1090, "-", "ID=rna-3;Parent=gene-M;gene=Mir1"),
                ("miRNA", 1020, 1040, "-", "ID=rna-4;Parent=rna-3;gene=Mir1"),
                ("pseudogene", 2001, 2900, "+", "ID=gene-P;Name=P;gene=P"),
                ("exon", 2001, 2900, "+", "ID=id-P;Parent=gene-P;gene=P"),
            ),
            {(100, "A"), (200, "A"), (1089, "Mir1"), (2000, "P")},
        ),
        (
            "".join(f"##sequence-region~c{i}~1~9 / " for i in range(2000))
            + format_gff(
                ("mRNA", 301, 900, "+", "ID=transcript:T2;Parent=gene:G1;Name=Su%28H%29-RB"),
                ("gene", 101, 900, "+", "ID=gene:G1;Name=Su%28H%29;gene_id=G1"),
                ("mRNA", 101, 900, "+", "ID=transcript:T1;Parent=gene:G1;Name=Su%28H%29-RA"),
                ("ncRNA_gene", 1001, 1900, "-", "ID=gene:G2;gene_id=G2"),
                ("pseudogenic_transcript", 1001, 1800, "-", "ID=transcript:T3;Parent=gene:G2"),
            ),
            {(100, "Su(H)"), (300, "Su(H)"), (1799, "G2")},
        ),
        (
            format_gff(("transcript", 101, 900, "+", 'gene_id~"G";~note~"see;~gene_name~X";~gene_name~"A;B";')),
            {(100, "A;B")},
        ),
        (format_gff(("transcript", 101, 900, "+", 'note~"see;~gene_name~X";~gene_id~G;')), {(100, "G")}),
        ("chr19 50432773 50432773 NM_012346 NUP62 -", {(50432772, "NUP62")}),
        ("chr19 50432773 50432773 NUP62 NM_012346 +", {(50432773, "NUP62")}),
        ("ENSG02 chr1 19999 - Bbb / ENSG01 chr1 500 + Aaa", {(19998, "Bbb"), (500, "Aaa")}),
        ("chr1 100 900 ENSG01 . + protein_coding Aaa", {(100, "Aaa")}),
        ("chr tss strand gene / chr1 500 + Aaa", {(500, "Aaa")}),
        ("chr1:100-102", {(101, "chr1:101-102")}),
        ("5 1 19999 - Bbb", {(19998, "Bbb")}),
        ("chr1 100 9000 Aaa 0 1 / chr1 100 5000 Bbb 0 -1", {(100, "Aaa"), (4999, "Bbb")}),
        ("chr1 100 9000 Aaa 1 / chr1 100 5000 Bbb -1", {(100, "Aaa"), (4999, "Bbb")}),
        ("chrom start end strand gene / chr1 100 9000 1 Aaa / chr1 100 5000 -1 Bbb", {(100, "Aaa"), (4999, "Bbb")}),
        ("#bin name chrom strand txStart txEnd cdsStart name2 / 5 NM_1 chr1 - 100 900 300 Aaa", {(899, "Aaa")}),
        ("NM_1 chr1 + 100 900 100 900 1 100, 900, 0 Aaa cmpl cmpl 0,", {(100, "Aaa")}),
        (
            "Gene~stable~ID Chromosome/scaffold~name Gene~start~(bp) Gene~end~(bp) Strand Gene~name / "
            "ENSG1 1 101 900 1 Aaa / ENSG2 1 101 900 -1 Bbb",
            {(100, "Aaa"), (899, "Bbb")},
        ),
        ("seqnames start end width strand gene_id symbol / 1 chr1 101 900 800 + 2623 Aaa", {(100, "Aaa")}),
    ],
    ids=lambda value: str(sorted(value) if isinstance(value, set) else value)[-40:],
)
def test_genes(example_file, example, expected_tss):
    genes = cl.read_genes(example_file(example))
    assert set(zip(genes.tss.start.tolist(), np.array(genes.names)[genes.gene_indices], strict=True)) == expected_tss


@pytest.mark.parametrize("step", [1, -1])
def test_strand_column_is_detected_in_any_row_order(example_file, step):
    lines = [f"chr1 {i}000 {i}900 g{i} {1 if i < 90 else -1}" for i in range(1, 100)]
    assert cl.read_genes(example_file(" / ".join(lines[::step]))).is_reverse.sum() == 10


NEXUS_HEADER = "#NEXUS / [R-package~APE] / BEGIN~TAXA; / TAXLABELS~A~B~CD4_T~D; / END; / BEGIN~TREES; / "


@pytest.mark.parametrize(
    "example",
    [
        "((A,B)95,(CD4_T,D)80)100;",
        "((A:0.1,B:0.2)100/100:0.1,(CD4_T:1,D:1)87.5/0.99/92:1e-06);",
        "((A,B)0.95,('CD4~T',D)1)",
        "#~made~today / ((A,B),(CD4_T,D));",
        NEXUS_HEADER + "TRANSLATE / 1 A, / 2 B, / 3 CD4_T, / 4 D / ; / TREE~*~UNTITLED~=~[&R]~((1,2)3,(3,4)); / END;",
        NEXUS_HEADER + "tree~one~[&lnP=-5]~=~((A[&x={1;2}],B),('CD4~T',D)); / end;",
    ],
)
def test_trees(example_file, example):
    lineage = cl.read_lineage(example_file(example), ["A", "B", "CD4 T", "D"])
    assert lineage.edges() == cl.read_lineage(example_file("((A,B),('CD4~T',D));")).edges()


def test_numeric_node_labels_that_name_cell_types_are_preserved(example_file):
    assert set(cl.read_lineage(example_file("((1,2)3,4)5;")).names) == set("12345")
    assert set(cl.read_lineage(example_file("((A,B)7,C)95;"), ["A", "7"]).names) == {"A", "B", "C", "7", "unnamed_1"}


@pytest.mark.parametrize("header", ['"parent"~"child"', '"V1"~"V2"', '""~"from"~"to"'])
def test_edges_with_row_names(example_file, header):
    assert cl.read_lineage(example_file(header + ' / "1"~"HSC"~"B" / "2"~"HSC"~"T"')).edges() == [
        ("HSC", "B"),
        ("HSC", "T"),
    ]


@pytest.mark.parametrize("example", ["(A,B); / (B,A);", NEXUS_HEADER + "tree~a~=~(A,B); / tree~b~=~(B,A); / end;"])
def test_multiple_trees_are_rejected(example_file, example):
    with pytest.raises(cl.InputError, match="a lineage is one"):
        cl.read_lineage(example_file(example))


COUNTS = np.array([[8, 0, 1, 1], [0, 10, 0, 0], [2, 2, 6, 0], [0, 0, 5, 5]])


def format_matrix(matrix, template="{row}"):
    return " / ".join(template.format(i=i, row=" ".join(map(str, row))) for i, row in enumerate(matrix, 1))


@pytest.mark.parametrize(
    ("example", "motif_id", "name"),
    [
        ("Pos A C G T / " + format_matrix(COUNTS / 10, "{i} {row}"), "input", "input"),
        (
            "TF T1 / TF~Name None / Motif M0 / Pos A C G T /  / "
            "TF T2 / TF~Name Fox / Gene G / Motif M1 / Pos A C G T / " + format_matrix(COUNTS / 10, "{i} {row}"),
            "M1",
            "Fox",
        ),
        (
            "VV~9 / // / AC~M1 / XX / ID~V$FOX / NA~Fox / P0 A C G T / "
            + format_matrix(COUNTS, "0{i} {row} N")
            + " / XX / //",
            "M1",
            "Fox",
        ),
        ("ID~Fox / PO T G C A / " + format_matrix(COUNTS[:, ::-1], "{i} {row}"), "Fox", "Fox"),
        (">ACGK Fox(Forkhead)/Liver / " + format_matrix(COUNTS / 10), "Fox(Forkhead)/Liver", "Fox"),
        (">Fox / " + format_matrix(COUNTS), "Fox", "Fox"),
        (">M1~Fox / " + format_matrix(COUNTS.T), "M1", "Fox"),
        (format_matrix(COUNTS.T), "input", "input"),
    ],
)
def test_motifs(example_file, example, motif_id, name):
    (motif,) = cl.read_motifs(example_file(example))
    assert (motif.id, motif.name, motif.probabilities.tolist()) == (motif_id, name, (COUNTS / 10).tolist())


def test_square_motif_of_ambiguous_orientation_requires_format_directive(example_file):
    cycle = np.roll(np.eye(4, dtype=int), 1, axis=1)
    with pytest.raises(cl.InputError, match="`#format=JASPAR` or `#format=HOMER`"):
        cl.read_motifs(example_file(">M / " + format_matrix(cycle)))
    for format_name, expected in (("HOMER", cycle), ("JASPAR", cycle.T)):
        assert np.array_equal(
            cl.read_motifs(example_file(f"#format={format_name} / >M / " + format_matrix(cycle)))[0].probabilities,
            expected,
        )


@pytest.mark.parametrize(
    ("example", "sample_names"),
    [
        ('"cell_type"~"peaks" / "1"~"B"~"b.bed" / "2"~"T"~"t.bed"', ["", ""]),
        ('"cell_type" "batch" / "s1" "B" 1 / "s2" "T" 2', ["s1", "s2"]),
        ('"","cell_type" / "s1","B" / "s2","T"', ["s1", "s2"]),
    ],
)
def test_sheets_with_row_names(example_file, example, sample_names):
    samples, _ = collect_samples_and_errors(example_file(example), roles=())
    assert [(sample.cell_type, sample.sample) for sample in samples] == list(zip("BT", sample_names, strict=True))
