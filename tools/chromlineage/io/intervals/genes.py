"""Readers of TSSs from a GTF, GFF3 or gene table, and of gene sets from a GMT file."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from chromlineage.core.arrays import Array
from chromlineage.core.errors import InputError
from chromlineage.core.genes import Genes
from chromlineage.core.loci import Intervals
from chromlineage.core.names import sort_naturally
from chromlineage.io.intervals.formats import NARROW_PEAK_COLUMNS, REJECTED_FORMATS
from chromlineage.io.intervals.gff import is_gff, read_transcripts
from chromlineage.io.parsing.fields import ColumnType, clean_name, decode_label_column
from chromlineage.io.parsing.file_types import log_format, report_wrong_file_type
from chromlineage.io.parsing.format_detection import (
    BED_FORMAT,
    ONE_BASED_FORMATS,
    REGION_FORMATS,
    TABLE_FORMAT,
    detect_layout,
)
from chromlineage.io.parsing.layout import Format, Layout
from chromlineage.io.parsing.table import ANY_COLUMN_COUNT, FileTable, Source, open_table
from chromlineage.io.parsing.text import PathLike, read_text

GenesSource = Source | Genes
GeneSetsSource = PathLike | Sequence[PathLike] | Mapping[str, Collection[str]]
_STRAND_ALIASES = {"+": "+", "1": "+", "+1": "+", "-": "-", "-1": "-", ".": ".", "*": ".", "?": "."}
_GENE_NAME_ALIASES = (
    "(external)?genename",
    "(gene|hgnc|mgi)?symbol",
    "name2",
    "gene",
    "name",
    r"(ensembl)?gene(stable)?id",
    "id",
)
_ACCESSION_PATTERN = re.compile(r"ENS[A-Z]*\d|[NX][MR]_\d|uc\d{3}[a-z]{3}|FB(gn|tr)\d|\d+$|protein_coding|\.?$")
_GENE_PRED_COLUMNS = "chrom sign start end number number count blockstarts blockstarts"


def _has_id_first(layout: Layout) -> bool:
    return not layout.has_valid_fields(1, "number") or layout.has_valid_fields(0, "key")


def _has_strand_column(layout: Layout) -> bool:
    """Require a `+`, `-` or `-1` in the last column: one with only `1` or `.` is more likely a score."""
    return layout.has_any_value(len(layout.column_roles) - 1, "+", "-", "-1")


_GENE_FORMATS = (
    *ONE_BASED_FORMATS,
    TABLE_FORMAT,
    Format("refGene", f"count id {_GENE_PRED_COLUMNS} number name2"),
    Format("refFlat", f"genename id {_GENE_PRED_COLUMNS} $"),
    Format("genePred", f"id {_GENE_PRED_COLUMNS} number name2"),
    Format("genePred", f"id {_GENE_PRED_COLUMNS}"),
    Format("GREAT", "id seqname position direction symbol $", predicate=_has_id_first),
    Format("start sites", "chrom position sign symbol $"),
    Format("SAF", "id seqname start end sign $", base=1, predicate=_has_id_first),
    *REJECTED_FORMATS,
    Format(
        "a narrowPeak file",
        NARROW_PEAK_COLUMNS,
        predicate=lambda layout: layout.has_valid_fields(6, "decimal"),
        is_rejected=True,
    ),
    *(
        Format("BED", f"chrom start end {middle_columns}direction", predicate=_has_strand_column)
        for middle_columns in ("id any ", "id ", "")
    ),
    Format("BED", "chrom start end id"),
    BED_FORMAT,
    *REGION_FORMATS,
)
_MIN_SYMBOLS_PER_ACCESSION = 0.05  # a column with fewer distinct values contains biotypes or annotation sources


@report_wrong_file_type("a file of genes", "genes", "intervals")
def read_genes(source: GenesSource) -> Genes:
    """Read the transcription start site (TSS) of each transcript.

    Parameters
    ----------
    source
        The path of a GTF, GFF3, refFlat, genePred or BED file or of another gene table, or a DataFrame with the columns
        of such a table. A `Genes` object is returned unchanged.

    Returns
    -------
    Genes
        The TSSs with their strands and genes. A TSS without a gene name is named by its position.
    """
    if isinstance(source, Genes):
        return source
    table = open_table(source)
    if isinstance(table, FileTable) and is_gff(table):
        return _build_genes(*read_transcripts(table))
    layout = replace(
        detect_layout(table, _GENE_FORMATS, "genes as GTF, GFF3, refFlat or BED"), column_count=ANY_COLUMN_COUNT
    )
    strand_column, name_columns = layout.find_column("strand"), _find_name_columns(layout)
    intervals, rows = layout.read_intervals(
        {column: ColumnType.CATEGORY for column in (strand_column, *name_columns) if column is not None}
    )
    strand = np.full(len(rows), ".")
    if strand_column is not None:
        strand_labels, codes = decode_label_column(rows[strand_column])
        strand = np.array([_STRAND_ALIASES.get(label, "") for label in strand_labels])[codes]
        rows.reject_rows(strand == "", "the strand is not +, - or .")
    width = intervals.end - intervals.start
    if np.mean((strand == ".") & (width > 1000) & (width != np.median(width))) > 0.25:
        cause = "its intervals resemble gene bodies, but without a strand column their TSSs are unknown"
        raise InputError(cause, table.source)
    names, codes = _select_gene_symbols(
        [decode_label_column(rows[column]) for column in name_columns] or [(["."], np.zeros(len(rows), int))]
    )
    return _build_genes(intervals, strand, np.array(names, dtype=object)[codes])


def read_gene_sets(source: GeneSetsSource) -> dict[str, frozenset[str]]:
    """Read the gene sets, sorted by name. Lines with the same name are merged, also across files."""
    if isinstance(source, Mapping):
        return {name: frozenset(source[name]) for name in sort_naturally(source)}
    gene_sets: dict[str, set[str]] = {}
    for path in [source] if isinstance(source, str) or not isinstance(source, Sequence) else source:
        for name, genes in _read_gmt(path):
            gene_sets.setdefault(name, set()).update(genes)
    return read_gene_sets(gene_sets)


@report_wrong_file_type("a GMT file of gene sets")
def _read_gmt(path: PathLike) -> list[tuple[str, list[str]]]:
    gene_sets = []
    for line_number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip() and not line.startswith("#"):
            name, *fields = line.split("\t")
            if not fields or re.match(r"chr\w+\t\d+\t\d+\b", line):
                raise InputError("expected a name, a description and genes, separated by tabs (GMT)", path, line_number)
            gene_sets.append((clean_name(name), list(filter(None, map(str.strip, fields[1:])))))
    if not any(genes for _, genes in gene_sets):
        raise InputError("contains no non-empty gene set; a GMT line is a name, a description, then genes", path)
    log_format(path, "GMT")
    return gene_sets


def _find_name_columns(layout: Layout) -> list[int]:
    """Return the preferred gene name column, followed by the alternatives only if it may contain accessions."""
    candidates = map(layout.find_column, _GENE_NAME_ALIASES)
    columns = [column for column in candidates if column is not None and column not in layout.coordinates]
    if layout.header is None and layout.format.name == "BED":
        extra_columns = range(3, max(len(row.fields) for row in layout.rows))
        columns += [
            index
            for index in extra_columns
            if layout.has_valid_fields(index, "word") and not layout.has_valid_fields(index, "strand")
        ]
    has_accessions = columns and any(_ACCESSION_PATTERN.match(row[columns[0]]) for row in layout.rows)
    return list(dict.fromkeys(columns)) if has_accessions else columns[:1]


def _select_gene_symbols(columns: list[tuple[list[str], Array]]) -> tuple[list[str], Array]:
    """Prefer a column of gene symbols, which gene sets and users refer to, over one of accessions."""
    for names, codes in columns if len(columns) > 1 else ():
        is_symbol = np.array([not _ACCESSION_PATTERN.match(name) for name in names])
        if is_symbol[codes].mean() > 0.5 and len(names) >= _MIN_SYMBOLS_PER_ACCESSION * len(columns[0][0]):
            return names, codes
    return columns[0]


def _build_genes(transcripts: Intervals, strand: Array, names: Array) -> Genes:
    """Take each transcript's 5' base as its TSS. An unstranded interval is a window centered on its TSS."""
    start, end = transcripts.start, transcripts.end
    tss = np.select([strand == "+", strand == "-"], [start, np.maximum(end - 1, 0)], (start + end) // 2)
    tss_intervals = Intervals(transcripts.chromosomes, transcripts.chrom, tss, tss + 1)
    if (is_unnamed := (names == "") | (names == ".")).any():
        names = np.where(is_unnamed, tss_intervals.format_regions().to_numpy(), names)
    gene_codes, gene_names = pd.factorize(names, sort=True)
    return Genes(tss_intervals, strand == "-", gene_codes, tuple(gene_names))
