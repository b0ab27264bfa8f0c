"""BAM, CRAM and fragments files against a naive count."""

import gzip
import http.server
import threading
from array import array

import numpy as np
import pandas as pd
import pysam
import pytest

import chromlineage
from chromlineage.core.errors import InputError
from chromlineage.io.tracks import bam
from support import read_tsv, require_shared_data

CHROMOSOME_SIZE = 20_000
LOCI = pd.DataFrame(
    [("chr1", start, start + 300) for start in range(0, 19_000, 250)], columns=["chrom", "start", "end"]
)


def quantify_counts(path, loci=LOCI, **parameters):
    sheet = pd.DataFrame({"cell_type": ["A"], "signal": [str(path)]})
    return chromlineage.quantify(sheet, loci, **parameters).signal.values[:, 0].tolist()


def count_naively(fragments, loci=LOCI):
    return [
        sum(
            fragment_chrom == chrom and fragment_start < end and fragment_end > start
            for fragment_chrom, fragment_start, fragment_end in fragments
        )
        for chrom, start, end in loci.to_numpy()
    ]


def simulate_reads():
    """Return SAM lines for every type of read, and the fragments that they represent, by category."""
    rng = np.random.default_rng(0)
    lines, fragments = [], {"plain": [], "duplicate": [], "ambiguous": []}

    def append_read(flag, start, mate_start=None, length=0, quality=40, cigar="30M", chrom="chr1"):
        mate_fields = ("*", 0) if mate_start is None else ("=", mate_start + 1)
        fields = (f"r{read_index}", flag, chrom, start + 1, quality, cigar, *mate_fields, length, "A" * 30, "*")
        lines.append("\t".join(map(str, fields)))

    for read_index, start in enumerate(rng.integers(14_000, size=900).tolist()):
        length = int(rng.integers(40, 700))
        mate_start, category, end = start + length - 30, "plain", start + length
        match read_index % 9:
            case 0 | 1 | 2 | 3 as case:
                category = ("plain", "plain", "duplicate", "ambiguous")[case]
                left_flag, right_flag = (163, 83) if case == 1 else (99, 147)
                duplicate_flag, quality = 1024 * (category == "duplicate"), 3 if category == "ambiguous" else 40
                append_read(left_flag + duplicate_flag, start, mate_start, length, quality)
                append_read(right_flag + duplicate_flag, mate_start, start, -length, quality)
            case 4:
                append_read(16, start, cigar="5S10M7D15M")
                end = start + 32
            case 5:  # a discordant pair
                append_read(97, start, start + 5000, 5030)
                append_read(145, start + 5000, start, -5030)
                end = start + 30
            case 6:  # only the second mate is mapped
                append_read(69, start, start, quality=0, cigar="*")
                append_read(137, start, start)
                end = start + 30
            case 7:
                for flag in (256, 512, 2048):
                    append_read(flag, start)
                continue
            case 8:
                append_read(0, start, chrom="chrM")
                continue
        fragments[category].append(("chr1", start, end))
    return lines, fragments


def write_alignments(path, mode="wb", **options):
    lines, fragments = simulate_reads()
    header = pysam.AlignmentHeader.from_references(["chrM", "chr1"], [CHROMOSOME_SIZE, CHROMOSOME_SIZE])
    with pysam.AlignmentFile(str(path), mode, header=header, **options) as file:
        for line in lines:
            file.write(pysam.AlignedSegment.fromstring(line, header))
    return fragments


@pytest.mark.parametrize("mode", ["wb", "wh"])
def test_unsorted_alignments_without_an_index(tmp_path, mode):
    path = tmp_path / "dataset.dat"
    fragments = write_alignments(path, mode)
    assert quantify_counts(path) == count_naively(fragments["plain"] + fragments["ambiguous"])
    assert quantify_counts(path, min_mapq=30, keep_duplicates=True) == count_naively(
        fragments["plain"] + fragments["duplicate"]
    )
    assert list(tmp_path.iterdir()) == [path]


