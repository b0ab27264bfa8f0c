import gzip
import os

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import chromlineage as cl
from chromlineage.analyses.enrichment.annotation import find_nearest_genes
from chromlineage.io.intervals.genes import read_gene_sets
from support import make_calls, make_groups, require_shared_data

EXPECTED_TSS = {("chr1", 100, False, "Up"), ("chr1", 150, False, "Up"), ("chr2", 899, True, "Down")}
TRANSCRIPTS = [("chr1", 100, 500, "+", "Up"), ("chr1", 150, 500, "+", "Up"), ("chr2", 300, 900, "-", "Down")]


def format_transcripts(template, header=""):
    return header + "".join(
        template.format(
            c=chrom,
            s=start,
            e=end,
            d=strand,
            n=name,
            s1=start + 1,
            m=start + 50,
            m1=start + 99,
            t=f"t{start}",
            p=start if strand == "+" else end,
        )
        + "\n"
        for chrom, start, end, strand, name in TRANSCRIPTS
    )


ATTRIBUTES = 'gene_id "G{n}"; transcript_id "{t}"; gene_name "{n}";'
ANNOTATION_FORMATS = {
    "gtf": format_transcripts(
        '{c}\tx\tgene\t1\t999\t.\t{d}\t.\tgene_name "{n}";\n{c}\tx\ttranscript\t{s1}\t{e}\t.\t{d}\t.\t' + ATTRIBUTES,
        "#!genome-build x\n",
    ),
    "exons only": format_transcripts(
        "{c}\tx\texon\t{m1}\t{e}\t.\t{d}\t.\t" + ATTRIBUTES + "\n{c}\tx\texon\t{s1}\t{m}\t.\t{d}\t.\t" + ATTRIBUTES
    ),
    "ids only": format_transcripts('{c}\tx\ttranscript\t{s1}\t{e}\t.\t{d}\t.\tgene_id "{n}"; transcript_id "{t}";'),
    "gencode gff3": format_transcripts(
        "{c}\tx\ttranscript\t{s1}\t{e}\t.\t{d}\t.\tID={t};gene_name={n}", "##gff-version 3\n"
    ),
    "ensembl gff3": format_transcripts(
        "{c}\tx\tgene\t{s1}\t{e}\t.\t{d}\t.\tID=g;Name={n};gene_id=G\n{c}\tx\tmRNA\t{s1}\t{e}\t.\t{d}\t.\tParent=g;Name={t}"
    )
    + "##FASTA\n>chr1\nACGT\n",
    "refFlat": format_transcripts("{n}\t{t}\t{c}\t{d}\t{s}\t{e}\t{s}\t{e}\t1\t{s},\t{e},"),
    "refFlat with header": format_transcripts(
        "{n}\t{t}\t{c}\t{d}\t{s}\t{e}\t{s}\t{e}\t1\t{s},\t{e},", "#geneName\tname\tchrom\tstrand\ttxStart\ttxEnd\n"
    ),
    "refGene": format_transcripts("585\t{t}\t{c}\t{d}\t{s}\t{e}\t{s}\t{e}\t1\t{s},\t{e},\t0\t{n}\tcmpl\tcmpl\t0,"),
    "bed6": format_transcripts("{c}\t{s}\t{e}\t{n}\t0\t{d}"),
    "points": format_transcripts("{c}\t{p}\t{p}\t{d}\t{n}"),
    "table": format_transcripts("{n},{d},{c},{s},{e}", "gene,strand,chrom,start,end\n"),
}


def read_genes_from_text(tmp_path, text):
    (tmp_path / "genes.dat").write_bytes(gzip.compress(text.encode()))
    return cl.read_genes(tmp_path / "genes.dat")


def collect_tss(genes):
    frame = genes.tss.to_frame()
    return set(
        zip(frame["chrom"], frame["start"], genes.is_reverse, np.array(genes.names)[genes.gene_indices], strict=True)
    )


def make_tss_table(positions, names=None):
    names = names or [f"gene{index}" for index in range(len(positions))]
    return pd.DataFrame(
        {"chrom": "chr1", "start": positions, "end": np.add(positions, 1), "name": names, "strand": "+"}
    )


