import gzip

import numpy as np
import pandas as pd
import pytest

import chromlineage as cl
from chromlineage.core.loci import Intervals, Loci, Variants
from chromlineage.io.intervals.regions import read_region_set
from support import TEST_DATA, make_calls, make_groups, read_tsv, run_command

# The first and last base of the first locus, the base after it, and one in the third locus.
VARIANT_ROWS = [(1, "rs1", 0.25), (500, "rs2", 0.5), (501, "rs3", 1.0), (2100, "rs4", 0.125)]
CONTIGS = "".join(f"##contig=<ID=scaffold_{number},length=1000>\n" for number in range(300))
VCF_HEADER = f"##fileformat=VCFv4.2\n{CONTIGS}#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
FILE_FORMATS = {
    "VCF": (VCF_HEADER, "1\t{position}\t{id}\tAT\tA,G\t50\tPASS\tAF=0.1;PIP={weight}\n"),
    "table": ("rsid,CHR,BP,P,PIP\n", "{id},1,{position},1e-9,{weight}\n"),
    "R": ('"chrom"\t"pos"\t"SNP"\t"posterior"\n', '"{start}"\t"chr1"\t{position}\t"{id}"\t{weight}\n'),
    "bare": ("", "chr1\t{position}\t{id}\t{weight}\n"),
    "BED": ("", "chr1\t{start}\t{position}\t{id}\t{weight}\n"),
    "BED with a header": ("chrom\tstart\tend\tweight\tname\n", "chr1\t{start}\t{position}\t{weight}\t{id}\n"),
}


def write_variants(path, header, row_template, rows=VARIANT_ROWS):
    lines = [
        row_template.format(start=position - 1, position=position, id=name, weight=weight)
        for position, name, weight in rows
    ]
    path.write_bytes(gzip.compress("".join([header, *lines]).encode()))
    return path


def run_enrichment(regions):
    return cl.enrichment(make_calls(np.ones((4, 2))), make_groups([0, 0, 1, 1]), regions={"trait": regions})


@pytest.mark.parametrize("file_format", FILE_FORMATS)
def test_every_format_gives_the_same_variants_and_weights(tmp_path, file_format):
    result = run_enrichment(write_variants(tmp_path / "variants.gz", *FILE_FORMATS[file_format]))
    assert result.variants.to_numpy().tolist() == [
        ["g0", "trait", "chr1", 500, "rs2", 0.5, "chr1:0-500"],
        ["g0", "trait", "chr1", 1, "rs1", 0.25, "chr1:0-500"],
        ["g1", "trait", "chr1", 2100, "rs4", 0.125, "chr1:2000-2500"],
    ]
    assert result.regions[["observed", "expected"]].to_numpy().tolist() == [[0.75, 0.4375], [0.125, 0.4375]]


@pytest.mark.parametrize(
    ("header", "row_template"),
    [
        (VCF_HEADER, "chr1\t{position}\t.\tA\tG\t.\t.\tAPP=3\n"),
        ("", "chr1\t{position}\n"),
        ("", "chr1\t{start}\t{position}\n"),
        ("", "chr1\t{start}\t{position}\t{id}\t1e-9\n"),
        ("chromosome\tbase_pair_location\tp_value\n", "1\t{position}\t{weight}\n"),
    ],
)
def test_without_weights_each_locus_counts_once(tmp_path, header, row_template):
    result = run_enrichment(write_variants(tmp_path / "variants.gz", header, row_template))
    assert result.regions["observed"].tolist() == [1, 1]
    assert result.variants["position"].tolist() == [1, 500, 2100]
    assert result.variants["weight"].isna().all()


def test_summits_are_not_read_as_variants(tmp_path):
    summits = write_variants(tmp_path / "summits.gz", "", "chr1\t{start}\t{position}\tpeak_{start}\t1{weight}\n")
    assert not isinstance(read_region_set(summits), Variants)


@pytest.mark.parametrize(("file_format", "weight"), [("VCF", "high"), ("VCF", -1), ("table", -1), ("table", "high")])
def test_invalid_weight_error_names_the_line(tmp_path, file_format, weight):
    with pytest.raises(cl.InputError, match=rf"line {FILE_FORMATS[file_format][0].count(chr(10)) + 5}: "):
        read_region_set(
            write_variants(tmp_path / "variants.gz", *FILE_FORMATS[file_format], [*VARIANT_ROWS, (7, "rs5", weight)])
        )


def test_sums_equal_a_direct_count_with_repeated_variants_and_overlapping_loci():
    rng = np.random.default_rng(0)
    start = rng.permutation(200) * 100
    loci = Loci.from_intervals(Intervals(("chr1",), np.zeros(200, np.int32), start, start + 150))
    groups = cl.Grouping(loci, ("a", "b"), rng.integers(-1, 2, 200))
    variants = pd.DataFrame({"chrom": rng.choice(["chr1", "chr2"], 3000), "pos": rng.integers(1, 25_000, 3000)})
    variants["pip"] = rng.random(3000)
    result = cl.enrichment(cl.Matrix(loci, ("x", "y"), np.ones((200, 2), bool)), groups, regions=variants)
    max_weights = variants.query("chrom == 'chr1'").groupby("pos")["pip"].max()
    expected_sums = [
        sum(max_weights.loc[locus_start + 1 : locus_start + 150].sum() for locus_start in start[rows])
        for rows in groups.members().values()
    ]
    assert result.regions["observed"].tolist() == pytest.approx(expected_sums)
    assert result.variants.groupby("group")["weight"].sum().tolist() == pytest.approx(expected_sums)


def test_run_lists_variants_with_their_genes(tmp_path):
    locus = read_tsv(TEST_DATA / "groups.tsv").query("group == 'ubiquitous'").iloc[0]
    (tmp_path / "lupus.vcf").write_text(f"{VCF_HEADER}{locus.iloc[0]}\t{locus['end']}\trs1\tA\tG\t.\t.\tPP=0.9\n")
    arguments = [
        "--calls",
        TEST_DATA / "calls.tsv",
        "--genes",
        TEST_DATA / "genes.gtf",
        "--regions",
        tmp_path / "lupus.vcf",
    ]
    run_command("run", *arguments, "-o", tmp_path / "out")
    (row,) = read_tsv(tmp_path / "out" / "enrichment" / "variants.tsv").itertuples()
    nearest_gene_names = read_tsv(tmp_path / "out" / "enrichment" / "nearest_genes.tsv").set_index("id")["gene"]
    assert (row.regions, row.variant, row.weight, row.id, row.gene) == (
        "lupus",
        "rs1",
        0.9,
        locus["id"],
        nearest_gene_names[row.id],
    )
