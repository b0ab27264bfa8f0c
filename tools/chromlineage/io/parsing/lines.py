"""Separator detection, and the splitting of lines into fields."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, repeat

from chromlineage.core.errors import InputError
from chromlineage.core.limits import MAX_LINE_LENGTH
from chromlineage.core.names import normalize_name
from chromlineage.io.parsing.fields import clean_name
from chromlineage.io.parsing.text import LONG_LINE_MESSAGE

BLANK_PATTERN = r'[\s,;|"]*$'
COMMENT_PATTERN = (
    r'\s*(?:"?#|@(?:HD|SQ|RG|PG|CO)\t|(?:track|browser)\s+(?:\w+=|position|hide|pack|dense|full|squish)|sep=.$|```)'
)
_BLANK_OR_COMMENT = re.compile(f"{BLANK_PATTERN}|{COMMENT_PATTERN}")


@dataclass(frozen=True)
class Line:
    """The 1-based line number and the cleaned fields of a non-blank line, without trailing empty fields."""

    number: int
    fields: tuple[str, ...]
    is_comment: bool = False

    def __getitem__(self, column: int) -> str:
        return self.fields[column] if column < len(self.fields) else ""

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """The fields as header keys. Excel saves a column name that it parsed as a formula as `#NAME?`."""
        formula_keys = chain(["formula", "formula2"], repeat(""))
        return tuple(
            next(formula_keys)
            if re.fullmatch(r"#.+\?|X\.NAME\.+\d?", field)
            else normalize_name(field.replace("%", "percent"))
            for field in self.fields
        )


def find_column(header: Line, *names: str) -> int | None:
    """Return the column index of the first of `names` (lower case, no punctuation) that `header` has."""
    return next((header.keys.index(name) for name in names if name in header.keys), None)


def add_row_names_column(header: Line, rows: Sequence[Line]) -> Line:
    """Prepend an empty name to `header` if `rows` start with row names that it omits, as in R's `write.table`."""
    data_rows = [row for row in rows if not row.is_comment]
    longer_row_count = sum(len(row.fields) == len(header.fields) + 1 for row in data_rows)
    has_row_names = 2 * longer_row_count > len(data_rows) == len({row[0] for row in data_rows})
    return replace(header, fields=("", *header.fields)) if has_row_names else header


def is_blank_or_comment(line: str) -> bool:
    return bool(_BLANK_OR_COMMENT.match(line))


def detect_separator(lines: Sequence[str]) -> str:
    """Return a tab if at least half of `lines` have one, else the most consistent of `;,|`, else a space."""
    rows = [re.sub(r'"[^"]*"', "text", line) for line in lines if not is_blank_or_comment(line)][-50:]
    consistency = {}
    for separator in "\t;,| ":
        counts = Counter(row.strip(" ").count(separator) for row in rows if separator in row.strip(" "))
        if 2 * counts.total() >= max(len(rows), 1):
            consistency[separator] = max(counts.values()) if separator in ";,|" else len(rows) * (separator == "\t")
    return max(consistency, key=consistency.__getitem__, default="\t")


def split_fields(line: str, separator: str) -> list[str]:
    """Split `line`. Quotes that enclose a whole field are removed; any other quote is literal."""
    if '"' in line:
        try:
            return next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            pass
    return line.split(None if separator == " " else separator)


def split_lines(lines: Iterable[tuple[int, str]], separator: str, source: object) -> list[Line]:
    """Split (line number, text) pairs into fields. Comments are included, since a header may be commented out."""
    parsed_lines = []
    for line_number, text in lines:
        if len(text) > MAX_LINE_LENGTH:
            raise InputError(LONG_LINE_MESSAGE, source, line_number)
        if "\0" in text:
            raise InputError("contains binary data; save it as plain UTF-8 text", source, line_number)
        if not re.match(BLANK_PATTERN, text):
            fields = [clean_name(field) for field in split_fields(text, separator)]
            while fields and not fields[-1]:
                fields.pop()
            if all(re.fullmatch("#?'.+'", field) for field in fields):  # as deepTools writes its header
                fields = [field.removeprefix("#")[1:-1] for field in fields]
            parsed_lines.append(Line(line_number, tuple(fields), is_blank_or_comment(text)))
    return parsed_lines
