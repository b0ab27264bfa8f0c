"""Reader of motif files in JASPAR, MEME, HOMER, CIS-BP and TRANSFAC format."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, takewhile
from pathlib import Path

import numpy as np

from chromlineage.core.arrays import FloatArray
from chromlineage.core.errors import InputError
from chromlineage.core.limits import MAX_MOTIF_WIDTH, MAX_MOTIFS
from chromlineage.core.log import log
from chromlineage.core.motifs import BASES, Motif
from chromlineage.core.names import get_natural_sort_key
from chromlineage.io.parsing.fields import clean_name, is_number
from chromlineage.io.parsing.file_types import (
    find_declared_format,
    log_format,
    make_ambiguous_format_error,
    report_wrong_file_type,
)
from chromlineage.io.parsing.text import PathLike, read_text

MotifsSource = PathLike | Sequence[Motif]
_NumberedLines = list[tuple[int, str]]
_BASE_ROW = re.compile(r"([ACGTacgt])\s*[\s\[|:]")
_BASE_HEADER = r"(P[0O]|Pos)\s"
_IUPAC_BASE = "[ACGTRYKMSWBDHVN]"
_ROUNDING_TOLERANCE = 0.03  # the sum of four probabilities rounded to two decimals can be off by 0.02


@report_wrong_file_type("a motif file", "motifs")
def read_motifs(source: MotifsSource) -> tuple[Motif, ...]:
    """Read motifs as position probability matrices.

    Parameters
    ----------
    source
        The path of a file in JASPAR, MEME, HOMER, CIS-BP or TRANSFAC format, or a sequence of `Motif` objects.

    Returns
    -------
    tuple of Motif
        The motifs in natural order of id. A duplicate id gets the suffix `~2`, `~3` and so on.
    """
    if isinstance(source, Sequence) and not isinstance(source, str):
        return _deduplicate_ids(source)
    text = read_text(source)
    lines = [(line_number, line.strip()) for line_number, line in enumerate(text.split("\n"), 1)]
    lines = [(line_number, line) for line_number, line in lines if line and not line.startswith("#")]
    declared_format = find_declared_format(text, (*_FORMAT_PARSERS, *_FORMATS_WITHOUT_SIGNATURE), source)
    format_name = declared_format or next(
        (
            format_name
            for format_name, (signature, _) in _FORMAT_PARSERS.items()
            if re.search(signature, text, re.MULTILINE)
        ),
        None,
    )
    if format_name in _FORMAT_PARSERS:
        motifs = list(_FORMAT_PARSERS[format_name][1](lines, source))
    else:
        format_name, motifs = _parse_jaspar_or_homer(lines, declared_format, source)
    if not motifs:
        raise InputError("contains no motifs in JASPAR, MEME, HOMER, CIS-BP or TRANSFAC format", source)
    if len(motifs) > MAX_MOTIFS:
        raise InputError(f"has {len(motifs):,} motifs; the limit is {MAX_MOTIFS:,}", source)
    log_format(source, format_name)
    return _deduplicate_ids(motifs)


def _split_records(lines: _NumberedLines, start_pattern: str) -> list[_NumberedLines]:
    starts = [index for index, (_, text) in enumerate(lines) if re.match(start_pattern, text)]
    return [lines[start:end] for start, end in zip(starts, [*starts[1:], len(lines)], strict=False)]


def _parse_meme(lines: _NumberedLines, source: object) -> Iterator[Motif]:
    return (_parse_meme_record(record, source) for record in _split_records(lines, r"MOTIF\s"))


def _parse_meme_record(record: _NumberedLines, source: object) -> Motif:
    header_line_number, header = record[0]
    names = re.sub(r"\swidth\s*=.*", "", header).split()[1:] or [header]
    matrix_index = next(
        (index for index, (_, text) in enumerate(record) if text.startswith("letter-probability")), None
    )
    if matrix_index is None:
        raise InputError(f"the motif {names[0]!r} has no letter-probability matrix", source, header_line_number)
    rows = []
    for line_number, text in record[matrix_index + 1 :]:
        if not is_number(text.split()[0]):
            break
        rows.append(_parse_numbers(text, source, line_number))
    if (width := re.search(r"\bw\s*=\s*(\d+)", record[matrix_index][1])) and int(width[1]) != len(rows):
        raise InputError(
            f"the motif {names[0]!r} has {len(rows)} rows, but declares w= {width[1]}", source, header_line_number
        )
    return _build_motif(names[0], names[:2][-1], rows, source, header_line_number)


def _parse_tagged_records(
    lines: _NumberedLines, source: object, *, id_tags: Sequence[str], name_tags: Sequence[str]
) -> Iterator[Motif]:
    """Parse CIS-BP or TRANSFAC: tagged lines, among them a header of bases above one numbered row per position."""
    for is_terminator, group in groupby(_insert_record_terminators(lines), lambda line: line[1] == "//"):
        record = [] if is_terminator else list(group)
        header_index = next((index for index, (_, text) in enumerate(record) if re.match(_BASE_HEADER, text)), None)
        if header_index is None:
            continue
        bases = record[header_index][1].upper().replace("U", "T").split()[1:5]
        matrix_lines = takewhile(lambda line: line[1][0].isdecimal(), record[header_index + 1 :])
        rows = [_parse_numbers(" ".join(text.split()[1:5]), source, line_number) for line_number, text in matrix_lines]
        tags = {
            match[1]: match[2] for _, text in reversed(record) if (match := re.match(r"(TF Name|\S+)\s+(.+)", text))
        }
        motif_id = next((tags[tag].split()[0] for tag in id_tags if tag in tags), _get_file_stem(source))
        name = next((tags[tag] for tag in name_tags if tag in tags), motif_id)
        if sorted(bases) != list(BASES):
            raise InputError(f"the motif {motif_id!r} needs columns for A, C, G and T", source, record[header_index][0])
        if rows:  # CIS-BP lists the motifs that it may not distribute with an empty matrix
            reordered_rows = [
                [row[bases.index(base)] for base in BASES] if len(row) == len(BASES) else row for row in rows
            ]
            yield _build_motif(motif_id, name, reordered_rows, source, record[header_index][0])


def _insert_record_terminators(lines: _NumberedLines) -> Iterator[tuple[int, str]]:
    """Insert TRANSFAC's record terminator `//` before the next record's first tag where it is absent, as in CIS-BP."""
    has_matrix = False
    for line_number, text in lines:
        if has_matrix and (re.match(_BASE_HEADER, text) or re.match(r"(TF|Motif|AC|ID)\s", text)):
            yield line_number, "//"
            has_matrix = False
        has_matrix |= bool(re.match(_BASE_HEADER, text))
        yield line_number, text


def _parse_jaspar_or_homer(
    lines: _NumberedLines, declared_format: str | None, source: object
) -> tuple[str, list[Motif]]:
    """Return the format name and the motifs of records that start with a `>` line.

    JASPAR has a row per base, with or without its letter, and HOMER has a row per position.
    """
    records = _split_records(lines, ">")
    if not records and lines and (_BASE_ROW.match(lines[0][1]) or is_number(lines[0][1].split()[0])):
        records = [[(lines[0][0], f">{_get_file_stem(source)}"), *lines]]
    matrices = [
        [
            _parse_numbers(text[1:] if _BASE_ROW.match(text) else text, source, line_number)
            for line_number, text in record[1:]
        ]
        for record in records
    ]
    record_formats = [
        declared_format or _detect_record_format(record, rows) for record, rows in zip(records, matrices, strict=True)
    ]
    detected_formats = sorted({record_format for record_format in record_formats if record_format})
    if None in record_formats and len(detected_formats) != 1:
        raise make_ambiguous_format_error(_FORMATS_WITHOUT_SIGNATURE, source, records[record_formats.index(None)][0][0])
    motifs = [
        (_parse_homer_record if (record_format or detected_formats[0]) == "HOMER" else _parse_jaspar_record)(
            record, rows, source
        )
        for record_format, record, rows in zip(record_formats, records, matrices, strict=True)
    ]
    return " and ".join(detected_formats), motifs


def _detect_record_format(record: _NumberedLines, rows: list[list[float]]) -> str | None:
    """Return "JASPAR", "HOMER", or None if ambiguous.

    A 4 × 4 matrix without base letters is resolved by its header line, or by the axis along which its sums are equal.
    """
    if any(_BASE_ROW.match(text) for _, text in record[1:]):
        return "JASPAR"
    if len(rows) != len(BASES) or any(len(row) != len(BASES) for row in rows):
        return "JASPAR" if len(rows) == len(BASES) else "HOMER"
    if re.match(rf">({_IUPAC_BASE}{{4}}\t|[^\t]*\t[^\t]*\t[-0-9])", record[0][1]):
        return "HOMER"
    with np.errstate(all="ignore"):
        has_equal_row_sums, has_equal_column_sums = (
            np.ptp(sums) <= _ROUNDING_TOLERANCE * sums.max() for sums in (np.sum(rows, 1), np.sum(rows, 0))
        )
    is_symmetric = np.array_equal(rows, np.transpose(rows))
    return (
        None
        if has_equal_row_sums == has_equal_column_sums and not is_symmetric
        else "JASPAR"
        if has_equal_column_sums
        else "HOMER"
    )


def _parse_homer_record(record: _NumberedLines, rows: list[list[float]], source: object) -> Motif:
    line_number, header = record[0]
    if not (match := re.match(rf">(?:{_IUPAC_BASE}+\t|[^\t]*\t(?=[^\t]*\t *[-0-9]))([^\t]+)", header)):
        return _build_motif_from_header(record, rows, source)
    return _build_motif(match[1], re.split(r"[(/]", match[1])[0] or match[1], rows, source, line_number)


def _parse_jaspar_record(record: _NumberedLines, rows: list[list[float]], source: object) -> Motif:
    letters = "".join(match[1].upper() for _, text in record[1:] if (match := _BASE_ROW.match(text))) or BASES
    if sorted(letters) != list(BASES) or len(rows) != len(BASES) or len(set(map(len, rows))) > 1:
        cause = f"the motif {_split_header(record)[0]!r} needs rows of equal length for A, C, G and T"
        raise InputError(cause, source, record[0][0])
    base_rows = [rows[letters.index(base)] for base in BASES]
    return _build_motif_from_header(record, [list(position) for position in zip(*base_rows, strict=True)], source)


def _split_header(record: _NumberedLines) -> list[str]:
    return record[0][1][1:].split(maxsplit=1) or [f"line_{record[0][0]}"]


def _build_motif_from_header(record: _NumberedLines, rows: list[list[float]], source: object) -> Motif:
    return _build_motif(_split_header(record)[0], _split_header(record)[-1], rows, source, record[0][0])


def _get_file_stem(source: object) -> str:
    return Path(str(source).removesuffix(".gz")).stem


# Each format's signature pattern and parser. A file that matches none is in `_FORMATS_WITHOUT_SIGNATURE`.
_FORMAT_PARSERS: dict[str, tuple[str, Callable[[_NumberedLines, object], Iterator[Motif]]]] = {
    "MEME": (r"^[ \t]*MOTIF\s", _parse_meme),
    "TRANSFAC": (r"^P[0O]\s", partial(_parse_tagged_records, id_tags=("AC", "ID", "DE"), name_tags=("NA", "ID"))),
    "CIS-BP": (r"^Pos\s+[ACGT]\s", partial(_parse_tagged_records, id_tags=("Motif",), name_tags=("TF Name",))),
}
_FORMATS_WITHOUT_SIGNATURE = ("JASPAR", "HOMER")


def _parse_numbers(text: str, source: object, line_number: int) -> list[float]:
    try:
        return [float(field) for field in re.sub(r"[\[\]|:]", " ", text).split()]
    except ValueError:
        raise InputError(
            f"expected a row of motif counts or probabilities, not {text[:40]!r}", source, line_number
        ) from None


def _build_motif(motif_id: str, name: str, rows: list[list[float]], source: object, line_number: int) -> Motif:
    try:
        probabilities = _normalize_probabilities(rows)
    except ValueError as error:
        raise InputError(f"the motif {motif_id!r} {error}", source, line_number) from None
    return Motif(clean_name(motif_id), " ".join(clean_name(name).split()), probabilities)


def _normalize_probabilities(rows: list[list[float]]) -> FloatArray:
    if not 0 < len(rows) <= MAX_MOTIF_WIDTH:
        raise ValueError(f"has {len(rows):,} positions; expected from 1 to the limit of {MAX_MOTIF_WIDTH}")
    if any(len(row) != len(BASES) for row in rows):
        raise ValueError("needs four numbers at each position, for A, C, G and T")
    values = np.array(rows)
    if not np.isfinite(values).all() or (values < 0).any():
        raise ValueError("has negative or missing values; give counts or probabilities, not log-odds")
    if not values.sum(axis=1).all():
        raise ValueError("has a position at which all values are zero")
    values /= values.sum(axis=1, keepdims=True)
    return np.round(values, 6)


def _deduplicate_ids(motifs: Sequence[Motif]) -> tuple[Motif, ...]:
    id_counts: Counter[str] = Counter()
    unique_motifs = []
    for motif in sorted(
        motifs, key=lambda motif: (get_natural_sort_key(motif.id), motif.name, motif.probabilities.tolist())
    ):
        id_counts[motif.id] += 1
        unique_motifs.append(
            motif if id_counts[motif.id] == 1 else replace(motif, id=f"{motif.id}~{id_counts[motif.id]}")
        )
    if len(id_counts) < len(unique_motifs):
        log.info("%d motifs have a duplicate id and get a numbered suffix", len(unique_motifs) - len(id_counts))
    return tuple(unique_motifs)