def test_sorted_bam_with_an_index(tmp_path):
    fragments = write_alignments(tmp_path / "unsorted.bam")
    pysam.sort("-o", str(tmp_path / "sorted.bam"), str(tmp_path / "unsorted.bam"))
    pysam.index(str(tmp_path / "sorted.bam"))
    assert quantify_counts(tmp_path / "sorted.bam") == count_naively(fragments["plain"] + fragments["ambiguous"])


def write_pairs(path, pairs):
    """Write pairs given as (mate names, start, mapping qualities). A mate whose quality is None is omitted."""
    header = pysam.AlignmentHeader.from_references(["chr1"], [CHROMOSOME_SIZE])
    with pysam.AlignmentFile(str(path), "wb", header=header) as file:
        for names, start, qualities in pairs:
            mates = (99, start + 1, start + 171, 200), (147, start + 171, start + 1, -200)
            for name, quality, (flag, position, mate_position, length) in zip(names, qualities, mates, strict=True):
                if quality is not None:
                    line = f"{name}\t{flag}\tchr1\t{position}\t{quality}\t30M\t=\t{mate_position}\t{length}\t*\t*"
                    file.write(pysam.AlignedSegment.fromstring(line, header))
    return path


@pytest.mark.parametrize("names", [("a", "a"), ("a/1", "a/2"), ("SRR1.7.1", "SRR1.7.2"), ("n" * 254,) * 2])
@pytest.mark.parametrize("qualities", [(60, 60), (60, 0), (0, 60), (60, None), (None, 60), (0, 0), (None, 0)])
def test_a_pair_counts_once_if_either_mate_passes(tmp_path, names, qualities):
    path = write_pairs(tmp_path / "reads.bam", [(names, 1100, qualities)])
    assert quantify_counts(path, min_mapq=30) == count_naively([("chr1", 1100, 1300)] * (60 in qualities))


def test_mates_are_matched_by_name_and_names_may_repeat(tmp_path):
    pairs = [("aa", 1100, (60, None)), ("bb", 1100, (None, 60)), *[("cc", 3000 + n, (60, 60)) for n in range(5)]]
    assert quantify_counts(write_pairs(tmp_path / "reads.bam", pairs)) == count_naively(
        [("chr1", start, start + 200) for _, start, _ in pairs]
    )


@pytest.mark.parametrize("threads", [1, 3])
def test_records_across_blocks_and_tags_that_look_like_records(tmp_path, monkeypatch, threads):
    """Picard splits records across blocks. Each read here also has whole records in a tag, as false record starts."""
    rng = np.random.default_rng(1)
    mate_qualities = [(60, 60), (60, None), (None, 60)]
    pairs = [((f"r{n}" * (n % 9 + 1),) * 2, int(rng.integers(18_000)), mate_qualities[n % 3]) for n in range(1500)]
    with pysam.AlignmentFile(str(write_pairs(tmp_path / "plain.bam", pairs))) as plain:
        header, reads = plain.header, list(plain)
    decoy = array("B", gzip.decompress((tmp_path / "plain.bam").read_bytes())[-300:])
    with pysam.AlignmentFile(str(tmp_path / "tagged.bam"), "wb", header=header) as tagged:
        for index in rng.permutation(len(reads)):
            reads[index].set_tag("XD", decoy * (400 if index == 7 else 1))
            tagged.write(reads[index])
    uncompressed_content = gzip.decompress((tmp_path / "tagged.bam").read_bytes())
    with pysam.BGZFile(str(tmp_path / "reblocked.bam"), "wb") as reblocked:
        reblocked.write(uncompressed_content)
    (tmp_path / "gzipped.bam").write_bytes(gzip.compress(uncompressed_content))
    monkeypatch.setattr(bam, "_BATCH_BYTES", 1)
    for name in "tagged.bam", "reblocked.bam", "gzipped.bam":
        assert quantify_counts(tmp_path / name, threads=threads) == count_naively(
            [("chr1", start, start + 200) for _, start, _ in pairs]
        )


