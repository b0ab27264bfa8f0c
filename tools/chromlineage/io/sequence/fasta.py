"""Reader of locus sequences, from a genome FASTA or from a FASTA with one record per locus."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from chromlineage.core.arrays import IntArray
from chromlineage.core.errors import InputError, SettingError, format_name_list
from chromlineage.core.loci import Intervals, Loci
from chromlineage.core.log import log
from chromlineage.core.motifs import LocusSequences
from chromlineage.core.names import normalize_chromosome_name
from chromlineage.io.intervals.loci import check_chromosomes, require_coordinates
from chromlineage.io.parsing.file_types import log_format, report_wrong_file_type
from chromlineage.io.parsing.text import PathLike, open_bytes, reject_pipe

# bedtools getfasta may put a name before the region, and a strand after it.
_LOCUS_RECORD_NAME = re.compile(r"(?:.*::)?(.+):([0-9]{1,12})-([0-9]{1,12})(?:\([+.-]?\))?")
_NON_DNA_CHARACTERS = b"EFILPQefilpq0123456789\t"


def read_sequences(
    loci: Loci, genome: PathLike | None, sequences: PathLike | None, rows: IntArray | None = None
) -> LocusSequences:
    """Read the sequences of `loci`, or of their `rows`, from exactly one of `genome` and `sequences`."""
    path = genome or sequences
    if path is None or (genome and sequences):
        raise SettingError("specify either --genome or --sequences (one FASTA record per locus), but not both")
    require_coordinates(loci, "Reading sequence")
    require_fasta(path)
    selected_loci = loci if rows is None else loci.take(rows)
    locus_sequences, sizes = (_extract_from_genome if genome else _match_locus_records)(path, selected_loci)
    if any(
        len(sequence.translate(None, _NON_DNA_CHARACTERS)) < len(sequence)
        for sequence in locus_sequences[:: len(locus_sequences) // 1000 + 1]
    ):
        raise InputError("contains characters that are not DNA bases", path)
    if absent_codes := np.unique(
        selected_loci.chrom[np.array([not sequence for sequence in locus_sequences], dtype=bool)]
    ).tolist():
        absent_names = format_name_list([selected_loci.chromosomes[code] for code in absent_codes], 3)
        log.warning("%s lacks %s, so %s loci have no sequence", path, absent_names, f"{locus_sequences.count(b''):,}")
    size_table = "\n".join(sorted(f"{name}\t{size}" for name, size in sizes.items()))
    return LocusSequences(locus_sequences, hashlib.sha256(size_table.encode()).hexdigest()[:16])


@report_wrong_file_type("a FASTA file", "sequence")
def require_fasta(path: PathLike) -> PathLike:
    reject_pipe(path)
    with open_bytes(path) as stream:
        if not stream.read(4096).removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b">"):
            raise InputError("is not a FASTA file: it does not begin with '>'", path)
    log_format(path, "FASTA")
    return path


def format_fasta_records(names: Iterable[str], sequences: Iterable[bytes]) -> bytes:
    """Format unwrapped FASTA records, omitting those with an empty sequence."""
    return b"".join(
        b">%b\n%b\n" % (name.encode(), sequence) for name, sequence in zip(names, sequences, strict=True) if sequence
    )


def _extract_from_genome(path: PathLike, loci: Intervals) -> tuple[list[bytes], Mapping[str, int]]:
    """Fetch through the index if there is one. Otherwise scan the file once, which needs no writable directory."""
    sequences = [b""] * len(loci)
    order = np.argsort(loci.chrom, kind="stable")
    rows_by_chromosome = np.split(order, np.cumsum(np.bincount(loci.chrom, minlength=len(loci.chromosomes)))[:-1])
    spans = [list(zip(loci.start[rows].tolist(), loci.end[rows].tolist(), strict=True)) for rows in rows_by_chromosome]
    sizes, subsequences = (_extract_with_index if _has_valid_index(path) else _extract_sequentially)(
        path, loci.chromosomes, spans
    )
    check_chromosomes(tuple(sizes), loci.chromosomes, path)
    record_names = tuple(sizes)
    for code, record_index in enumerate(loci.map_chromosome_codes(record_names)):
        if record_index < 0:
            continue
        rows, name = rows_by_chromosome[code], record_names[record_index]
        if len(out_of_bounds := rows[loci.end[rows] > sizes[name]]):
            cause = (
                f"the locus {loci.format_region(out_of_bounds[0])} lies beyond the end of {name!r} ({sizes[name]:,} "
                "bases)"
            )
            raise InputError(f"{cause}; is this a different genome build?", path)
        for row, sequence in zip(rows.tolist(), subsequences[name, code], strict=True):
            sequences[row] = sequence
    return sequences, sizes


_SpansByChromosome = list[list[tuple[int, int]]]
# The length of each record, and the locus sequences by (record name, chromosome code of the loci).
_Extraction = tuple[dict[str, int], dict[tuple[str, int], list[bytes]]]


def _has_valid_index(path: PathLike) -> bool:
    """Return whether an index exists, is as new as the FASTA, and yields bases at both ends of sampled records.

    A stale index would yield shifted sequences.
    """
    with Path(path).open("rb") as file:
        suffixes = [".fai"] if file.read(1) == b">" else [".fai", ".gzi"]
    indexes = [Path(f"{path}{suffix}") for suffix in suffixes]
    if not all(index.is_file() and index.stat().st_mtime >= Path(path).stat().st_mtime for index in indexes):
        return False
    with suppress(InputError), _open_fasta(path, indexed=True) as fasta:
        sizes = list(zip(fasta.references, fasta.lengths, strict=True))
        spans = [
            (name, start, start + 100) for name, size in sizes[:50] + sizes[-50:] for start in (0, max(size - 100, 0))
        ]
        return bool(spans) and all(re.fullmatch("(?i)[ACGTNRYKMSWBDHV]+", fasta.fetch(*span)) for span in spans)
    return False


def _group_codes_by_key(chromosomes: tuple[str, ...]) -> dict[str, list[int]]:
    codes: dict[str, list[int]] = {}
    for code, name in enumerate(chromosomes):
        codes.setdefault(normalize_chromosome_name(name), []).append(code)
    return codes


def _extract_with_index(path: PathLike, chromosomes: tuple[str, ...], spans: _SpansByChromosome) -> _Extraction:
    codes_by_key = _group_codes_by_key(chromosomes)
    with _open_fasta(path, indexed=True) as fasta:
        subsequences = {
            (name, code): [fasta.fetch(name, start, end).encode() for start, end in spans[code]]
            for name in fasta.references
            for code in codes_by_key.get(normalize_chromosome_name(name), ())
        }
        return dict(zip(fasta.references, fasta.lengths, strict=True)), subsequences


def _extract_sequentially(path: PathLike, chromosomes: tuple[str, ...], spans: _SpansByChromosome) -> _Extraction:
    codes_by_key = _group_codes_by_key(chromosomes)
    sizes: dict[str, int] = {}
    subsequences = {}
    for name, sequence in _iter_records(path):
        if name in sizes:
            raise InputError(f"has more than one record named {name!r}", path)
        sizes[name] = len(sequence)
        for code in codes_by_key.get(normalize_chromosome_name(name), ()):
            subsequences[name, code] = [sequence[start:end].encode() for start, end in spans[code]]
    if sizes and all(map(_LOCUS_RECORD_NAME.fullmatch, sizes)):
        raise InputError("has one record per locus; pass it as --sequences, not as --genome", path)
    return sizes, subsequences


def _match_locus_records(path: PathLike, loci: Loci) -> tuple[list[bytes], Mapping[str, int]]:
    code_by_chromosome: dict[str, int] = {}
    sizes, record_sequences, coordinates = {}, [], []
    for name, record_sequence in _iter_records(path):
        if not (region := _LOCUS_RECORD_NAME.fullmatch(name)):
            raise InputError(f"the record {name!r} is not named chrom:start-end; is this a genome?", path)
        start, end = int(region[2]), int(region[3])
        # samtools faidx uses 1-based starts, so its sequences are one base longer than end - start.
        if len(record_sequence) - (end - start) not in (0, 1):
            raise InputError(f"the record {name!r} has {len(record_sequence):,} bases, not {end - start:,}", path)
        sizes[name] = len(record_sequence)
        record_sequences.append(record_sequence.encode())
        coordinates.append(
            (code_by_chromosome.setdefault(region[1], len(code_by_chromosome)), end - len(record_sequence), end)
        )
    record_intervals = Intervals(tuple(code_by_chromosome), *np.array(coordinates).T)
    check_chromosomes(record_intervals.chromosomes, loci.chromosomes, path)
    sequences = [b""] * len(loci)
    for row, sequence in zip(
        loci.find_rows(record_intervals).tolist() if len(loci) else [-1] * len(record_sequences),
        record_sequences,
        strict=True,
    ):
        if row >= 0:
            if sequences[row] and sequences[row].upper() != sequence.upper():
                raise InputError(f"has two different records for {loci.format_region(row)}", path)
            sequences[row] = max(sequences[row], sequence)
    is_covered = loci.map_chromosome_codes(record_intervals.chromosomes)[loci.chrom] >= 0
    if missing_rows := [row for row in np.flatnonzero(is_covered).tolist() if not sequences[row]]:
        raise InputError(
            f"has no record for {len(missing_rows):,} loci, such as {loci.format_region(missing_rows[0])}", path
        )
    return sequences, sizes


def _iter_records(path: PathLike) -> Iterator[tuple[str, str]]:
    with _open_fasta(path, indexed=False) as fasta:
        for record in fasta:
            yield record.name or "", record.sequence or ""


@contextmanager
def _open_fasta(path: PathLike, *, indexed: bool) -> Iterator[Any]:
    """Open by absolute path, which htslib cannot parse as a URL. Silence htslib, and raise one `InputError`."""
    import pysam

    absolute_path, previous_verbosity = str(Path(path).absolute()), pysam.set_verbosity(0)
    try:
        with pysam.FastaFile(absolute_path) if indexed else pysam.FastxFile(absolute_path, persist=False) as fasta:
            yield fasta
    except (OSError, ValueError) as error:
        raise InputError("the file is truncated or damaged; copy or download it again", path) from error
    finally:
        pysam.set_verbosity(previous_verbosity)
