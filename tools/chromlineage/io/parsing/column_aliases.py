"""The header aliases and the field pattern of each column role, such as `chrom`, `start` or `qvalue`."""

import re
from collections.abc import Sequence

from chromlineage.io.parsing.fields import MISSING_VALUES

_P_VALUE, _Q_VALUE = "p(val(ue)?)?", "(q(val(ue)?)?|fdr|padj(usted)?|adjp(val(ue)?)?|pvaladj)"
HOMER_ID = r"x?(name|peakid)?cmd\w{6,}"  # HOMER puts its command line into the first header
# Each role's aliases in order of preference, as patterns for header keys (column names in lower case, no punctuation).
COLUMN_ALIASES = {
    "chrom": ("chrom", "x?chr(om|name)?|chromosome(scaffold)?(name)?|seq(names?|id)|contig"),
    "start": ("start", "(chrom|chr|peak|region|tx|transcript)start(bp)?", "genestart(bp)?|startpos(ition)?"),
    "end": ("end", "stop|(chrom|chr|peak|region|tx|transcript)end(bp)?", "geneend(bp)?|endpos(ition)?"),
    "id": (
        *("id", "names?", f"(interval|gene|peak|locus|region|feature)(id|name)|{HOMER_ID}"),
        "(peak|region|feature|interval|site|gene)s?|locus",
    ),
    "tss": ("tss|transcriptionstartsite(tss)?",),
    "rownames": (r"|index|level0|unnamed\d+|rownames?|rn|x",),
    "length": ("length|width",),
    "score": ("findpeaksscore", "(peak)?score"),
    "signal": ("signal(value)?", "fold(enrichment|change)|enrichment|fc"),
    "pvalue": (rf"\w*log(10)?{_P_VALUE}(summit)?", _P_VALUE),
    "qvalue": (rf"\w*log(10)?{_Q_VALUE}(summit)?", _Q_VALUE),
    "summit": ("(abs(olute)?|rel(ative)?|peak)?summit(offset|pos(ition)?)?",),
    "offset": ("peak|offset|pointsource|(rel(ative)?|peak)?summit(offset|pos(ition)?)?",),
    "group": ("groups?", "clusters?(id)?", "deeptoolsgroup|module|louvain|leiden|kmeans"),
}
# The names that R, pandas and Galaxy generate for an unnamed column.
PLACEHOLDER_NAME = re.compile(r"x|((v|x|c|col|column|field|unnamed)?\d+)?")

REGION_PATTERN = r"^\s*(?P<chrom>\S+?)[:_-](?P<start>[0-9]{1,12})[:_-](?P<end>[0-9]{1,12})\s*$"
NUMBER_PATTERN = r"[-+]?(\.?\d[\d.,' \u00a0\u202f]*([eE][-+]?\d+)?|[iI]nf)"
_NOT_A_CHROMOSOME = r"(?!chr([0-9]+|[XYM])$)"
_MISSING_PATTERN = "|".join(map(re.escape, MISSING_VALUES))
_FIELD_REGEXES = {
    "chrom": r"(?!\S+:\d+-\d+$).+",
    "seqname": r"\d\d?|.*[^\d\s.,e+-].*",  # in a second column, where a long number is a position
    "key": f"{_NOT_A_CHROMOSOME}.+",
    "region": REGION_PATTERN,
    "word": f"(?!{NUMBER_PATTERN}$).*",
    "strand": rf"[-+*?]|{_MISSING_PATTERN}",
    "sign": "[-+.*]",
    "direction": r"[-+.*?]|[-+]?1",
    "decimal": r"\d*[.,]\d+([eE][-+]?\d+)?",
    "group": r"(?!-?\d*[.,]\d{3,}$).*",
    "offset": rf"-?\d+(\.0+)?|{_MISSING_PATTERN}",
    "unfilled": r"(0|-1)(\.0*)?",
    "call": "(?i:[01]|true|false)",
    "value": f"{NUMBER_PATTERN}|(?i:true|false)|{_MISSING_PATTERN}",
    "barcode": r"(.*[^A-Z])?[ACGTN]{8,}([^A-Z].*)?",
    "maximum": r"\S+:\d+-\d+",
    **dict.fromkeys(("count", "thickstart", "thickend"), r"\d+"),
    **dict.fromkeys(("blocksizes", "blockstarts"), r"\d[\d,]*"),
    **dict.fromkeys(("rownames", "label"), f"(?!{REGION_PATTERN}){_NOT_A_CHROMOSOME}.+"),
    **dict.fromkeys(("start", "end", "position", "number"), NUMBER_PATTERN),
    **dict.fromkeys(("score", "signal", "pvalue", "qvalue"), f"{NUMBER_PATTERN}|{_MISSING_PATTERN}"),
}
FIELD_PATTERNS = {role: re.compile(regex) for role, regex in _FIELD_REGEXES.items()}


def find_column_by_role(keys: Sequence[str], *roles: str) -> int | None:
    """Return the column index of the preferred alias of the first role in `keys`. A role may also be a regex."""
    for alias in (pattern for role in roles for pattern in COLUMN_ALIASES.get(role, (role,))):
        fullmatch = re.compile(alias).fullmatch
        if (column := next((index for index, key in enumerate(keys) if fullmatch(key)), None)) is not None:
            return column
    return None


def is_alias_of(key: str, *roles: str) -> bool:
    return find_column_by_role([key], *roles) is not None


def is_valid_field(field: str, role: str) -> bool:
    """Return whether `field` matches the pattern of `role`. A role without a pattern accepts any field."""
    return role not in FIELD_PATTERNS or bool(FIELD_PATTERNS[role].fullmatch(field))
