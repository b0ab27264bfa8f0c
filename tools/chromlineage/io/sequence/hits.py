"""The motif hits file: the scan's parameters and motifs as JSON in `##` lines, then a table with a row per locus."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from scipy.sparse import csr_array, vstack

from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.limits import MAX_LINE_LENGTH
from chromlineage.core.loci import Intervals, Loci
from chromlineage.core.motifs import Motif, MotifHits, ScanConfiguration
from chromlineage.io.intervals.loci import match_rows
from chromlineage.io.parsing.fields import ColumnType, decode_label_column
from chromlineage.io.parsing.table import describe_source
from chromlineage.io.parsing.text import PathLike, open_bytes
from chromlineage.io.writing.writers import render_content

HitsSource = PathLike | MotifHits
HITS_FORMAT_VERSION = 1
_HEADER_PREFIX = b"##chromlineage-motif-hits "
_SCAN_PARAMETER_LABELS = {
    "p": "p-value",
    "background_gc": "background",
    "loci_fingerprint": "list of loci",
    "sequence_fingerprint": "FASTA file",
    "chunks": "number of chunks",
}
_COLUMN_TYPES = {
    "#chrom": ColumnType.CATEGORY.value,
    "start": pa.int64(),
    "end": pa.int64(),
    "gc": pa.float64(),
    "bases": pa.int32(),
}


def compute_loci_fingerprint(loci: Loci) -> str:
    """Hash the coordinates of `loci`, independently of their order."""
    sorted_loci = loci.take(loci.get_genome_order())
    positions = np.array([sorted_loci.chrom, sorted_loci.start, sorted_loci.end], dtype="<i8")
    return hashlib.sha256("\t".join(loci.chromosomes).encode() + positions.tobytes()).hexdigest()[:16]


def write_hits(hits: MotifHits, path: Path) -> None:
    """Write a hits file. Its column `motifs` lists each locus's motifs by their 1-based number."""
    header = {
        "format_version": HITS_FORMAT_VERSION,
        "chunk": hits.chunk,
        "loci": len(hits.loci),
        "hits": hits.matches.nnz,
    }
    header |= {name: getattr(hits.scan, name) for name in _SCAN_PARAMETER_LABELS}
    motif_numbers = pa.array(hits.matches.indices + 1).cast(pa.large_string())
    motif_lists = pa.LargeListArray.from_arrays(hits.matches.indptr.astype(np.int64), motif_numbers)
    motif_column = pc.binary_join(motif_lists, pa.scalar(",", pa.large_string())).to_pandas()
    table = hits.loci.to_frame().assign(gc=hits.gc, bases=hits.bases, motifs=motif_column.mask(motif_column == "", "."))
    with path.open("wb") as file:
        file.write(_HEADER_PREFIX + json.dumps(header).encode() + b"\n")
        for number, motif in enumerate(hits.scan.motifs, 1):
            file.write(f"##motif {json.dumps({'number': number, **_serialize_motif(motif)})}\n".encode())
        file.writelines(render_content(table))


def read_hits(sources: HitsSource | Sequence[HitsSource], loci: Loci) -> MotifHits:
    """Concatenate all chunks of one scan, supplied in any order, and align their rows to `loci`."""
    source_list = [sources] if isinstance(sources, str) or not isinstance(sources, Sequence) else sources
    chunks = [source if isinstance(source, MotifHits) else _read_hits_file(source) for source in source_list]
    source_names = [describe_source(source, "hits") for source in source_list]
    _require_complete_scan(chunks, source_names)
    hits = chunks[0] if len(chunks) == 1 else _concatenate_chunks(chunks)
    if hits.loci is loci:
        return hits
    target_rows = match_rows(loci, hits.loci, source_names[0])
    rows = np.full(len(loci), -1)
    rows[target_rows[target_rows >= 0]] = np.flatnonzero(target_rows >= 0)
    if len(missing_rows := np.flatnonzero(rows < 0)):
        cause = (
            f"the scan lacks {len(missing_rows):,} of the calls' loci, such as {loci.format_region(missing_rows[0])}"
        )
        raise InputError(f"{cause}; scan these loci again", source_names[0])
    return replace(hits.take(rows), loci=loci, scan=replace(hits.scan, loci_fingerprint=compute_loci_fingerprint(loci)))


def _serialize_motif(motif: Motif) -> dict[str, Any]:
    return {"id": motif.id, "name": motif.name, "probabilities": motif.probabilities.tolist()}


