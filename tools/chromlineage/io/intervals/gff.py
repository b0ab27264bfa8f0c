"""Reader of the transcripts in a GTF or GFF3 file."""

import re
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from chromlineage.core.arrays import Array, BoolArray
from chromlineage.core.errors import InputError
from chromlineage.core.limits import MAX_POSITION
from chromlineage.core.loci import Intervals
from chromlineage.core.names import sort_naturally
from chromlineage.io.parsing.file_types import log_format
from chromlineage.io.parsing.table import FileTable

_RECORD_PATTERN = re.compile(r"(?:[^\t\n]*\t){3}[0-9]+\t[0-9]+\t[^\t\n]*\t[-+.?]\t[012.]\t")
_SUBFEATURE_PATTERN = r"^[^\t]*\t[^\t]*\t(exon|CDS|\w*UTR|\w*_codon)\t"
# The Sequence Ontology terms for each record type from which TSSs are derived.
_FEATURE_TYPE_PATTERNS = {
    "gene": re.compile(r"(?!.*[VDJC]_gene)(\w*_)?(pseudo)?gene"),
    "transcript": re.compile(r"\w*(transcript|RNA|gene_segment|[VDJC]_gene)(_variant)?"),
    "exon": re.compile("exon"),
}


def is_gff(table: FileTable) -> bool:
    rows = [line for line in table.head if not line.is_comment]
    return bool(rows and _RECORD_PATTERN.match("\t".join(rows[0].fields)))


def read_transcripts(table: FileTable) -> tuple[Intervals, Array, Array]:
    """Return the transcripts' intervals, strands and gene names.

    If the file has no transcript records, each transcript is the span of its exons. A gene with neither transcripts
    nor exons counts as one transcript.
    """
    is_gff3 = any(re.match(r'[^\s=";]+=', line[8]) for line in table.head if not line.is_comment)
    records_by_type = _read_records(table, is_gff3)
    genes, transcripts = records_by_type.get("gene"), records_by_type.get("transcript", records_by_type.get("exon"))
    if transcripts is not None and is_gff3:
        transcripts = _assign_gene_names(transcripts, genes)
    if transcripts is not None and "transcript" not in records_by_type:
        spans = transcripts.groupby(["chrom", "strand", "name", "id"]).agg({"start": "min", "end": "max"})
        transcripts = spans.reset_index()
    if genes is not None and is_gff3:  # FlyBase lists a pseudogene's transcript as another pseudogene
        genes = genes[(genes["parent"] == "") | ~_is_in(genes["parent"], genes["id"])]
    if genes is not None and transcripts is not None:
        genes = genes[~_is_in(genes["name"], transcripts["name"])]
    named_records = [frame[frame["name"] != ""] for frame in (transcripts, genes) if frame is not None]
    if not any(map(len, named_records)):
        raise InputError("has no transcript, exon or gene with a gene_name, gene_id or Name", table.source)
    records = pd.concat([frame for frame in named_records if len(frame)])
    records["site"] = records["end"].where(records["strand"] == "-", records["start"])
    records = records.sort_values(["start", "end"]).drop_duplicates(["chrom", "strand", "name", "site"])
    if is_gff3 and (is_escaped := records["name"].str.contains("%", regex=False)).any():
        records["name"] = records["name"].mask(is_escaped, records["name"].map(unquote))
    log_format(table.source, "GFF3" if is_gff3 else "GTF")
    chromosomes = sort_naturally(records["chrom"].unique())
    chromosome_codes = pd.Index(chromosomes).get_indexer(pd.Index(records["chrom"]))
    intervals = Intervals(chromosomes, chromosome_codes, records["start"].to_numpy() - 1, records["end"].to_numpy())
    return intervals, records["strand"].to_numpy(), records["name"].to_numpy()


def _assign_gene_names(transcripts: pd.DataFrame, genes: pd.DataFrame | None) -> pd.DataFrame:
    """Name GFF3 transcripts after their parent genes.

    A transcript whose parent is another transcript, such as a mature miRNA, has no TSS and is dropped.
    """
    transcript_keys = (transcripts["chrom"] + " " + transcripts["id"])[transcripts["id"] != transcripts["parent"]]
    parent_keys = transcripts["chrom"] + " " + transcripts["parent"]
    gene_names = transcripts["name"]
    if genes is not None:
        gene_name_by_key = genes["name"].set_axis(genes["chrom"] + " " + genes["id"])
        gene_names = parent_keys.map(
            gene_name_by_key[~gene_name_by_key.index.duplicated() & (genes["id"] != "").to_numpy()]
        ).fillna(gene_names)
    gene_names = gene_names.mask(gene_names == "", transcripts["parent"].str.removeprefix("gene:"))
    return transcripts.assign(name=gene_names)[~_is_in(parent_keys, transcript_keys) | (transcripts["parent"] == "")]


def _is_in(values: pd.Series, test_values: pd.Series) -> BoolArray:
    """Return `values.isin(test_values)`, but vectorized: pandas iterates over Arrow strings one at a time."""
    return np.asarray(pd.Index(test_values).unique().get_indexer(pd.Index(values)) >= 0)


