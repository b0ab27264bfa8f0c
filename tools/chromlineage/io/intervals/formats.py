"""The file formats of peaks and loci, in the order in which they are tried."""

from chromlineage.io.parsing.format_detection import BED_FORMAT, ONE_BASED_FORMATS, REGION_FORMATS, TABLE_FORMAT
from chromlineage.io.parsing.layout import Format, Layout, parse_integer_or_nan
from chromlineage.io.parsing.lines import Line

BED6_COLUMNS = "chrom start end id score strand"
NARROW_PEAK_COLUMNS = f"{BED6_COLUMNS} signal pvalue qvalue offset"
_BED9_COLUMNS = f"{BED6_COLUMNS} thickstart thickend itemrgb"


def _has_blocks(layout: Layout) -> bool:
    return layout.is_true_for_majority(lambda row: row[9] in ("0", str(len(row[10].strip(",").split(",")))))


def _has_thick_interval(layout: Layout) -> bool:
    def has_display_fields(row: Line) -> bool:
        start, end, thick_start, thick_end = (parse_integer_or_nan(row[column]) for column in (1, 2, 6, 7))
        return row[8].count(",") == 2 or (
            row[8] in ("0", ".") and start <= thick_start <= thick_end <= end and thick_end > 0
        )

    return layout.is_true_for_majority(has_display_fields)


def _has_mates(layout: Layout) -> bool:
    return layout.is_true_for_majority(lambda row: row[3] == row[0] or {row[8], row[9]} <= {"+", "-"})


def _is_interval_list(layout: Layout) -> bool:
    return layout.table.leading_comments.startswith(("@HD", "@SQ"))


# These would otherwise be misdetected as BED.
REJECTED_FORMATS = (
    Format(
        "a fragments file",
        "chrom start end barcode count",
        predicate=lambda layout: layout.column_count < 7,
        is_rejected=True,
    ),
    Format("a BEDPE file", "chrom start end mate number number", predicate=_has_mates, is_rejected=True),
)
_HOMER_COLUMNS = "key seqname start end"
# HOMER is 1-based and BED after R's row names is 0-based, so a leading id without a strand is ambiguous.
_ID_FIRST_FORMATS = (
    Format("HOMER", _HOMER_COLUMNS, header_pattern="^$", base=1, is_ambiguous=True),
    Format("BED after row names", _HOMER_COLUMNS, header_pattern="^$", is_ambiguous=True),
)
_PRIORITY_FORMATS = (
    *ONE_BASED_FORMATS,
    Format("interval list", "chrom start end sign id", base=1, predicate=_is_interval_list),
    Format("HOMER", "key chrom start end sign score", header_pattern="^$", base=1),
    Format("HOMER", "key chrom start end sign", header_pattern="^$", base=1),
    *REJECTED_FORMATS,
)
LOCUS_FORMATS = (
    *_PRIORITY_FORMATS,
    TABLE_FORMAT,
    Format("BED", "chrom start end id"),
    BED_FORMAT,
    *REGION_FORMATS,
    *_ID_FIRST_FORMATS,
)
PEAK_FORMATS = (
    Format(
        "a matrix of calls",
        header_pattern=r"^chrom start end id \w+ \w",
        predicate=lambda layout: all(
            layout.has_valid_fields(column, "call") for column in range(4, layout.column_count)
        ),
        is_rejected=True,
    ),
    *_PRIORITY_FORMATS,
    Format("SEACR", "chrom start end signal number maximum"),
    Format(
        "gappedPeak", f"{_BED9_COLUMNS} blockcount blocksizes blockstarts signal pvalue qvalue", predicate=_has_blocks
    ),
    Format("BED12", f"{_BED9_COLUMNS} blockcount blocksizes blockstarts", predicate=_has_blocks),
    Format("BED9", _BED9_COLUMNS, predicate=_has_thick_interval),
    Format("narrowPeak", NARROW_PEAK_COLUMNS),
    Format("broadPeak", f"{BED6_COLUMNS} signal pvalue qvalue"),
    Format("BED", "chrom start end id score"),
    Format("BED3 with scores", "chrom start end decimal $"),
    TABLE_FORMAT,
    BED_FORMAT,
    *REGION_FORMATS,
    *_ID_FIRST_FORMATS,
)
