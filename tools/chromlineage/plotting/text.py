"""Font metrics, and the formatting of labels and numbers in figures."""

import html
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

# The three fonts are metric-compatible, so a layout is valid in any viewer that has one of them.
FONT_FAMILY = "Arial,Helvetica,'Liberation Sans',sans-serif"
FONT_SIZE = 7.0
SMALL_FONT_SIZE = 6.0
MAX_LABEL_LENGTH = 64

# Advance widths of the characters from space to tilde, in thousandths of the font size.
_ASCII_WIDTHS = (
    "278 278 355 556 556 889 667 191 333 333 389 584 278 333 278 278 556 556 556 556 556 556 556 556 556 556 278 278 "
    "584 584 584 556 1015 667 667 722 722 667 611 778 722 278 500 667 556 833 722 778 667 778 722 667 611 722 667 944 "
    "667 667 611 278 278 278 469 556 333 556 556 500 556 556 278 556 556 222 222 500 222 833 556 556 556 556 333 500 "
    "278 556 500 722 500 500 500 334 260 334 584"
)
_CHARACTER_WIDTHS = {chr(code): int(width) / 1000 for code, width in enumerate(_ASCII_WIDTHS.split(), start=32)}
_CHARACTER_WIDTHS |= {"−": 0.584, "×": 0.584, "≥": 0.584, "≤": 0.584, "²": 0.333, "·": 0.333, "–": 0.556, "\u2002": 0.5}
_BOLD_WIDTH_FACTOR = 1.1
_INVALID_XML_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


@lru_cache(maxsize=1 << 14)
def measure_text_width(text: str, size: float = FONT_SIZE, bold: bool = False) -> float:
    """Return the width of `text` in points: exact for ASCII, and a high estimate for other scripts."""
    return (
        sum(map(_get_character_width, unicodedata.normalize("NFD", text))) * size * (_BOLD_WIDTH_FACTOR if bold else 1)
    )


def _get_character_width(character: str) -> float:
    if character in _CHARACTER_WIDTHS:
        return _CHARACTER_WIDTHS[character]
    return 0 if unicodedata.combining(character) else 0.7 if character.islower() else 1.0


def measure_max_text_width(texts: Iterable[str], size: float = FONT_SIZE, bold: bool = False) -> float:
    return max((measure_text_width(text, size, bold) for text in texts), default=0)


def escape_markup(text: str) -> str:
    """Escape `text` for element content or a quoted attribute value in SVG and HTML."""
    return html.escape(_INVALID_XML_CHARACTERS.sub("\ufffd", text))


def truncate_label(text: str, max_length: int = MAX_LABEL_LENGTH) -> str:
    """Truncate `text` to `max_length` with an ellipsis in the middle, since related names often differ at the ends."""
    return text if len(text) <= max_length else f"{text[: max_length // 2]}…{text[-(max_length // 2 - 1) :]}"


def wrap_text(text: str, max_width: float, size: float = FONT_SIZE) -> Sequence[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and measure_text_width(f"{lines[-1]} {word}", size) <= max_width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def format_number(value: float) -> str:
    """Format `value` with a Unicode minus sign: as an integer from magnitude 100, else to three significant digits."""
    return (f"{value + 0.0:,.0f}" if abs(value) >= 100 else f"{value + 0.0:.3g}").replace("-", "−")
