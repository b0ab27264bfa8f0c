"""Column types, and the parsing of fields as users and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from enum import Enum

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from chromlineage.core.arrays import Array
from chromlineage.core.errors import InputError

MISSING_VALUES = ("", ".", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", "None")
# Text that a spreadsheet would evaluate as a formula is escaped by a leading apostrophe, which readers remove.
FORMULA_PATTERN = r"'*(?:[=@]|[+-].*[(|!])"

_BOOLEAN_VALUES = {"0": 0, "1": 1, "false": 0, "true": 1, "f": 0, "t": 1, "no": 0, "yes": 1}
_NUMBER = re.compile(r"[+-]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?|inf(?:inity)?)", re.IGNORECASE)
_WITH_THOUSANDS_SEPARATORS = re.compile(r"[1-9][0-9]{0,2}(?:[, '\u00a0\u202f][0-9]{3})+")
_WITH_THOUSANDS_POINT = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")
_AMBIGUOUS_NUMBER_MESSAGE = (
    "could be a decimal or have a thousands separator; write numbers without thousands separators"
)


class ColumnType(Enum):
    """The type of a parsed column. Each member's value is its Arrow type."""

    TEXT = pa.large_string()
    CATEGORY = pa.dictionary(pa.int32(), pa.string())  # text with few distinct values
    INTEGER = pa.int64()
    FLOAT64 = pa.float64()  # NaN where missing
    FLOAT32 = pa.float32()  # NaN where missing
    BOOLEAN = pa.uint8()  # 0 or 1


class InvalidFieldError(Exception):
    def __init__(self, row: int, cause: str) -> None:
        self.row, self.cause = row, cause


def clean_name(text: str) -> str:
    """Strip surrounding whitespace, normalize to Unicode NFC, and remove the apostrophe that escapes a formula."""
    name = unicodedata.normalize("NFC", text.strip())
    return name[1:] if name.startswith("'") and re.match(FORMULA_PATTERN, name) else name


def normalize_label(label: str) -> str:
    """Return a comparison key that ignores case, Unicode compatibility forms and trailing periods."""
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".") or label


def reject_near_duplicates(labels: Iterable[str], description: str, source: object) -> None:
    """Raise if two `labels` have the same `normalize_label` key: they are a typo, or too similar to tell apart."""
    label_by_key: dict[str, str] = {}
    for label in labels:
        first_label = label_by_key.setdefault(normalize_label(label), label)
        if first_label != label:
            cause = f"has the nearly identical {description} {first_label!r} and {label!r}"
            raise InputError(f"{cause}; spell them the same, or give them distinct names", source)


def reject_thousands_points(fields: Sequence[str], source: object) -> None:
    """Raise if `fields` mix forms like `1.200` and `30`: spreadsheets write counts so, and no program decimals."""
    if all(field.isdecimal() or _WITH_THOUSANDS_POINT.fullmatch(field) for field in fields):
        zero_padded = next((field for field in fields if "." in field and field.endswith("0")), None)
        if zero_padded and any(field.isdecimal() and field != "0" for field in fields):
            raise InputError(f"{zero_padded!r} {_AMBIGUOUS_NUMBER_MESSAGE}", source)


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text) or _WITH_THOUSANDS_SEPARATORS.fullmatch(text))


def parse_column(fields: Sequence[str], column_type: ColumnType) -> pa.Array:
    """Parse `fields` as `column_type`. Raise `InvalidFieldError` for the first field that cannot be parsed."""
    if column_type in (ColumnType.TEXT, ColumnType.CATEGORY):
        return pa.array(fields, column_type.value)
    codes, unique_fields = pd.factorize(np.array(fields, dtype=object))
    parse_field: Callable[[str], float] = {ColumnType.INTEGER: _parse_integer, ColumnType.BOOLEAN: _parse_boolean}.get(
        column_type
    ) or _make_number_parser(unique_fields)
    values = []
    for code, text in enumerate(unique_fields):
        try:
            values.append(parse_field(text.strip()))
        except ValueError as error:
            raise InvalidFieldError(int(np.argmax(codes == code)), f"{text[:60]!r} {error}") from None
    return pa.array(values, column_type.value).take(codes)


def is_valid_column(column: pa.ChunkedArray | pa.Array, column_type: ColumnType) -> bool:
    """Return whether a column that already has the Arrow type of `column_type` has no invalid null or boolean."""
    if column_type in (ColumnType.INTEGER, ColumnType.BOOLEAN) and column.null_count:
        return False
    return column_type is not ColumnType.BOOLEAN or not len(column) or pc.max(column).as_py() <= 1


def decode_text_column(column: pa.ChunkedArray) -> pd.Index[str]:
    """Return a TEXT column as strings, cleaned as by `clean_name`."""
    text = pc.utf8_trim_whitespace(column)
    if not pc.all(pc.string_is_ascii(text)).as_py():
        text = pa.chunked_array([[unicodedata.normalize("NFC", field) for field in text.to_pylist()]], text.type)
    if pc.any(pc.starts_with(text, "'")).as_py():
        text = pc.replace_substring_regex(text, f"^'({FORMULA_PATTERN})", r"\1")
    return pd.Index(text.to_pandas(), dtype="str")


def decode_label_column(column: pa.ChunkedArray) -> tuple[list[str], Array]:
    """Return the unique cleaned labels of a CATEGORY column, and each row's index into them."""
    combined = column.unify_dictionaries().combine_chunks()
    code_by_label: dict[str, int] = {}
    new_codes = [
        code_by_label.setdefault(clean_name(name), len(code_by_label)) for name in combined.dictionary.to_pylist()
    ]
    return list(code_by_label), np.array(new_codes, dtype=np.int32)[combined.indices.to_numpy()]


def _parse_integer(text: str) -> int:
    if _WITH_THOUSANDS_SEPARATORS.fullmatch(text):
        return int(re.sub(r"\D", "", text))
    if _WITH_THOUSANDS_POINT.fullmatch(text):
        raise ValueError(_AMBIGUOUS_NUMBER_MESSAGE)
    if not (_NUMBER.fullmatch(text) and float(text).is_integer() and abs(float(text)) < 2**53):
        raise ValueError("is not an integer")
    return int(float(text))


def _parse_boolean(text: str) -> int:
    if text.casefold() in _BOOLEAN_VALUES:
        return _BOOLEAN_VALUES[text.casefold()]
    if _NUMBER.fullmatch(number := text.replace(",", ".")) and float(number) in (0, 1):
        return int(float(number))
    hint = "; convert signal or counts to calls with `binarize --threshold`" if _NUMBER.fullmatch(number) else ""
    raise ValueError("is not a call (0 or 1)" + hint)


def _make_number_parser(fields: Array) -> Callable[[str], float]:
    """Return a parser for `fields`. Commas are decimal marks only if some comma cannot be a thousands separator."""
    fields_with_comma = [text.strip().lstrip("+-") for text in fields if "," in text]
    has_decimal_comma = not all(map(_WITH_THOUSANDS_SEPARATORS.fullmatch, fields_with_comma)) and not any(
        "." in text.strip(".") for text in fields
    )

    def parse_number(text: str) -> float:
        if text in MISSING_VALUES:
            return np.nan
        normalized = text.replace(",", ".") if has_decimal_comma else text
        if not _NUMBER.fullmatch(normalized):
            hint = "; write numbers without thousands separators" if re.fullmatch(r"[\d\s,.'+-]+", text) else ""
            raise ValueError("is not a number" + hint)
        return float(normalized)

    return parse_number
