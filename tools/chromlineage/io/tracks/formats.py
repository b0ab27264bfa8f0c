"""Format detection and chunked streaming of genome-wide tracks, so that none is loaded whole into memory."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.limits import MAX_STATES
from chromlineage.core.loci import Intervals
from chromlineage.core.names import sort_naturally
from chromlineage.core.samples import Sample
from chromlineage.core.spec.read_counting import QuantifyParameters
from chromlineage.core.tracks import TrackChunk
from chromlineage.io.parsing.fields import MISSING_VALUES
from chromlineage.io.parsing.file_types import log_format
from chromlineage.io.parsing.text import GZIP_MAGIC, open_bytes
from chromlineage.io.tracks.alignments import ALIGNMENT_MAGICS, iter_alignment_chunks
from chromlineage.io.tracks.bigwig import BIGBED_MAGICS, BIGWIG_MAGICS, iter_bigbed_chunks, iter_bigwig_chunks
from chromlineage.io.tracks.text import (
    SIGNAL_FORMATS_ADVICE,
    detect_signal_table_format,
    detect_track_layout,
    iter_bedgraph_chunks,
    iter_fragment_chunks,
    iter_state_chunks,
)

_DEFAULT_PARAMETERS = QuantifyParameters()


def detect_signal_format(path: Path) -> str:
    """Return "bigWig", "bedGraph", "BAM" (also for CRAM and SAM) or "fragments", from the head of the file."""
    magic = _read_magic(path)
    if magic in BIGWIG_MAGICS:
        return "bigWig"
    if magic in ALIGNMENT_MAGICS:
        return "BAM"
    if magic in BIGBED_MAGICS:
        raise InputError(f"is a bigBed, but {SIGNAL_FORMATS_ADVICE}", path)
    return detect_signal_table_format(path)


def open_signal(
    path: Path, track_format: str, loci: Intervals, parameters: QuantifyParameters = _DEFAULT_PARAMETERS
) -> Iterator[TrackChunk]:
    """Stream the chunks of a signal track. `track_format` is the result of `detect_signal_format`."""
    if track_format == "BAM":
        return iter_alignment_chunks(path, loci, parameters)
    if track_format == "fragments":
        fragments = iter_fragment_chunks(path, loci)
        return map(TrackChunk.to_insertion_sites, fragments) if parameters.insertions else fragments
    chunks = iter_bigwig_chunks(path, loci) if track_format == "bigWig" else iter_bedgraph_chunks(path, loci)
    return _ensure_finite_values(chunks, path)


def open_states(path: Path, loci: Intervals) -> Iterator[TrackChunk]:
    """Stream the chunks of a segmentation: BED, bedGraph or bigBed with the state in the fourth column."""
    magic = _read_states_magic(path)
    labels: set[str] = set()
    for chunk in iter_bigbed_chunks(path, loci) if magic in BIGBED_MAGICS else iter_state_chunks(path, loci):
        labels.update(chunk.labels)
        if len(labels) > MAX_STATES:
            raise InputError(f"has more labels in column 4 than the limit of {MAX_STATES:,} states", path)
        has_label = ~np.isin(chunk.labels, MISSING_VALUES)[chunk.values]
        yield TrackChunk(chunk.start[has_label], chunk.end[has_label], chunk.values[has_label], chunk.labels)


def check_track(path: Path, role: str) -> None:
    """Validate the head of a track and log its format. `role` is "signal" or "states"."""
    if role == "signal":
        log_format(path, detect_signal_format(path))
    elif _read_states_magic(path) in BIGBED_MAGICS:
        log_format(path, "bigBed")
    else:
        log_format(path, detect_track_layout(path).format.name)


def reject_shared_fragments(samples: Iterable[Sample]) -> None:
    """Reject a fragments file used by several cell types: all its barcodes are counted, so they would be identical."""
    cell_types_by_path = defaultdict(set)
    for sample in samples:
        if sample.signal and sample.signal.is_file():
            cell_types_by_path[sample.signal.resolve()].add(sample.cell_type)
    for path, cell_types in cell_types_by_path.items():
        if len(cell_types) > 1 and detect_signal_format(path) == "fragments":
            raise InputError(
                f"is the fragments file of {format_name_list(sort_naturally(cell_types))}, "
                "which would all get the same signal; "
                "`pseudobulk --fragments` splits it by a table of barcodes",
                path,
            )


def _read_states_magic(path: Path) -> bytes:
    magic = _read_magic(path)
    if magic in BIGWIG_MAGICS + ALIGNMENT_MAGICS:
        raise InputError("is a signal track, but chromatin states must be BED, bedGraph or bigBed", path)
    return magic


def _read_magic(path: Path) -> bytes:
    if path.exists() and not path.is_file():
        raise InputError("is a directory or a pipe, but a track must be a regular file", path)
    with open_bytes(path) as stream:
        magic = stream.read(4)
    if magic in BIGWIG_MAGICS + BIGBED_MAGICS:
        with path.open("rb") as file:
            if file.read(2) == GZIP_MAGIC:
                raise InputError("is a gzipped bigWig or bigBed; decompress it with gunzip first", path)
    return magic


def _ensure_finite_values(chunks: Iterator[TrackChunk], path: Path) -> Iterator[TrackChunk]:
    """Replace NaN by zero coverage, and raise `InputError` on an infinite value."""
    for chunk in chunks:
        if np.isfinite(chunk.values).all():
            yield chunk
        elif np.isinf(chunk.values).any():
            raise InputError("contains an infinite signal value", path)
        else:
            yield TrackChunk(chunk.start, chunk.end, np.nan_to_num(chunk.values))
