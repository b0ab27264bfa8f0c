"""bigWig and bedGraph means against a per-base computation."""

import gzip
import struct
import zlib
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from bx.bbi.bigwig_file import BigWigFile

import bigfiles
import chromlineage
from chromlineage.analyses.quantify import coverage
from chromlineage.core.errors import InputError
from chromlineage.io.parsing import text
from chromlineage.io.tracks import bigwig
from support import read_tsv, require_shared_data, run_command

CHROMOSOME_SIZES = {"chr1": 60_000, "chr10": 9_000, "chr2": 30_000}


def generate_random_track(seed):
    """Return bedGraph records with some gaps between them, and each chromosome's per-base values."""
    rng = np.random.default_rng(seed)
    records, base_values = [], {}
    for chrom, size in CHROMOSOME_SIZES.items():
        breakpoints = np.unique(rng.integers(size, size=size // 8)).tolist()
        base_values[chrom] = np.zeros(size)
        for start, end in pairwise(breakpoints):
            if rng.random() < 0.7:
                base_values[chrom][start:end] = value = float(np.float32(rng.normal(2, 3)))
                records.append((chrom, start, end, value))
    return records, base_values


def generate_random_loci(seed):
    """Return unsorted, overlapping and nested loci, from one base to a whole chromosome long."""
    rng = np.random.default_rng(seed)
    rows = [("chr2", 0, 30_000)]
    for chrom in rng.choice(list(CHROMOSOME_SIZES), 300):
        start = rng.integers(CHROMOSOME_SIZES[chrom] - 900)
        rows.append((str(chrom), start, start + rng.choice([1, 7, 500, 900])))
    return pd.DataFrame(rows, columns=["chrom", "start", "end"]).drop_duplicates().reset_index(drop=True)


def write_bigwig(path, records, sizes=CHROMOSOME_SIZES):
    path.write_bytes(bigfiles.encode_bigwig(sizes, records))
    return path


def write_rows(path, rows, header=""):
    path.write_text(header + "".join("\t".join(map(str, row)) + "\n" for row in rows))
    return path


def quantify_means(path, loci):
    if not isinstance(loci, pd.DataFrame):
        loci = pd.DataFrame(loci, columns=["chrom", "start", "end"])
    return chromlineage.quantify(pd.DataFrame({"cell_type": ["A"], "signal": [str(path)]}), loci).signal.values[:, 0]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("track_format", ["bigWig", "bedGraph", "shuffled gzipped bedGraph"])
def test_means_equal_a_per_base_computation(tmp_path, monkeypatch, track_format, seed):
    monkeypatch.setattr(text, "BLOCK_SIZE", 40_000)
    monkeypatch.setattr(bigwig, "_BLOCKS_PER_CHUNK", 2)
    monkeypatch.setattr(coverage, "_PAIRS_PER_BATCH", 500)
    records, base_values = generate_random_track(seed)
    path = tmp_path / "dataset.dat"
    if track_format == "bigWig":
        write_bigwig(path, records)
    elif track_format == "bedGraph":
        write_rows(path, records, "track type=bedGraph name=x\n")
    else:
        write_rows(path, [records[row] for row in np.random.default_rng(0).permutation(len(records))])
        path.write_bytes(gzip.compress(path.read_bytes(), 1))
    loci = generate_random_loci(seed)
    expected = [base_values[chrom][start:end].mean() for chrom, start, end in loci.to_numpy()]
    np.testing.assert_allclose(quantify_means(path, loci), expected, rtol=1e-6, atol=0)


def read_means_with_bx(path, loci):
    with path.open("rb") as file:
        track = BigWigFile(file)
        return [
            np.nan_to_num(track.get_as_array(chrom.encode(), start, end)).mean(dtype=float)
            for chrom, start, end in loci
        ]


def test_a_generated_bigwig_equals_bx_python(tmp_path):
    path, loci = write_bigwig(tmp_path / "track", generate_random_track(0)[0]), generate_random_loci(0)
    np.testing.assert_allclose(quantify_means(path, loci), read_means_with_bx(path, loci.to_numpy()), rtol=1e-6)


def test_a_real_bigwig_equals_bx_python():
    path = require_shared_data("formats/bigfiles/test.bw")
    loci = [("1", 0, 3), ("1", 1, 120), ("1", 100, 151), ("1", 500, 600), ("10", 150, 250)]
    expected = read_means_with_bx(path, loci)
    assert np.count_nonzero(expected) == 4
    np.testing.assert_allclose(quantify_means(path, loci), expected, rtol=1e-6)


@pytest.mark.parametrize("byte_order", "<>")
@pytest.mark.parametrize("is_compressed", [True, False])
def test_stepped_sections_in_either_byte_order(tmp_path, byte_order, is_compressed):
    def pack_struct(struct_format, *values):
        return struct.pack(byte_order + struct_format, *values)

    fixed_step = pack_struct("5IBxH3f", 0, 100, 125, 10, 5, 3, 3, 1, 2, 3)
    variable_step = pack_struct("5IBxHIfIf", 0, 200, 254, 0, 4, 2, 2, 200, 5, 250, 7)
    blocks = [zlib.compress(block) if is_compressed else block for block in (fixed_step, variable_step)]
    chromosome_tree = pack_struct("4IQ8x", 0x78CA8C91, 1, 4, 8, 1) + pack_struct("BxH4sII", 1, 1, b"chr1", 0, 1000)
    data_offset = 64 + len(chromosome_tree)
    index = pack_struct("I44x", 0x2468ACE0) + pack_struct("BxH", 1, 2)
    index += pack_struct("4IQQ", 0, 100, 0, 125, data_offset, len(blocks[0]))
    index += pack_struct("4IQQ", 0, 200, 0, 254, data_offset + len(blocks[0]), len(blocks[1]))
    header = pack_struct(
        "IHHQQQHHQQIQ",
        0x888FFC26,
        4,
        0,
        64,
        data_offset,
        data_offset + sum(map(len, blocks)),
        0,
        0,
        0,
        0,
        99 * is_compressed,
        0,
    )
    (tmp_path / "track").write_bytes(header + chromosome_tree + b"".join(blocks) + index)
    actual = quantify_means(tmp_path / "track", [("chr1", 100, 130), ("chr1", 105, 110), ("chr1", 202, 252)])
    np.testing.assert_allclose(actual, [30 / 30, 0, (2 * 5 + 2 * 7) / 50])


def test_macs_pileup():
    path = require_shared_data("formats/macs/treat_pileup.bdg.gz")
    track = read_tsv(path, header=None, names=["chrom", "start", "end", "value"])
    loci = [("chr22", start, start + 700) for start in track["start"][1::3000]]
    overlaps = [(track["end"].clip(start, end) - track["start"].clip(start, end)) for _, start, end in loci]
    np.testing.assert_allclose(
        quantify_means(path, loci), [overlap_lengths @ track["value"] / 700 for overlap_lengths in overlaps], rtol=1e-6
    )


@pytest.mark.parametrize("write_track", [write_bigwig, write_rows])
def test_other_chromosome_names_and_missing_chromosomes(tmp_path, caplog, write_track):
    caplog.set_level("INFO", "chromlineage")
    path = write_track(tmp_path / "track", [("chr1", 100, 150, 4.0)])
    assert quantify_means(path, [("1", 100, 200), ("Y", 100, 200)]).tolist() == [2, 0]
    assert "reading 'chr1' as '1'" in caplog.text
    assert "has no data on 'Y'" in caplog.text
    with pytest.raises(InputError, match="match none of the loci's"):
        quantify_means(path, [("NC_000067.6", 100, 200)])


def test_loci_beyond_a_chromosome_suggest_another_build(tmp_path, caplog):
    path = write_bigwig(tmp_path / "track", [("chr10", 8_000, 9_000, 1.0)])
    with pytest.raises(InputError, match=r"chr10:9000-9500 .* different genome build"):
        quantify_means(path, [("chr10", 100, 600), ("chr10", 9_000, 9_500)])
    assert quantify_means(path, [("chr10", 8_600, 9_100)]) == pytest.approx([0.8])
    assert "extend past a chromosome end" in caplog.text


def test_track_without_signal_at_the_loci_logs_a_warning(tmp_path, caplog):
    assert quantify_means(write_rows(tmp_path / "track", [("chr1", 0, 10, 1)]), [("chr1", 10, 20)]).tolist() == [0]
    assert "no signal at any locus" in caplog.text


def test_missing_values_are_uncovered_and_exponents_are_coordinates(tmp_path):
    path = write_rows(tmp_path / "track", [("chr1", "1e+05", 100_010, 3), ("chr1", 100_010, 100_020, "nan")])
    assert quantify_means(path, [("chr1", 100_000, 100_020)]).tolist() == [1.5]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no data rows"),
        ("chr1\t0\t10\t1\nchr1\t5\t12\t1\n", "intervals overlap"),
        ("chr1\t0\t10\t1\nchr1\t10\t20\tabc\n", "line 2.*not a number"),
        ("chr1\t0\t10\tinf\n", "infinite"),
        ("fixedStep chrom=chr1 start=1 step=10\n1\n2\n", "wiggle"),
        ("chr1\t0\t10\tpeak\t5\t.\t2.0\t3.0\t4.0\t5\n", "has 10 columns"),
        ("chr1\t0\t10\tid-1\t2\nchr1\t10\t20\tid-2\t3\nchr1\t20\t30\tid-3\t1\n", "has 5 columns"),
    ],
)
def test_invalid_text_track_is_rejected(tmp_path, content, message):
    (tmp_path / "track").write_text(content)
    with pytest.raises(InputError, match=message):
        quantify_means(tmp_path / "track", [("chr1", 0, 100)])


