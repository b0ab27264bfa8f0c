import gzip
import shutil

import pytest

import chromlineage as cl
from support import TEST_DATA, read_tsv, run_command

GENOME, MOTIFS = TEST_DATA / "genome.fa.gz", TEST_DATA / "motifs.jaspar"
STUDY_ARGUMENTS = ["--calls", TEST_DATA / "calls.tsv", "--groups", TEST_DATA / "groups.tsv"]


def run_motif_scan(output, *options, loci=TEST_DATA / "loci.bed", motifs=MOTIFS, genome=GENOME, expect=0):
    inputs = ["--loci", loci, "--motifs", motifs, "--genome", genome]
    run_command("motif-scan", *inputs, *options, "-o", output, expected_exit_code=expect)
    return output


def run_enrichment(output, *hits_paths, expect=0):
    return run_command(
        "enrichment",
        *STUDY_ARGUMENTS,
        *(argument for path in hits_paths for argument in ("--hits", path)),
        "-o",
        output,
        expected_exit_code=expect,
    )


def read_directory(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


@pytest.fixture(scope="module")
def chunk_paths(tmp_path_factory):
    directory = tmp_path_factory.mktemp("chunks")
    return [run_motif_scan(directory / f"{number}.dat", "--chunk", f"{number}/3") for number in (1, 2, 3)]


def test_enrichment_on_chunks_equals_a_direct_run(tmp_path, chunk_paths):
    run_command(
        "enrichment",
        *STUDY_ARGUMENTS,
        "--motifs",
        MOTIFS,
        "--genome",
        GENOME,
        "--threads",
        1,
        "-o",
        tmp_path / "direct",
    )
    (tmp_path / "packed").write_bytes(gzip.compress(chunk_paths[0].read_bytes()))
    shuffled = tmp_path / "shuffled.bed"
    shuffled.write_text("".join((TEST_DATA / "loci.bed").read_text().splitlines(keepends=True)[::-1]))
    second_chunk = run_motif_scan(tmp_path / "second", "--chunk", "2/3", loci=shuffled)
    run_enrichment(tmp_path / "joined", chunk_paths[2], tmp_path / "packed", second_chunk)
    assert read_directory(tmp_path / "joined") == read_directory(tmp_path / "direct")


def test_merged_chunks_equal_a_single_scan(tmp_path, chunk_paths):
    run_motif_scan(tmp_path / "whole.tsv", "--details", tmp_path / "whole")
    parts = [option for path in chunk_paths[::-1] for option in ("--parts", path)]
    outputs = ["-o", tmp_path / "joined.tsv", "--details", tmp_path / "joined"]
    run_command("motif-scan", "--loci", TEST_DATA / "loci.bed", *parts, *outputs)
    assert (tmp_path / "joined.tsv").read_bytes() == (tmp_path / "whole.tsv").read_bytes()
    assert read_directory(tmp_path / "joined") == read_directory(tmp_path / "whole")
    run_motif_scan(tmp_path / "both", *parts, expect=2)


def test_the_saved_table_lists_each_locus_with_its_motifs(tmp_path):
    result = cl.motif_scan(TEST_DATA / "calls.tsv", MOTIFS, GENOME)
    result.save_file(tmp_path / "hits.tsv")
    table = read_tsv(tmp_path / "hits.tsv", skiprows=1 + len(result.motifs))
    motif_indices = [[] if text == "." else [int(number) - 1 for number in text.split(",")] for text in table["motifs"]]
    assert motif_indices == [row.nonzero()[0].tolist() for row in result.hits.matches.toarray()]
    assert table["gc"].tolist() == result.hits.gc.tolist()


def test_more_chunks_than_loci(tmp_path):
    calls = cl.read_calls(TEST_DATA / "calls.tsv").take(slice(2))
    groups = cl.Grouping(calls.loci, ("a",), [0, -1])
    for number in (1, 2, 3):
        cl.motif_scan(calls.loci, MOTIFS, GENOME, chunk=f"{number}/3").save_file(tmp_path / str(number))
    merged_result = cl.enrichment(calls, groups, hits=sorted(tmp_path.iterdir()))
    assert merged_result.motifs.equals(cl.enrichment(calls, groups, MOTIFS, GENOME).motifs)


def test_missing_and_duplicate_chunks_are_rejected(tmp_path, chunk_paths):
    assert "lack the chunk '2/3'" in run_enrichment(tmp_path / "out", chunk_paths[0], chunk_paths[2], expect=1)
    assert "'1/3' more than once" in run_enrichment(tmp_path / "out", chunk_paths[0], *chunk_paths, expect=1)
    assert not (tmp_path / "out").exists()


def test_chunks_of_another_scan_are_rejected(tmp_path, chunk_paths):
    (tmp_path / "motifs").write_text(MOTIFS.read_text().rsplit(">", 1)[0])
    (tmp_path / "loci").write_text((TEST_DATA / "loci.bed").read_text().split("\n", 1)[1])
    (tmp_path / "genome").write_bytes(gzip.decompress(GENOME.read_bytes()) + b">extra\nACGT\n")
    cases = {
        "p-value": (["--motif-p", 1e-4], {}),
        "background": (["--background-gc", 0.4], {}),
        "number of chunks": (["--chunk", "3/4"], {}),
        "set of motifs": ([], {"motifs": tmp_path / "motifs"}),
        "list of loci": ([], {"loci": tmp_path / "loci"}),
        "FASTA file": ([], {"genome": tmp_path / "genome"}),
    }
    for difference, (options, inputs) in cases.items():
        other_chunk = run_motif_scan(tmp_path / "other", "--chunk", "3/3", *options, **inputs)
        assert f"it has a different {difference}" in run_enrichment(
            tmp_path / "out", *chunk_paths[:2], other_chunk, expect=1
        )


def test_hits_are_reusable_for_a_subset_of_loci_only():
    calls = cl.read_calls(TEST_DATA / "calls.tsv")
    subset = calls.take(slice(700, 100, -1))
    groups = cl.Grouping(subset.loci, ("a", "b"), subset.values[:, 0].astype(int))
    direct_result = cl.enrichment(subset, groups, MOTIFS, GENOME)
    assert cl.enrichment(subset, groups, hits=cl.motif_scan(calls.loci, MOTIFS, GENOME).hits).motifs.equals(
        direct_result.motifs
    )
    with pytest.raises(cl.InputError, match="the scan lacks"):
        cl.enrichment(calls, groups, hits=direct_result.hits)
    with pytest.raises(cl.SettingError, match=r"scanned with motif_p = 5e-06, not 0\.0001"):
        cl.enrichment(subset, groups, hits=direct_result.hits, motif_p=1e-4)


@pytest.mark.parametrize(
    ("corrupt_text", "message"),
    [
        (lambda text: text[: text.rindex("chr")], "truncated"),
        (lambda text: text[:-1], "truncated"),
        (lambda text: text[:500], "truncated"),
        (lambda text: text.replace('"format_version": 1', '"format_version": 2'), "format version 2"),
        (lambda text: "chr1\t0\t5\n", "not a file of hits"),
    ],
)
def test_corrupt_hits_file_is_rejected(tmp_path, chunk_paths, corrupt_text, message):
    path = shutil.copy(chunk_paths[0], tmp_path / "hits")
    path.write_text(corrupt_text(path.read_text()))
    assert message in run_enrichment(tmp_path / "out", path, *chunk_paths[1:], expect=1)


@pytest.mark.parametrize("chunk", ["0/3", "4/3", "2", "a/b"])
def test_invalid_chunk_is_a_usage_error(tmp_path, chunk):
    assert not run_motif_scan(tmp_path / "hits", "--chunk", chunk, expect=2).exists()
