"""Simulated ATAC-seq fragments for the speed benchmarks, as alignments and as a fragments file."""

import struct
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pysam
from isal import igzip

CHROMOSOMES, CHROMOSOME_SIZE = [f"chr{number}" for number in range(1, 21)], 130_000_000
LOCI_PER_CHROMOSOME, LOCUS_WIDTH = 7_450, 500
FRACTION_IN_LOCI = 0.4
CELL_TYPE_COUNT = 10
READ_LENGTH = 50
_READ_NAME_PREFIX = b"A00519:1127:HKJ7TDSX2:3:"
_TAGS = b"ASC\0XNC\0XMC\0NMC\0MDZ50\0YTZCP\0"
_BAM_RECORD_DTYPE = np.dtype(
    [
        ("fields", "<i4", 9),
        ("name_start", f"S{len(_READ_NAME_PREFIX)}"),
        ("number", "u1", 13),
        ("cigar", "<u4"),
        ("bases", "u1", READ_LENGTH // 2),
        ("qualities", "u1", READ_LENGTH),
        ("tags", f"S{len(_TAGS)}"),
    ]
)


def generate_locus_starts(chrom: int) -> np.ndarray:
    rng = np.random.default_rng([0, chrom])
    return 1000 * np.sort(rng.choice(np.arange(2, CHROMOSOME_SIZE // 1000 - 2), LOCI_PER_CHROMOSOME, replace=False))


def generate_loci() -> pd.DataFrame:
    tables = [
        pd.DataFrame({"chrom": name, "start": generate_locus_starts(code)}) for code, name in enumerate(CHROMOSOMES)
    ]
    table = pd.concat(tables, ignore_index=True)
    return table.assign(end=table["start"] + LOCUS_WIDTH)


def simulate_fragments(chrom: int, fragment_count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Return the sorted start positions of the fragments, and their end positions."""
    starts_in_loci = rng.choice(generate_locus_starts(chrom), fragment_count) + rng.integers(
        -200, LOCUS_WIDTH, fragment_count
    )
    start = np.sort(
        np.where(
            rng.random(fragment_count) < FRACTION_IN_LOCI,
            starts_in_loci,
            rng.integers(CHROMOSOME_SIZE - 1000, size=fragment_count),
        )
    )
    return start, start + np.minimum(READ_LENGTH + rng.exponential(150, fragment_count).astype(int), 900)


def write_bam(path: Path, pair_count: int) -> None:
    """Write proper pairs with Illumina read names and Bowtie 2 tags; samtools sorts and compresses them."""
    rng, unsorted_path, pairs_per_chromosome = (
        np.random.default_rng(1),
        path.with_suffix(".unsorted"),
        pair_count // len(CHROMOSOMES),
    )
    packed_bases = (np.array([1, 2, 4, 8], np.uint8)[:, None] << 4 | np.array([1, 2, 4, 8], np.uint8)).ravel()
    with pysam.BGZFile(str(unsorted_path), "wb0") as file:
        file.write(b"BAM\1" + struct.pack("<II", 0, len(CHROMOSOMES)))
        for name in CHROMOSOMES:
            file.write(struct.pack(f"<I{len(name) + 1}sI", len(name) + 1, name.encode(), CHROMOSOME_SIZE))
        for chrom in range(len(CHROMOSOMES)):
            start, end = simulate_fragments(chrom, pairs_per_chromosome, rng)
            reads = np.zeros((2, pairs_per_chromosome), _BAM_RECORD_DTYPE)
            reads["name_start"], reads["cigar"], reads["tags"] = _READ_NAME_PREFIX, READ_LENGTH << 4, _TAGS
            reads["number"][..., :-1] = rng.integers(ord("0"), ord("9") + 1, (pairs_per_chromosome, 12), np.uint8)
            reads["bases"] = packed_bases[rng.integers(16, size=reads["bases"].shape, dtype=np.uint8)]
            reads["qualities"] = np.where(rng.integers(16, size=reads["qualities"].shape, dtype=np.uint8), 37, 25)
            is_first_forward, reverse_start = rng.random(pairs_per_chromosome) < 0.5, end - READ_LENGTH
            forward = start, np.where(is_first_forward, 99, 163), reverse_start, end - start
            reverse = reverse_start, np.where(is_first_forward, 147, 83), start, start - end
            for records, (position, flag, mate_position, template_length) in zip(
                reads, (forward, reverse), strict=True
            ):
                name_and_quality = len(_READ_NAME_PREFIX) + 13 | 42 << 8
                fields = (
                    _BAM_RECORD_DTYPE.itemsize - 4,
                    chrom,
                    position,
                    name_and_quality,
                    flag << 16 | 1,
                    READ_LENGTH,
                    chrom,
                    mate_position,
                    template_length,
                )
                records["fields"] = np.stack(np.broadcast_arrays(*fields), axis=1)
            file.write(reads.tobytes())
    pysam.sort("-m", "2G", "-o", str(path), str(unsorted_path))
    unsorted_path.unlink()


def generate_barcodes(cell_count: int) -> pd.DataFrame:
    bases = np.frombuffer(b"ACGT", np.uint8)[np.random.default_rng(2).integers(4, size=(cell_count, 18))]
    names = np.char.add(bases.view("S18")[:, 0], b"-1").astype(str)
    return pd.DataFrame(
        {"barcode": names, "cell_type": [f"type{cell % CELL_TYPE_COUNT}" for cell in range(cell_count)]}
    )


def write_fragments(path: Path, fragment_count: int, cells: pd.DataFrame) -> None:
    """Write a fragments file sorted by position, as Cell Ranger does."""
    rng, barcode_array = np.random.default_rng(3), pa.array(cells["barcode"].tolist())
    options = pyarrow.csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
    with igzip.open(path, "wb") as file:
        for chrom, name in enumerate(CHROMOSOMES):
            start, end = simulate_fragments(chrom, fragment_count // len(CHROMOSOMES), rng)
            cell_barcodes, read_counts = (
                barcode_array.take(rng.integers(len(barcode_array), size=len(start))),
                rng.integers(1, 5, len(start)),
            )
            table = pa.table([pa.repeat(name, len(start)), start, end, cell_barcodes, read_counts], list("abcde"))
            pyarrow.csv.write_csv(table, file, options)
