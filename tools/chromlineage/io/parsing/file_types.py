"""Format logging, `#format=` declarations, and file type detection for error messages."""

import functools
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.log import log
from chromlineage.core.names import normalize_name
from chromlineage.io.parsing.text import open_bytes

_FORMAT_DECLARATION = re.compile(r'^"?#+ ?format=([^\n\t,;"]*)', re.MULTILINE)
_SNIFF_BYTE_COUNT = 1 << 20
_LEADING_COMMENTS = rb"(?:\xef\xbb\xbf)?(?:(?:#|track |browser ).*\n|\r?\n)*+"
_EXPORT_ADVICE = "export the table as tab-separated text"
# (regex for the start of a file, file type, input role or advice). Only advice contains a space.
_FILE_SIGNATURES = (
    (rb"\x89HDF", "an HDF5 file, such as .h5ad", "`pseudobulk` aggregates single-cell data into samples"),
    (rb"PK\x03\x04|\xd0\xcf\x11\xe0", "a workbook or a zip archive", "extract it, or save the sheet as 'CSV UTF-8'"),
    (rb"BZh\d|\xfd7zXZ|\x28\xb5\x2f\xfd", "compressed with bzip2, xz or zstd", "decompress it, or use gzip"),
    (rb"X\n\0\0\0|RD[AX]\d\n", "an R object", _EXPORT_ADVICE),
    (rb"PAR1|ARROW1|\x93NUMPY", "a Parquet, Feather or NumPy file", _EXPORT_ADVICE),
    (rb"%%MatrixMarket", "a Matrix Market file", "`pseudobulk` aggregates single-cell data into samples"),
    (rb"CA'\x1a", "a 2bit genome", "convert it with twoBitToFa"),
    (rb"version https://git-lfs", "a Git LFS pointer", "fetch the file with `git lfs pull`"),
    (rb"(?i:\s*<(!doctype )?html)", "a web page", "download the file itself"),
    (rb"\s*<(\?xml|phyloxml|nex:)", "an XML file", "export it as text, such as Newick for a tree"),
    (rb"\x26\xfc\x8f\x88", "a bigWig", "signal"),
    (rb"\xeb\xf2\x89\x87", "a bigBed", "states"),
    (rb"BAM\x01|CRAM|(@[A-Z]{2}\t.*\n)++\S+\t\d+\t\S+\t\d+\t\d+\t(\d+[A-Z]|\*)", "a file of alignments", "signal"),
    (rb"##fileformat=VCF", "a VCF file", "variants"),
    (rb"@.*\n[ACGTN]+\r?\n\+", "a FASTQ file", "align the reads and call peaks first"),
    (rb"##chromlineage-motif-hits", "a file of motif hits", "hits"),
    (_LEADING_COMMENTS + rb"(fixed|variable)Step\s", "a wiggle file", "signal"),
    (_LEADING_COMMENTS + rb">.*\n[A-Za-z]{4,}\r?$", "a FASTA file", "sequence"),
    (_LEADING_COMMENTS + rb"(MEME version|>.*\n\s*(A\b|[\d.]+\s)|Pos\s+A\s+C\s)", "a motif file", "motifs"),
    (_LEADING_COMMENTS + rb"([^\t\n]*\t){3}\d+\t\d+\t[^\t\n]*\t[-+.?]\t[012.]\t", "a GTF or GFF3 file", "genes"),
    (rb"(?i:#NEXUS)|\s*\([^\t;]*\)[^\t;]*;\s*\Z|(?i:\W*parent\W+child\b)", "a lineage", "lineage"),
    (rb"(?i:(?=.*\bcell.?type\b)(?=.*\b(peaks|signal|states)\b))", "a sample sheet", "samples"),
    (rb"#?chrom\tstart\tend\t(id\t)?group\b", "a groups file", "groups"),
    (rb"#?chrom\tstart\tend\tid(\t[^\t\n]+){2,}+\n", "a matrix", "matrix"),
    (
        _LEADING_COMMENTS + rb"(?i:(.*start.*\n)?)[^\t\n]+\t\d+\t\d{2,}\s",
        "a table of intervals, such as BED",
        "intervals",
    ),
)


def log_format(source: object, name: str) -> None:
    log.info("%s: read as %s", source, name)


def find_declared_format(text: str, names: Iterable[str], source: object) -> str | None:
    """Return the element of `names` that a `#format=NAME` line in `text` declares, or None without such a line."""
    if not (declaration := _FORMAT_DECLARATION.search(text)):
        return None
    name_by_key = {normalize_name(name): name for name in names}
    if (name := name_by_key.get(normalize_name(declaration[1]))) is None:
        accepted = format_name_list(name_by_key.values(), len(name_by_key))
        cause = f"declares the format {declaration[1]!r}, but this input accepts {accepted}"
        raise InputError(cause, source)
    return name


def make_ambiguous_format_error(names: Iterable[str], source: object, line: int | None = None) -> InputError:
    unique_names = list(dict.fromkeys(names))
    declarations = " or ".join(f"`#format={name}`" for name in unique_names)
    return InputError(
        f"matches more than one format, {format_name_list(unique_names)}; add {declarations} as its first line",
        source,
        line,
    )


def report_wrong_file_type[**Arguments, Parsed](
    expected: str, *roles: str
) -> Callable[[Callable[Arguments, Parsed]], Callable[Arguments, Parsed]]:
    """Decorate a reader: if it fails on a file whose type is not among the input `roles`, name that type instead."""

    def wrap_reader(reader: Callable[Arguments, Parsed]) -> Callable[Arguments, Parsed]:
        @functools.wraps(reader)
        def read_input(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Parsed:
            try:
                return reader(*args, **kwargs)
            except InputError:
                source = args[0] if args else kwargs.get("source")
                file_type, role_or_advice = _detect_file_type(source)
                if not file_type or role_or_advice in roles:
                    raise
                raise InputError(
                    f"is {file_type}, not {expected}" + (f"; {role_or_advice}" if " " in role_or_advice else ""), source
                ) from None

        return read_input

    return wrap_reader


def _detect_file_type(source: Any) -> tuple[str, str]:
    with suppress(InputError, OSError):
        if isinstance(source, str | Path) and Path(source).is_file():
            with open_bytes(source) as stream:
                prefix = stream.read(_SNIFF_BYTE_COUNT)
            return next(
                (
                    (file_type, role_or_advice)
                    for signature, file_type, role_or_advice in _FILE_SIGNATURES
                    if re.match(signature, prefix, re.MULTILINE)
                ),
                ("", ""),
            )
    return "", ""