@pytest.mark.parametrize("file_format", ANNOTATION_FORMATS)
@pytest.mark.parametrize("line_ending", ["\n", "\r\n"])
def test_every_format_gives_the_same_tss(tmp_path, file_format, line_ending):
    assert (
        collect_tss(read_genes_from_text(tmp_path, ANNOTATION_FORMATS[file_format].replace("\n", line_ending)))
        == EXPECTED_TSS
    )


def test_unnamed_tss_is_named_by_position(tmp_path):
    assert collect_tss(read_genes_from_text(tmp_path, "chr1\t900\t900\t-\n")) == {("chr1", 899, True, "chr1:899-900")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ANNOTATION_FORMATS["gtf"] + "chr2\tx\ttransc", "line 8: expected the nine"),
        (ANNOTATION_FORMATS["gtf"].replace("301", "3o1"), "not a whole number"),
        (ANNOTATION_FORMATS["ids only"].replace("\ttranscript\t", "\tCDS\t"), "has no transcript"),
        (ANNOTATION_FORMATS["bed6"].replace("-", "minus"), "line 3: the strand"),
        ("chr1\t0\t5000\tA\nchr1\t9000\t90000\tB\n", "without a strand"),
        ("", "no data rows"),
    ],
)
def test_malformed_annotation_error_states_the_cause(tmp_path, text, message):
    with pytest.raises(cl.InputError, match=message):
        read_genes_from_text(tmp_path, text)


def test_gtf_is_read_completely_from_a_pipe():
    read_descriptor, write_descriptor = os.pipe()
    os.write(write_descriptor, ANNOTATION_FORMATS["gtf"].encode())
    os.close(write_descriptor)
    assert collect_tss(cl.read_genes(f"/dev/fd/{read_descriptor}")) == EXPECTED_TSS
    os.close(read_descriptor)


def test_nearest_tss_equals_brute_force():
    rng = np.random.default_rng(0)
    sites = make_tss_table(rng.choice(5000, 40, replace=False))
    sites = sites.assign(chrom=rng.choice(["1", "3", "9"], 40), strand=rng.choice(["+", "-"], 40))
    start = rng.choice(5000, 300, replace=False)
    chrom = rng.choice(["chr1", "chr2", "chr3"], 300)
    loci = pd.DataFrame({"chrom": chrom, "start": start, "end": start + rng.integers(1, 300, 300)})
    nearest = find_nearest_genes(cl.read_loci(loci), cl.read_genes(sites))
    for locus, gene, distance in zip(loci.itertuples(), nearest.gene, nearest.distance, strict=True):
        chromosome_sites = sites[sites["chrom"] == locus.chrom[3:]].sort_values("start")
        if chromosome_sites.empty:
            assert gene == -1
            assert np.isnan(distance)
            continue
        nearest_site = chromosome_sites.loc[
            (chromosome_sites["start"] - (locus.start + locus.end - 1) / 2).abs().idxmin()
        ]
        offset = min(np.arange(locus.start, locus.end) - nearest_site["start"], key=abs)
        assert (nearest.names[gene], distance) == (
            nearest_site["name"],
            offset if nearest_site["strand"] == "+" else -offset,
        )


def test_proximal_and_distal_fractions_at_the_thresholds():
    start = np.array([10_500, 10_501, 13_000, 13_001, 20_000, 9_000])
    calls = pd.DataFrame({"chrom": "chr1", "start": start, "end": start + 501, "a": 1, "b": 0})
    groups = calls.iloc[:, :3].assign(group="g")
    elements = pd.DataFrame({"chrom": "chr1", "start": [9_000, 20_500], "end": [9_010, 20_600]})
    result = cl.enrichment(calls, groups, genes=make_tss_table([10_000]), promoters=elements, enhancers=elements)
    assert result.nearest_genes["distance"].tolist() == [500, 501, 3000, 3001, 10_000, -500]
    assert [location[0] for location in result.nearest_genes["location"]] == list("piiddp")
    assert result.annotation.iloc[0, 1:].tolist() == pytest.approx([6, 1 / 3, 1 / 3, 1750.5, 0.5, 0.5], abs=1e-6)


