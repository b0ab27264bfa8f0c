"""No file on a command line is ignored or assigned to the wrong option."""

import pytest

from chromlineage import binarize
from support import TEST_DATA, run_command


@pytest.mark.parametrize(
    ("command_line", "message"),
    [
        ("run --calls c.tsv --regions a.bed b.bed", "if 'b.bed' belongs to an option, repeat that option"),
        ("run x.bed y.bed --regions a.bed b.bed", "write `--regions b.bed`"),
        ("run --regions chip/a.bed chip/b.bed peaks/x.bed peaks/y.bed", "write `--regions chip/b.bed`"),
        ("run --calls c.tsv --motifs a --motifs b", "--motifs can be given only once"),
        ("run --calls c.tsv --cell-types A --cell-types B", "--cell-types can be given only once"),
        ("run --calls c.tsv -o other", "--output can be given only once"),
    ],
)
def test_unexpected_argument_or_repeated_option_is_rejected(tmp_path, command_line, message):
    assert message in run_command(*command_line.split(), "-o", tmp_path, expected_exit_code=2)


def test_directory_output_cannot_be_written_to_stdout():
    assert "are a directory" in run_command("run", "--calls", "c.tsv", "-o", "-", expected_exit_code=2)


def test_every_blacklist_and_every_file_of_gene_sets_is_used(tmp_path):
    for name, text in {"p": "c\t0\t9\nc\t20\t29\nc\t40\t49\n", "a": "c\t1\t2\n", "b": "c\t41\t42\n"}.items():
        (tmp_path / name).write_text(text)
    blacklist_arguments = ("--blacklist", tmp_path / "a", "--blacklist", tmp_path / "b")
    run_command("master-list", *blacklist_arguments, tmp_path / "p", "-o", tmp_path / "loci.bed")
    assert (tmp_path / "loci.bed").read_text() == "c\t20\t29\tc:20-29\n"

    gmt_lines = (TEST_DATA / "gene_sets.gmt").read_text().splitlines(keepends=True)
    (tmp_path / "a").write_text(gmt_lines[0])
    (tmp_path / "b").write_text("".join(gmt_lines[1:]))
    files = {"calls": "calls.tsv", "groups": "groups.tsv", "genes": "genes.gtf"}
    common_arguments = ["enrichment", *(f"--{flag}={TEST_DATA / name}" for flag, name in files.items())]
    run_command(*common_arguments, "--gene-sets", tmp_path / "a", "--gene-sets", tmp_path / "b", "-o", tmp_path / "two")
    run_command(*common_arguments, "--gene-sets", TEST_DATA / "gene_sets.gmt", "-o", tmp_path / "one")
    assert (tmp_path / "two/gene_sets.tsv").read_text() == (tmp_path / "one/gene_sets.tsv").read_text()


def test_check_names_the_format_of_each_file():
    output = run_command("check", "--samples", TEST_DATA / "samples.tsv", "--genes", TEST_DATA / "genes.gtf")
    for line in ("samples.tsv: read as sample sheet", "HSC.narrowPeak: read as narrowPeak", "genes.gtf: read as GTF"):
        assert line in output


def test_missing_value_in_deeptools_table_is_called_closed(example_file):
    assert binarize(
        table=example_file("#'chr' 'start' 'end' 'B' 'T' / c 1 5 nan 2.0"), threshold=1
    ).calls.values.tolist() == [[False, True]]