def _require_complete_scan(chunks: list[MotifHits], source_names: list[str]) -> None:
    first_scan = chunks[0].scan
    for chunk_hits, name in zip(chunks[1:], source_names[1:], strict=True):
        mismatches = [
            label
            for field, label in _SCAN_PARAMETER_LABELS.items()
            if getattr(chunk_hits.scan, field) != getattr(first_scan, field)
        ]
        if list(map(_serialize_motif, chunk_hits.scan.motifs)) != list(map(_serialize_motif, first_scan.motifs)):
            mismatches.insert(0, "set of motifs")
        if mismatches:
            raise InputError(
                f"is not from the same scan as {source_names[0]}: it has a different {mismatches[0]}", name
            )
    chunk_counts = Counter(chunk_hits.chunk for chunk_hits in chunks)
    if duplicate_chunks := [
        f"{chunk}/{first_scan.chunks}" for chunk, count in sorted(chunk_counts.items()) if count > 1
    ]:
        raise InputError(f"the motif hits contain the chunk {format_name_list(duplicate_chunks)} more than once")
    if missing_chunks := [
        f"{chunk}/{first_scan.chunks}" for chunk in range(1, first_scan.chunks + 1) if chunk not in chunk_counts
    ]:
        raise InputError(
            f"the motif hits lack the chunk {format_name_list(missing_chunks)}; provide all chunks of the scan"
        )


def _concatenate_chunks(chunks: list[MotifHits]) -> MotifHits:
    chromosomes = tuple(dict.fromkeys(name for chunk in chunks for name in chunk.loci.chromosomes))
    columns = [
        (chunk.loci.map_chromosome_codes(chromosomes)[chunk.loci.chrom], chunk.loci.start, chunk.loci.end)
        for chunk in chunks
    ]
    return MotifHits(
        Loci.from_intervals(Intervals(chromosomes, *map(np.concatenate, zip(*columns, strict=True)))),
        vstack([chunk.matches for chunk in chunks], format="csr"),
        np.concatenate([chunk.gc for chunk in chunks]),
        np.concatenate([chunk.bases for chunk in chunks]),
        replace(chunks[0].scan, chunks=1),
    )


def _read_hits_file(path: PathLike) -> MotifHits:
    with open_bytes(path) as stream:
        header_line = stream.readline(MAX_LINE_LENGTH)
        if not header_line.startswith(_HEADER_PREFIX):
            raise InputError("is not a file of hits from motif-scan", path)
        content = stream.read()
    try:
        header = json.loads(header_line.removeprefix(_HEADER_PREFIX))
        if (version := header["format_version"]) == HITS_FORMAT_VERSION:
            return _parse_hits(header, content)
    except (ValueError, KeyError, TypeError) as error:
        raise InputError("the hits file is truncated or was edited; rerun motif-scan", path) from error
    raise InputError(
        f"has format version {version}, but this release reads {HITS_FORMAT_VERSION}; rerun motif-scan", path
    )


def _parse_hits(header: dict[str, Any], content: bytes) -> MotifHits:
    table_start = content.index(b"\n#chrom\t") + 1
    motif_records = [json.loads(line.removeprefix(b"##motif ")) for line in content[:table_start].splitlines()]
    motifs = tuple(Motif(motif["id"], motif["name"], np.array(motif["probabilities"])) for motif in motif_records)
    table = pyarrow.csv.read_csv(
        pa.py_buffer(content)[table_start:],
        pyarrow.csv.ReadOptions(use_threads=False),
        pyarrow.csv.ParseOptions(delimiter="\t"),
        pyarrow.csv.ConvertOptions(
            column_types={**_COLUMN_TYPES, "id": pa.large_string(), "motifs": pa.large_string()}
        ),
    )
    motif_lists = pc.split_pattern(pc.if_else(pc.equal(table["motifs"], "."), None, table["motifs"]), ",")
    motif_indices = pc.list_flatten(motif_lists).cast(pa.int32()).to_numpy() - 1
    indptr = np.r_[0, np.cumsum(pc.list_value_length(motif_lists).fill_null(0).to_numpy())].astype(np.int32)
    is_in_order = [motif["number"] for motif in motif_records] == list(range(1, len(motifs) + 1))
    if (len(table), len(motif_indices)) != (header["loci"], header["hits"]) or not (
        is_in_order and content[-1:] == b"\n"
    ):
        raise ValueError("incomplete")
    matches = csr_array(
        (np.ones(len(motif_indices), dtype=bool), motif_indices, indptr), shape=(len(table), len(motifs))
    )
    matches.check_format()
    chromosomes, codes = decode_label_column(table["#chrom"])
    ids = pd.Index(table["id"].to_pandas(), dtype="str")
    loci = Loci(tuple(chromosomes), codes, table["start"].to_numpy(), table["end"].to_numpy(), ids)
    scan = ScanConfiguration(motifs, **{name: header[name] for name in _SCAN_PARAMETER_LABELS})
    return MotifHits(loci, matches, table["gc"].to_numpy(), table["bases"].to_numpy(), scan, header["chunk"])
