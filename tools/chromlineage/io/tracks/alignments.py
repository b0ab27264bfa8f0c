"""Streaming of fragments and Tn5 insertions from BAM, CRAM and SAM files. Needs no index, sorting or reference."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from subprocess import PIPE, Popen
from typing import IO

import numpy as np

from chromlineage.core.arrays import Array, IntArray
from chromlineage.core.errors import InputError
from chromlineage.core.loci import POSITION_BITS, Intervals
from chromlineage.core.spec.read_counting import QuantifyParameters
from chromlineage.core.threads import iter_parallel_map
from chromlineage.core.tracks import TrackChunk
from chromlineage.io.intervals.chromosomes import check_track_chromosomes
from chromlineage.io.tracks.bam import BAM_MAGIC, CORRUPTION_ERRORS, BamRecords, is_bgzf_bam, read_bam

ALIGNMENT_MAGICS = (BAM_MAGIC, b"CRAM", b"@HD\t", b"@SQ\t")
MAX_FRAGMENT_LENGTH = 2000  # Bowtie 2's limit in ENCODE's ATAC-seq pipeline
FORWARD_SHIFT, REVERSE_SHIFT = 4, -5  # from a read's 5' end to the middle of Tn5's cut, as in 10x's fragments files
_PAIRED, _PROPER_PAIR, _MATE_UNMAPPED, _REVERSE, _SECOND_MATE, _DUPLICATE = 0x1, 0x3, 0x8, 0x10, 0x80, 0x400
_EXCLUDED_FLAGS = 0x4 | 0x100 | 0x200 | 0x800  # unmapped, secondary, QC-failed, supplementary
_CRAM_EOF_SIZE = 38
_HEAD_SIZE = 1 << 12
# The rows of a `mates` array, shape (4, read_count).
_NAME_HASH, _IS_SECOND, _START, _END = range(4)


def iter_alignment_chunks(path: Path, loci: Intervals, parameters: QuantifyParameters) -> Iterator[TrackChunk]:
    """Filter reads individually, then yield one insertion per remaining read or one fragment per read pair.

    An unpaired read, or a mate whose partner was filtered out, also yields one fragment.
    """
    excluded_flags = _EXCLUDED_FLAGS | (0 if parameters.keep_duplicates else _DUPLICATE)

    def filter_reads(reads: BamRecords) -> BamRecords:
        return reads.filter_records(
            (reads.fields["flag"] & excluded_flags == 0) & (reads.fields["mapq"] >= parameters.min_mapq)
        )

    with _open_as_bam(path) as file:
        sizes, batches = read_bam(file)
        codes = check_track_chromosomes(loci, sizes, path)
        axis_offsets = np.array([*(codes.get(name, -1) for name in sizes), -1]) << POSITION_BITS
        if parameters.insertions:
            yield from iter_parallel_map(lambda reads: _compute_insertions(filter_reads(reads), axis_offsets), batches)
        else:
            yield from _append_orphan_fragments(
                iter_parallel_map(lambda reads: _compute_fragments(filter_reads(reads), axis_offsets), batches)
            )


def _compute_insertions(reads: BamRecords, axis_offsets: IntArray) -> TrackChunk:
    site = reads.fields["start"] + np.int64(FORWARD_SHIFT)
    is_reverse = reads.fields["flag"] & _REVERSE > 0
    site[is_reverse] = reads.filter_records(is_reverse).compute_reference_ends() - 1 + REVERSE_SHIFT
    site = axis_offsets[reads.fields["chrom"]] + np.maximum(site, 0)
    return TrackChunk.from_unsorted(site, site + 1)


def _compute_fragments(reads: BamRecords, axis_offsets: IntArray) -> tuple[TrackChunk, Array]:
    """Return the fragments of single reads and first mates, and the mates whose partner is not in this batch.

    A mate of a proper pair represents the whole template, and any other read its aligned span.
    """
    flag, start, mate_start = (reads.fields[name].astype(np.int64) for name in ("flag", "start", "mate_start"))
    length = np.abs(reads.fields["template_length"].astype(np.int64))
    is_proper = (flag & _PROPER_PAIR == _PROPER_PAIR) & (length > 0) & (length <= MAX_FRAGMENT_LENGTH)
    start = np.where(is_proper & (mate_start >= 0), np.minimum(start, mate_start), start)
    end = start + length
    end[~is_proper] = reads.filter_records(~is_proper).compute_reference_ends()
    start, end = (positions + axis_offsets[reads.fields["chrom"]] for positions in (start, end))
    has_mate = flag & (_PAIRED | _MATE_UNMAPPED) == _PAIRED
    is_second = has_mate & (flag & _SECOND_MATE > 0)
    name_hashes = reads.filter_records(has_mate).hash_read_names().view(np.int64)
    mates = np.array([name_hashes, is_second[has_mate], start[has_mate], end[has_mate]])
    return TrackChunk.from_unsorted(start[~is_second], end[~is_second]), _find_unmatched_mates(mates)


def _append_orphan_fragments(batches: Iterable[tuple[TrackChunk, Array]]) -> Iterator[TrackChunk]:
    """Yield each batch's fragments, then those of the second mates whose first mate was in no batch."""
    pending_mates, pending_count, compaction_threshold = [np.empty((4, 0), np.int64)], 0, 0
    for fragments, mates in batches:
        yield fragments
        pending_mates.append(mates)
        # Compact only on doubling, or an unsorted file would take quadratic time.
        if (pending_count := pending_count + mates.shape[1]) > compaction_threshold:
            pending_mates = [_find_unmatched_mates(np.hstack(pending_mates))]
            pending_count = pending_mates[0].shape[1]
            compaction_threshold = 2 * pending_count
    mates = _find_unmatched_mates(np.hstack(pending_mates))
    yield TrackChunk.from_unsorted(*mates[_START:, mates[_IS_SECOND] > 0])


