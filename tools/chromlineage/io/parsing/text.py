"""Text from a plain or gzipped file."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from isal import igzip, isal_zlib

from chromlineage.core.errors import InputError
from chromlineage.core.limits import MAX_LINE_LENGTH, MAX_SMALL_FILE

PathLike = str | os.PathLike[str]
GZIP_MAGIC = b"\x1f\x8b"
_GzipFile: Any = igzip.GzipFile
_GZIP_ERRORS: Any = (EOFError, igzip.BadGzipFile, isal_zlib.error)
BLOCK_SIZE = 1 << 23
LONG_LINE_MESSAGE = f"a line is longer than the limit of {MAX_LINE_LENGTH:,} characters"


@contextmanager
def open_bytes(path: PathLike) -> Iterator[BinaryIO]:
    """Open a file, decompressing gzip and bgzip. Convert read errors to an `InputError` that names `path`."""
    try:
        with Path(path).open("rb") as raw:
            yield _GzipFile(fileobj=raw) if raw.peek(2).startswith(GZIP_MAGIC) else raw
    except _GZIP_ERRORS as error:
        raise InputError("the gzip file is truncated or damaged; copy or download it again", path) from error
    except UnicodeDecodeError as error:
        raise InputError("is not UTF-8 text; save it as plain text or 'CSV UTF-8'", path) from error
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from error


@contextmanager
def open_text(path: PathLike) -> Iterator[io.TextIOWrapper]:
    with open_bytes(path) as stream:
        yield io.TextIOWrapper(stream, encoding="utf-8-sig")


def reject_pipe(path: PathLike) -> None:
    """Raise if `path` is a pipe. Use it for a file that is opened twice, since a pipe cannot be rewound."""
    if Path(path).is_fifo():
        raise InputError("is a pipe, but this input must be a file; it may be gzipped", path)


def read_text(path: PathLike) -> str:
    """Read a file of at most `MAX_SMALL_FILE` characters, with line endings normalized to `\\n`."""
    with open_text(path) as stream:
        text = stream.read(MAX_SMALL_FILE + 1)
    if len(text) > MAX_SMALL_FILE:
        raise InputError(f"is longer than the limit of {MAX_SMALL_FILE:,} characters for this file type", path)
    return text


def iter_text_blocks(path: PathLike) -> Iterator[str]:
    """Stream a file of any size in blocks of complete lines, each ending in `\\n`."""
    with open_text(path) as stream:
        while block := stream.read(BLOCK_SIZE):
            line_remainder = "" if block.endswith("\n") else stream.readline(MAX_LINE_LENGTH)
            if len(line_remainder) == MAX_LINE_LENGTH:
                raise InputError(LONG_LINE_MESSAGE, path)
            block += line_remainder
            yield block if block.endswith("\n") else block + "\n"