def _read_records(table: FileTable, is_gff3: bool) -> dict[str, pd.DataFrame]:
    chunks_by_type: dict[str, list[pa.Table]] = {}
    line_offset = 0
    for text in table.iter_text():
        block, fasta_directive, _ = text.partition("##FASTA\n")
        lines = pc.list_flatten(pc.split_pattern(pa.array([block], pa.large_string()), "\n"))
        fields = _split_fields(lines, line_offset, table.source, skip_subfeatures="transcript" in chunks_by_type)
        line_offset += len(lines) - 1
        feature_types = pc.list_element(fields, 2)
        distinct_types = feature_types.unique().to_pylist()
        for record_type, pattern in _FEATURE_TYPE_PATTERNS.items():
            matching_types = [feature_type for feature_type in distinct_types if pattern.fullmatch(feature_type)]
            if matching_types and not (record_type == "exon" and "transcript" in chunks_by_type):
                matching_fields = fields.filter(pc.is_in(feature_types, pa.array(matching_types, feature_types.type)))
                chunks_by_type.setdefault(record_type, []).append(
                    _parse_columns(matching_fields, record_type, is_gff3, table.source)
                )
        if fasta_directive:
            break
    return {record_type: pa.concat_tables(chunks).to_pandas() for record_type, chunks in chunks_by_type.items()}


def _split_fields(all_lines: pa.Array, line_offset: int, source: str, *, skip_subfeatures: bool) -> pa.Array:
    """Split each data line into its nine fields.

    `skip_subfeatures` drops exons, CDSs, UTRs and codons, which are most of the lines, before splitting. The last line
    is always checked, to detect a truncated file.
    """
    line_indices = np.arange(len(all_lines))
    if skip_subfeatures:
        is_subfeature = pc.match_substring_regex(all_lines, _SUBFEATURE_PATTERN).to_numpy(zero_copy_only=False)
        line_indices = line_indices[~is_subfeature | (line_indices >= len(line_indices) - 2)]
    lines = all_lines.take(line_indices)
    fields = pc.split_pattern(lines, "\t", max_splits=8)
    is_data = pc.and_(pc.equal(pc.list_value_length(fields), 9), pc.invert(pc.starts_with(lines, "#")))
    for index in pc.indices_nonzero(pc.invert(is_data)).to_pylist():
        if not re.match(r"\s*$|#|track\s|browser\s", lines[index].as_py()):
            raise InputError(
                "expected the nine tab-separated columns of a GTF", source, line_offset + int(line_indices[index]) + 1
            )
    return fields.filter(is_data)


def _parse_columns(fields: pa.Array, record_type: str, is_gff3: bool, source: str) -> pa.Table:
    chrom, start, end, strand, attributes = (pc.list_element(fields, column) for column in (0, 3, 4, 6, 8))

    def extract_attribute(*keys: str) -> pa.Array:
        value = pa.nulls(len(fields), pa.large_string())
        for key in keys:
            if value.null_count and pc.any(pc.match_substring(attributes, key + ("=" if is_gff3 else " "))).as_py():
                value = pc.coalesce(
                    value,
                    _extract_gff3_attribute(attributes, key) if is_gff3 else _extract_gtf_attribute(attributes, key),
                )
        return value.fill_null("")

    # Name and ID identify the gene only in a gene record.
    gene_name = extract_attribute(
        "gene_name", "gene", "gene_symbol", *(["Name", "gene_id", "ID"] if record_type == "gene" else ["gene_id"])
    )
    record_id = (
        extract_attribute("transcript_id", "Parent") if record_type == "exon" else extract_attribute(*["ID"] * is_gff3)
    )
    try:
        start, end = start.cast(pa.int64()), end.cast(pa.int64())
    except pa.ArrowInvalid as error:
        raise InputError(f"a start or end is not a whole number ({error})", source) from None
    if pc.min(start).as_py() < 1 or pc.max(end).as_py() > MAX_POSITION or pc.any(pc.less(end, start)).as_py():
        cause = f"a {record_type} record has a start below 1, an end before its start, or an end above {MAX_POSITION:,}"
        raise InputError(cause, source)
    parent_id = extract_attribute(*["Parent"] * is_gff3)
    columns = {"chrom": chrom, "strand": strand, "start": start, "end": end}
    return pa.table({**columns, "name": gene_name, "id": record_id, "parent": parent_id})


def _extract_gff3_attribute(attributes: pa.Array, key: str) -> pa.Array:
    """Extract the attribute `key`, or null. Of a comma-separated `Parent` list, take the first item."""
    return pc.extract_regex(attributes, rf'(?:^|;) *{key}="?(?P<value>[^";{"," * (key == "Parent")}]+)').flatten()[0]


def _extract_gtf_attribute(attributes: pa.Array, key: str) -> pa.Array:
    """Extract the attribute `key`, quoted or not, or null. A semicolon within quotes is not a separator."""
    quoted = pc.extract_regex(attributes, rf'(?:^|;) *{key} +"(?P<value>[^"]+)"').flatten()[0]
    if not quoted.null_count:
        return quoted
    bare = pc.replace_substring_regex(attributes.filter(quoted.is_null()), '"[^"]*"', '""')
    unquoted = pc.extract_regex(bare, rf'(?:^|;) *{key} +(?P<value>[^"; ][^";]*)').flatten()[0]
    return pc.replace_with_mask(quoted, quoted.is_null(), unquoted)