def test_a_damaged_bam_gives_counts_or_a_clear_error(tmp_path):
    path, rng = tmp_path / "reads.bam", np.random.default_rng(2)
    write_alignments(path)
    intact_content = np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8)
    error_messages = []
    for _ in range(40):
        corrupt_content = intact_content.copy()
        corrupt_content[rng.integers(4, 600, 4)] = rng.integers(256, size=4)
        with pysam.BGZFile(str(path), "wb") as file:
            file.write(corrupt_content.tobytes())
        try:
            quantify_counts(path)
        except InputError as error:
            error_messages.append(str(error))
    assert error_messages and all(message.startswith(str(path)) for message in error_messages)


def test_cram_is_read_without_fetching_its_reference(tmp_path, monkeypatch):
    genome = tmp_path / "genome" / "genome.fa"
    genome.parent.mkdir()
    genome.write_text(f">chrM\n{'ACGT' * (CHROMOSOME_SIZE // 4)}\n>chr1\n{'TGCA' * (CHROMOSOME_SIZE // 4)}\n")
    fragments = write_alignments(tmp_path / "unsorted.bam")
    cram = tmp_path / "reads.cram"
    pysam.sort("-O", "cram", "--reference", str(genome), "-o", str(cram), str(tmp_path / "unsorted.bam"))
    genome.parent.rename(tmp_path / "moved")
    requests = []

    class RecordingHandler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), RecordingHandler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("REF_PATH", f"http://127.0.0.1:{server.server_port}/%s")
        monkeypatch.setenv("REF_CACHE", str(tmp_path / "cache" / "%s"))
        actual = quantify_counts(cram)
        server.shutdown()
    assert actual == count_naively(fragments["plain"] + fragments["ambiguous"])
    assert not requests
    cram.write_bytes(cram.read_bytes()[:-38])
    with pytest.raises(InputError, match="truncated"):
        quantify_counts(cram)