@pytest.mark.parametrize(
    "corruption", ["truncated", "truncated header", "overwritten", "gzipped", "truncated bedGraph"]
)
def test_damaged_files_are_named_and_leave_no_output(tmp_path, corruption):
    records, _ = generate_random_track(0)
    intact_content = write_bigwig(tmp_path / "track", records).read_bytes()
    corrupt_contents = {
        "truncated": intact_content[: len(intact_content) // 3],
        "truncated header": intact_content[:30],
        "overwritten": intact_content[:2000] + bytes(500) + intact_content[2500:],
        "gzipped": gzip.compress(intact_content, 1),
        "truncated bedGraph": gzip.compress(write_rows(tmp_path / "text", records).read_bytes(), 1)[:-500],
    }
    (tmp_path / "track").write_bytes(corrupt_contents[corruption])
    sheet = write_rows(tmp_path / "sheet", [("cell_type", "signal"), ("A", "track")])
    loci = write_rows(tmp_path / "loci", [("chr1", 0, 50_000)])
    output = run_command("quantify", "--samples", sheet, "--loci", loci, "-o", tmp_path / "out", expected_exit_code=1)
    assert "track: " in output
    assert ("gunzip" if corruption == "gzipped" else "truncated or damaged") in output
    assert not (tmp_path / "out").exists()