def test_gmt_files(tmp_path):
    (tmp_path / "sets").write_bytes(b"\xef\xbb\xbfB set\t\tX\tY\t\t\r\nA\tabout\tZ\r\n\r\nA\tmore\tW\r\n")
    assert read_gene_sets(tmp_path / "sets") == {"A": {"Z", "W"}, "B set": {"X", "Y"}}
    (tmp_path / "sets").write_text("GATA1\nTAL1\n")
    with pytest.raises(cl.InputError, match="line 1: expected a name"):
        read_gene_sets(tmp_path / "sets")


def test_gene_sets_are_not_biased_by_loci_per_gene_or_by_a_single_gene():
    """Genes 0 to 49 have 41 loci each, and the other 450 have 3."""
    rng = np.random.default_rng(1)
    loci_per_gene = np.where(np.arange(500) < 50, 41, 3)
    gene_codes = np.repeat(np.arange(500), loci_per_gene)
    chromosomes = [f"chr{gene}" for gene in gene_codes]
    calls = make_calls(np.ones((len(gene_codes), 2))).to_frame().assign(chrom=chromosomes).drop(columns="id")
    genes = make_tss_table(calls.groupby(gene_codes)["start"].min().tolist()).assign(
        chrom=[f"chr{index}" for index in range(500)]
    )
    enriched_genes = np.arange(100, 140)
    is_member = (rng.random(len(gene_codes)) < np.where(np.isin(gene_codes, enriched_genes), 0.6, 0.1)) | (
        gene_codes == 7
    )
    codes_by_set = {"large genes": range(8, 50), "one gene": [7, 300, 301], "enriched": enriched_genes}
    gene_sets = {name: [f"GENE{gene}" for gene in set_codes] for name, set_codes in codes_by_set.items()}
    groups = calls.iloc[is_member, :3].assign(group="g")
    table = cl.enrichment(calls, groups, genes=genes, gene_sets=gene_sets).gene_sets.set_index("gene_set")
    assert table.index[table["q"] < 0.05].tolist() == ["enriched"]
    assert table.loc["one gene", "p_loci"] < 1e-20
    assert table.loc["one gene", "leading_genes"].startswith("gene7")
    for name, set_codes in codes_by_set.items():
        is_in_set = np.isin(gene_codes, set_codes)
        expected = stats.hypergeom.sf(
            (is_in_set & is_member).sum() - 1, len(gene_codes), is_in_set.sum(), is_member.sum()
        )
        assert table.loc[name, "p_loci"] == pytest.approx(expected, rel=1e-7)


def test_unmatched_gene_and_chromosome_names_are_rejected():
    calls, groups = make_calls(np.ones((4, 2))), make_groups([0, 0, 1, 1])
    with pytest.raises(cl.InputError, match="none of its genes is in the annotation: '2623'"):
        cl.enrichment(calls, groups, genes=make_tss_table([5]), gene_sets={"entrez": ["2623"]})
    with pytest.raises(cl.InputError, match="match none"):
        cl.enrichment(calls, groups, genes=make_tss_table([5]).assign(chrom="NC_000067"))


def test_genes_beyond_the_max_distance_give_an_empty_table():
    calls, groups = make_calls(np.ones((4, 2))), make_groups([0, 0, 1, 1])
    assert cl.enrichment(calls, groups, genes=make_tss_table([9_000_000]), gene_sets={"s": ["gene0"]}).gene_sets.empty


def test_two_real_annotations_agree():
    refflat_genes, bed_genes = (
        cl.read_genes(require_shared_data(f"mm10/mm10.{name}")) for name in ("refFlat.gz", "refGene.TSS.bed")
    )
    assert ("1", 3671497, True, "Xkr4") in collect_tss(refflat_genes)
    assert ("chr1", 3671497, True, "chr1:3671497-3671498") in collect_tss(bed_genes)