def _find_unmatched_mates(mates: Array) -> Array:
    """Pair each first mate with one second mate of the same name hash, and return the unpaired mates."""
    keys = mates[_NAME_HASH] << 1 | mates[_IS_SECOND]
    order = np.argsort(keys)
    keys = keys[order]
    run_starts = np.flatnonzero(np.diff(keys, prepend=~keys[:1]))
    run_lengths = np.diff(run_starts, append=len(keys))  # above 1 where names are repeated, as in merged files
    paired_runs = np.flatnonzero(keys[run_starts[1:]] ^ keys[run_starts[:-1]] == 1)
    partner_counts = np.zeros_like(run_lengths)
    partner_counts[paired_runs], partner_counts[paired_runs + 1] = (
        run_lengths[paired_runs + 1],
        run_lengths[paired_runs],
    )
    return mates[:, order[np.arange(len(keys)) >= (run_starts + partner_counts).repeat(run_lengths)]]


@contextmanager
def _open_as_bam(path: Path) -> Iterator[IO[bytes]]:
    """Open alignments as a BAM stream. Errors while reading are re-raised as an `InputError` that names `path`."""
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_SIZE)
            file.seek(max(path.stat().st_size - _CRAM_EOF_SIZE, 0))
            if head.startswith(b"CRAM") and b"EOF" not in file.read():  # pysam does not check this
                raise ValueError("the EOF marker is missing")
        with path.open("rb") as file, nullcontext(file) if is_bgzf_bam(head) else _convert_to_bam(file) as bam:
            yield bam
    except InputError:
        raise
    except CORRUPTION_ERRORS as error:
        raise InputError(f"is truncated, damaged or not aligned ({error})", path) from error
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", path) from error


@contextmanager
def _convert_to_bam(file: IO[bytes]) -> Iterator[IO[bytes]]:
    """Convert `file` in a subprocess. It gets no file name, so htslib cannot open a URL or search for an index."""
    command = [sys.executable, "-P", "-m", "chromlineage.io.tracks.alignment_worker"]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    with Popen(command, stdin=file, stdout=PIPE, stderr=PIPE, env=environment) as worker:
        assert worker.stdout and worker.stderr
        if worker.stdout.peek(1):  # type: ignore[attr-defined]
            yield worker.stdout
            if not worker.wait():
                return
        error_lines = worker.stderr.read().decode(errors="replace").splitlines()
    raise ValueError(error_lines[-1] if error_lines else "the decoding process was killed, possibly for lack of memory")
