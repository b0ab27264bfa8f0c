import gzip
import os
import textwrap

import numpy as np
import pandas as pd
import pysam
import pytest

from chromlineage import InputError, read_loci
from chromlineage.io.sequence.fasta import read_sequences
from support import require_shared_data

RNG = np.random.default_rng(0)
GENOME = {name: "".join(RNG.choice(list("ACGTacgtN"), 90_000)) for name in ("chr1", "chr2", "chrM")}
INTERVALS = [("chr2", 10, 200), ("chr1", 89_900, 90_000), ("chr1", 0, 61)]
EXPECTED_SEQUENCES = [GENOME[chrom][start:end].encode() for chrom, start, end in INTERVALS]
FASTA_TEXT = "".join(f">{name} a note\n" + "\n".join(textwrap.wrap(text, 60)) + "\n" for name, text in GENOME.items())


def make_loci(intervals):
    return read_loci(pd.DataFrame(intervals, columns=["chrom", "start", "end"]))


def write_fasta(tmp_path, variant="plain", text=FASTA_TEXT):
    path, uncompressed_path = tmp_path / "data.dat", tmp_path / "plain"
    uncompressed_path.write_bytes(text.encode())
    if variant.startswith("bgzip"):
        pysam.tabix_compress(str(uncompressed_path), str(path))
    else:
        path.write_bytes(gzip.compress(text.encode()) if variant == "gzip" else text.encode())
    uncompressed_path.unlink()
    if variant.endswith("indexed"):
        pysam.faidx(str(path))
    return path


@pytest.mark.parametrize("variant", ["plain", "gzip", "bgzip", "indexed", "bgzip indexed"])
@pytest.mark.parametrize(
    "text", [FASTA_TEXT, FASTA_TEXT.replace("\n", "\r\n"), FASTA_TEXT.replace(">chr", ">")], ids=["", "crlf", "1"]
)
def test_every_variant_gives_the_same_sequences_and_writes_no_file(tmp_path, variant, text):
    path = write_fasta(tmp_path, variant, text)
    before = set(tmp_path.iterdir())
    tmp_path.chmod(0o555)
    assert read_sequences(make_loci(INTERVALS), path, None).nucleotides == EXPECTED_SEQUENCES
    assert set(tmp_path.iterdir()) == before
    tmp_path.chmod(0o755)


def test_an_index_older_than_its_genome_is_ignored(tmp_path):
    write_fasta(tmp_path, "indexed", FASTA_TEXT.replace(" a note", ""))
    os.utime(tmp_path / "data.dat.fai", (0, 0))
    assert read_sequences(make_loci(INTERVALS), write_fasta(tmp_path), None).nucleotides == EXPECTED_SEQUENCES


def test_a_newer_index_of_another_file_is_ignored(tmp_path):
    write_fasta(tmp_path, "indexed", FASTA_TEXT.replace(" a note", ""))
    path = write_fasta(tmp_path)
    os.utime(path, (0, 0))
    assert read_sequences(make_loci(INTERVALS), path, None).nucleotides == EXPECTED_SEQUENCES


@pytest.mark.parametrize("variant", ["plain", "indexed"])
def test_loci_outside_the_genome(tmp_path, variant, caplog):
    path = write_fasta(tmp_path, variant)
    with pytest.raises(InputError, match=r"chr1:89900-90001 lies beyond .* different genome build"):
        read_sequences(make_loci([("chr1", 89_900, 90_001)]), path, None)
    with pytest.raises(InputError, match="match none"):
        read_sequences(make_loci([("NC_000001", 0, 10)]), path, None)
    assert read_sequences(make_loci([*INTERVALS, ("chrY", 0, 10)]), path, None).nucleotides == [
        *EXPECTED_SEQUENCES,
        b"",
    ]
    assert "lacks 'chrY', so 1 loci have no sequence" in caplog.text


@pytest.mark.parametrize("variant", ["gzip", "bgzip", "bgzip indexed"])
@pytest.mark.parametrize("retained_fraction", [0.3, 0.95])
def test_a_truncated_file_is_rejected(tmp_path, variant, retained_fraction):
    path = write_fasta(tmp_path, variant)
    os.truncate(path, int(path.stat().st_size * retained_fraction))
    os.utime(path, (0, 0))
    with pytest.raises(InputError, match=r"data\.dat: .*truncated"):
        read_sequences(make_loci(INTERVALS), path, None)


@pytest.mark.parametrize("name", ["{0}:{1}-{2}", "peak::{0}:{1}-{2}(+)", "{0}:{3}-{2}", "{4}:{1}-{2}"])
def test_records_are_joined_by_name(tmp_path, name):
    intervals = [("chrM", 5, 9), *INTERVALS[::-1]]
    text = "".join(
        f">{name.format(chrom, start, end, start + 1, chrom[3:])}\n{GENOME[chrom][start:end]}\n"
        for chrom, start, end in intervals
    )
    assert (
        read_sequences(make_loci(INTERVALS), None, write_fasta(tmp_path, text=text)).nucleotides == EXPECTED_SEQUENCES
    )


@pytest.mark.parametrize(
    ("text", "is_genome", "message"),
    [
        (">chr1:0-4\nACGT\n", True, "pass it as --sequences"),
        (">chr1\nACGTACGT\n>chr1\nACGTACGT\n", True, "more than one record"),
        ("chr1\t0\t4\n", True, "not a FASTA"),
        (">chr1\nMKLLEPFQ\n", True, "not DNA"),
        (">chr1\nACGT\n", False, "is this a genome"),
        (">chr1:0-4\nACG\n", False, "has 3 bases, not 4"),
        (">chr1:0-4\nACGT\n", False, "no record for 1 loci, such as chr1:4-8"),
        (">chr1:0-4\nACGT\n>chr1:0-4\nACGA\n", False, "two different records"),
    ],
)
def test_invalid_fasta_raises_a_specific_error(tmp_path, text, is_genome, message):
    path = write_fasta(tmp_path, text=text)
    with pytest.raises(InputError, match=message):
        read_sequences(make_loci([("chr1", 0, 4), ("chr1", 4, 8)]), *((path, None) if is_genome else (None, path)))


def test_a_pipe_is_rejected(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="is a pipe"):
        read_sequences(make_loci(INTERVALS), tmp_path / "pipe", None)


def test_a_real_chromosome():
    path = require_shared_data("mm10/chr19_first4Mb.fa.gz")
    chromosome = b"".join(gzip.decompress(path.read_bytes()).split()[1:])
    sequences = read_sequences(make_loci([("19", 3_500_000, 3_500_500), ("19", 0, 5)]), path, None)
    assert sequences.nucleotides == [chromosome[3_500_000:3_500_500], b"NNNNN"]
