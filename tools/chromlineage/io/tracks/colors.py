"""Reader of chromatin state colours: Snapshot's RGB list, or the same with hexadecimal colours."""

import re
from collections.abc import Mapping

from chromlineage.core.errors import InputError
from chromlineage.io.parsing.fields import clean_name
from chromlineage.io.parsing.lines import BLANK_PATTERN
from chromlineage.io.parsing.text import PathLike, read_text

ColorsSource = PathLike | Mapping[str, str]
_SEPARATOR = r"[\s,;]"
_CHANNEL = "[0-9]{1,3}"
_COLOR = rf'"?(?P<color>#[0-9a-fA-F]{{6}}|{_CHANNEL}(?:, ?{_CHANNEL}){{2}}|{_CHANNEL}(?:[\s;]{_CHANNEL}){{2}})"?'
_STATE = r'(?P<state>"[^"]+"|[^\t;#]*?[^\s,;#])'
# The state first, or the colour first; further columns may follow.
_ROW_PATTERNS = (
    re.compile(rf"{_STATE}{_SEPARATOR}+{_COLOR}(?:{_SEPARATOR}*|[\t;].*|[ ,]+[^0-9].*)"),
    re.compile(rf"{_COLOR}{_SEPARATOR}+{_STATE}(?:{_SEPARATOR}*|[\t;].*)"),
)
_MAX_ROW_LENGTH = 500
_EXPECTED_ROW_MESSAGE = "expected a state and its colour, such as 255,0,0 or #ff0000"


def read_colors(source: ColorsSource) -> dict[str, str]:
    """Return each state's colour as `#rrggbb`. A file has one state and colour per line, after any header lines."""
    is_file = not isinstance(source, Mapping)
    if isinstance(source, Mapping):
        source_label, lines = "colors", [f'"{state}"\t{color}' for state, color in source.items()]
    else:
        source_label, lines = str(source), read_text(source).split("\n")
    colors: dict[str, str] = {}
    for line_number, line in enumerate(map(str.strip, lines), start=1):
        match = next(
            (row_match for pattern in _ROW_PATTERNS if (row_match := pattern.fullmatch(line[:_MAX_ROW_LENGTH]))), None
        )
        if match is None:
            is_header = is_file and not colors and not re.search(rf"[0-9]{_SEPARATOR}+[0-9]|.#", line)
            if is_header or line.startswith("#") or re.match(BLANK_PATTERN, line):
                continue
            raise InputError(_EXPECTED_ROW_MESSAGE, source_label, line_number)
        state, color = clean_name(match["state"].strip('"')), _convert_to_hex(match["color"], source_label, line_number)
        if colors.setdefault(state, color) != color:
            raise InputError(
                f"the state {state!r} has two colours, {colors[state]} and {color}", source_label, line_number
            )
    if not colors:
        raise InputError(f"lists no colours; {_EXPECTED_ROW_MESSAGE}", source_label)
    return colors


def _convert_to_hex(color: str, source: str, line_number: int) -> str:
    if color.startswith("#"):
        return color.lower()
    channels = list(map(int, re.findall("[0-9]+", color)))
    if max(channels) > 255:
        raise InputError(f"RGB values must be from 0 to 255, but the colour is {color!r}", source, line_number)
    return "#" + bytes(channels).hex()
