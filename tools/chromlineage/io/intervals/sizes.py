"""Reader of chromosome sizes."""

import re
from collections.abc import Mapping

from chromlineage.core.errors import InputError
from chromlineage.io.parsing.fields import ColumnType, InvalidFieldError, is_number, parse_column
from chromlineage.io.parsing.file_types import log_format, report_wrong_file_type
from chromlineage.io.parsing.lines import Line
from chromlineage.io.parsing.table import Source, describe_source, read_lines

ChromosomeSizesSource = Source | Mapping[str, int]


@report_wrong_file_type("a file of chromosome sizes")
def read_chromosome_sizes(source: ChromosomeSizesSource) -> dict[str, int]:
    """Read a name and a length per line, as in `chrom.sizes` and `.fai` files."""
    if isinstance(source, Mapping):
        return dict(source)
    source_label = describe_source(source, "chromosome sizes")
    lines = [line for line in read_lines(source) if not line.is_comment]
    rows = lines[next((index for index, line in enumerate(lines) if _is_data_row(line)), len(lines)) :]
    if not rows:
        raise InputError("expected a chromosome name and its length on each line", source_label)
    try:
        lengths = parse_column([row[1] for row in rows], ColumnType.INTEGER).to_pylist()
    except InvalidFieldError as error:
        raise InputError(f"the length {error.cause}", source_label, rows[error.row].number) from None
    sizes: dict[str, int] = {}
    for row, length in zip(rows, lengths, strict=True):
        if not row[0] or length < 1 or sizes.setdefault(row[0], length) != length:
            cause = f"the chromosome {row[0]!r} has the length {length}; each needs a name and one positive length"
            raise InputError(cause, source_label, row.number)
    log_format(source_label, "chromosome sizes")
    return sizes


def _is_data_row(line: Line) -> bool:
    """Also accept a chromosome name with a malformed length, so that such a first row is not skipped as a header."""
    return is_number(line[1]) or bool(re.fullmatch(r"(chr)?([0-9]+|[XYM])", line[0]))