def test_truncated_bam_and_another_build(tmp_path):
    path = tmp_path / "reads.bam"
    write_alignments(path)
    with pytest.raises(InputError, match="different genome build"):
        quantify_counts(path, LOCI.assign(start=LOCI["start"] + 5000, end=LOCI["end"] + 5000))
    intact_content = path.read_bytes()
    for truncated_size in (len(intact_content) // 2, len(intact_content) - 28):
        path.write_bytes(intact_content[:truncated_size])
        with pytest.raises(InputError, match=r"reads\.bam: .*truncated"):
            quantify_counts(path)


@pytest.mark.parametrize("name", ["PEsample_peaks_sorted.bam", "tiny.bam"])
def test_real_bam_equals_the_spans_of_its_mates(name):
    path = require_shared_data(f"formats/bam/{name}")
    mates = {}
    with pysam.AlignmentFile(str(path)) as file:
        for read in file.fetch(until_eof=True):
            if not read.flag & 0xF04:
                mates.setdefault(read.query_name, []).append(read)
    fragments = []
    for reads in mates.values():
        first_mate = min(reads, key=lambda read: read.is_read2)
        if first_mate.is_proper_pair and len(reads) == 1:  # its mate is not in this excerpt of the BAM
            start = min(first_mate.reference_start, first_mate.next_reference_start)
            fragments.append((first_mate.reference_name, start, start + abs(first_mate.template_length)))
        else:
            spanning_reads = reads if first_mate.is_proper_pair else [first_mate]
            ends = [end for read in spanning_reads for end in (read.reference_start, read.reference_end)]
            fragments.append((first_mate.reference_name, min(ends), max(ends)))
    loci = pd.DataFrame(
        [(chrom, start, start + 200) for chrom, start, _ in fragments[::40]], columns=LOCI.columns
    ).drop_duplicates()
    assert quantify_counts(path, loci) == count_naively(fragments, loci)


@pytest.mark.parametrize("name", ["test.fragments.tsv.gz", "fragments_header.tsv.gz"])
def test_fragments_files_with_and_without_an_index(name):
    path = require_shared_data(f"formats/fragments/{name}")
    table = read_tsv(path, comment="#", header=None).iloc[:, :3]
    loci = table.sample(20, random_state=0).set_axis(LOCI.columns, axis=1).drop_duplicates()
    expected = [
        ((table[0] == chrom) & (table[1] < end) & (table[2] > start)).sum() for chrom, start, end in loci.to_numpy()
    ]
    assert quantify_counts(path, loci) == expected


@pytest.mark.parametrize("extra_columns", ["", "\tAAACGAAAGACT-1", "\tAAACGAAAGACT-1\t7", "\tAAACGAAAGACT-1\t7\t."])
def test_fragment_counts_once_and_adjacent_fragments_do_not_count(tmp_path, extra_columns):
    spans = [(300, 310), (299, 300), (90, 100), (90, 101), (50, 400)]
    (tmp_path / "fragments").write_text("".join(f"1\t{start}\t{end}{extra_columns}\n" for start, end in spans))
    assert quantify_counts(tmp_path / "fragments", pd.DataFrame([("chr1", 100, 300)], columns=LOCI.columns)) == [3]


def test_a_bam_and_its_fragments_file_have_the_same_insertions(tmp_path):
    starts = np.random.default_rng(3).integers(18_000, size=2000).tolist()
    bam_path = write_pairs(
        tmp_path / "reads.bam", [((f"r{n}",) * 2, start, (60, 60)) for n, start in enumerate(starts)]
    )
    (tmp_path / "fragments").write_text(
        "".join(f"chr1\t{start + 4}\t{start + 195}\tAAACGAAAGACT-1\t1\n" for start in starts)
    )
    expected = count_naively([("chr1", site, site + 1) for start in starts for site in (start + 4, start + 194)])
    assert (
        quantify_counts(bam_path, insertions=True)
        == quantify_counts(tmp_path / "fragments", insertions=True)
        == expected
    )


@pytest.mark.parametrize("tool", ["quantify", "check"])
def test_fragments_file_used_by_several_cell_types_is_rejected(tmp_path, tool):
    (tmp_path / "fragments").write_text("chr1\t10\t90\tAAACGAAAGACT-1\t1\n")
    (tmp_path / "link").symlink_to(tmp_path / "fragments")
    sheet = pd.DataFrame({"cell_type": ["B", "T"], "signal": [tmp_path / "fragments", tmp_path / "link"]})
    with pytest.raises(InputError, match=r"'B', 'T'.*pseudobulk"):
        getattr(chromlineage, tool)(samples=sheet.astype(str), loci=LOCI)


@pytest.mark.parametrize(
    ("row_template", "message"),
    [
        ("chr1\t{0}\t{1}\tp{0}\t37", "is a BED file with scores.*bedGraph"),
        ("chr1\t{0}\t{1}\t.\t37\t+", "is a BED file with scores"),
        ("chr1\t{0}\t{1}\tpeak\t3.5", "is a BED file with scores"),
        ("chr1\t{0}\t{1}\tp{0}", "4 columns in an unrecognized format"),
        ("chr1\t{0}\t{1}\tchr1\t900\t950", "is BEDPE"),
        ("chr1\t{0}\t{1}\tchr1\t900\t950\tpair{0}\t60\t+\t-", "is BEDPE"),
    ],
)
@pytest.mark.parametrize("row_count", [1, 80])
def test_other_tables_are_not_detected_as_fragments(tmp_path, row_template, message, row_count):
    (tmp_path / "track").write_text(
        "".join(row_template.format(200 * n, 200 * n + 100) + "\n" for n in range(row_count))
    )
    with pytest.raises(InputError, match=message):
        quantify_counts(tmp_path / "track")


@pytest.mark.parametrize(
    ("header", "barcode_count"),
    [("# primary_contig=x\n" * 5000, 3), ("#format=fragments\n", 9)],
    ids=["long", "directive"],
)
def test_fragments_with_plain_names_below_a_header(tmp_path, header, barcode_count):
    (tmp_path / "track").write_text(
        header + "".join(f"chr1\t{n}\t{n + 90}\tcell{n % barcode_count}\t1\n" for n in range(9))
    )
    assert quantify_counts(tmp_path / "track") == count_naively([("chr1", n, n + 90) for n in range(9)])
