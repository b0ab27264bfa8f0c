"""Vectorized parser of BAM records (SAM specification, section 4), in batches of NumPy arrays.

pysam creates a Python object for every read, which takes several times as long as decompressing the file.
"""

import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import IO, Any

import numpy as np
from isal import igzip, isal_zlib

from chromlineage.core.arrays import Array, BoolArray, IntArray
from chromlineage.core.threads import iter_parallel_map

BAM_MAGIC = b"BAM\1"
CORRUPTION_ERRORS: Any = (ValueError, IndexError, EOFError, igzip.BadGzipFile, struct.error, isal_zlib.error)
_BGZF_HEADER = struct.Struct("<4s8x4sH")  # gzip's magic and flags, the BGZF extra subfield, the block size minus 1
_BGZF_MAGICS = (b"\x1f\x8b\x08\x04", b"BC\2\0")
_BGZF_FOOTER = struct.Struct("<I")  # the uncompressed size
_MAX_BLOCK_BYTES = 1 << 16
_READ_BYTES = 1 << 20
_GZIP_WBITS = 31
_BATCH_BYTES = 1 << 22  # uncompressed; small enough to stay in the CPU cache
_RECORD_DTYPE = np.dtype(
    [
        ("size", "<u4"),
        ("chrom", "<i4"),
        ("start", "<i4"),
        ("name_length", "u1"),
        ("mapq", "u1"),
        ("bin", "<u2"),
        ("operations", "<u2"),
        ("flag", "<u2"),
        ("bases", "<u4"),
        ("mate_chrom", "<i4"),
        ("mate_start", "<i4"),
        ("template_length", "<i4"),
    ]
)
_SIZE_FIELD_BYTES = 4
_MAX_NAME_BYTES = 256
_PADDING = bytes(_RECORD_DTYPE.itemsize + _MAX_NAME_BYTES)  # so that a wide read at the last record stays in the buffer
# The first `_SEGMENT_SEARCH_BYTES` of each segment of a batch are searched for a record start.
_SEGMENT_BYTES, _SEGMENT_SEARCH_BYTES = 1 << 13, 1 << 9
_CONSUMES_REFERENCE = np.isin(np.arange(16), ["MIDNSHP=X".index(operation) for operation in "MDN=X"])
_NAME_MASKS = (np.tri(_MAX_NAME_BYTES, k=-1, dtype=np.uint8) * np.uint8(255)).view("<u8")  # row n keeps n bytes
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 divided by the golden ratio, as in Fibonacci hashing
_MATE_SUFFIXES = np.frombuffer(b"/1/2.1.2", "<u2")


@dataclass(frozen=True, eq=False)
class BamRecords:
    """A batch of records that start at `offsets` in `data`, with their fixed-length `fields`."""

    data: bytes
    offsets: IntArray
    fields: Array

    def filter_records(self, mask: BoolArray) -> BamRecords:
        return self if mask.all() else BamRecords(self.data, self.offsets[mask], self.fields.compress(mask))

    def compute_reference_ends(self) -> IntArray:
        """Compute the exclusive end of each alignment on the reference from its CIGAR."""
        operation_counts = self.fields["operations"].astype(np.int64)
        first_indices = np.cumsum(operation_counts) - operation_counts
        cigar_offsets = self.offsets + _RECORD_DTYPE.itemsize + self.fields["name_length"]
        operations = _create_unaligned_view(self.data, "<u4")[
            (cigar_offsets - 4 * first_indices).repeat(operation_counts) + 4 * np.arange(operation_counts.sum())
        ]
        cumulative_lengths = np.r_[
            0, np.cumsum((operations >> 4) * _CONSUMES_REFERENCE[operations & 15], dtype=np.int64)
        ]
        return (
            self.fields["start"]
            + cumulative_lengths[first_indices + operation_counts]
            - cumulative_lengths[first_indices]
        )

    def hash_read_names(self) -> Array:
        """Hash each read name without a suffix `/1`, `/2`, `.1` or `.2`, so that mates have the same hash."""
        name_offsets, lengths = self.offsets + _RECORD_DTYPE.itemsize, self.fields["name_length"] - np.int64(1)
        suffixes = _create_unaligned_view(self.data, "<u2")[name_offsets + lengths - 2]
        lengths -= 2 * (np.isin(suffixes, _MATE_SUFFIXES, kind="sort") & (lengths > 2))
        word_count = int(lengths.max(initial=0)) // 8 + 1
        words = _gather_values(self.data, name_offsets, np.dtype(("<u8", (word_count,)))) & _NAME_MASKS[
            :, :word_count
        ].take(lengths, axis=0)
        hashes = np.zeros(len(name_offsets), np.uint64)
        for word in words.T[::-1]:  # in reverse, so that zero padding does not change the hash
            hashes = (hashes ^ word) * _HASH_MULTIPLIER
            hashes ^= hashes >> np.uint64(32)
        return hashes


def is_bgzf_bam(head: bytes) -> bool:
    """Return whether `head` is the start of a BAM in the standard BGZF compression."""
    is_bgzf = (head[:4], head[12:16]) == _BGZF_MAGICS
    return is_bgzf and isal_zlib.decompressobj(_GZIP_WBITS).decompress(head, len(BAM_MAGIC)) == BAM_MAGIC


def read_bam(file: IO[bytes]) -> tuple[dict[str, int], Iterator[BamRecords]]:
    """Return the chromosome sizes in reference id order, and the record batches.

    A corrupt file raises one of `CORRUPTION_ERRORS`.
    """
    batches = iter_parallel_map(igzip.decompress, _iter_compressed_batches(file))
    data, position = b"", 0

    def read_bytes(size: int) -> bytes:
        nonlocal data, position
        while len(data) < position + size:
            if (batch := next(batches, None)) is None:
                raise ValueError("the header is incomplete")
            data, position = data[position:] + batch, 0
        position += size
        return data[position - size : position]

    def read_uint32() -> int:
        return int.from_bytes(read_bytes(4), "little")

    read_bytes(len(BAM_MAGIC))
    read_bytes(read_uint32())  # the header's text
    chromosomes = [(read_bytes(read_uint32())[:-1].decode(), read_uint32()) for _ in range(read_uint32())]
    if len(sizes := dict(chromosomes)) < len(chromosomes):
        raise ValueError("a chromosome is listed twice")
    return sizes, _iter_record_batches(data[position:], batches, len(sizes))


def _iter_compressed_batches(file: IO[bytes]) -> Iterator[bytes]:
    """Yield batches of whole BGZF blocks, each a gzip member. A complete file ends with an empty block."""
    data, end, batch_size, uncompressed_size = b"", 0, 0, None
    while True:
        if len(data) - end < _MAX_BLOCK_BYTES:
            data += file.read(_READ_BYTES)
        if end == len(data):
            break
        *magics, size = _BGZF_HEADER.unpack_from(data, end)
        if tuple(magics) != _BGZF_MAGICS or size < _BGZF_HEADER.size:
            raise ValueError("a BGZF block header is invalid")
        end += size + 1
        (uncompressed_size,) = _BGZF_FOOTER.unpack_from(data, end - _BGZF_FOOTER.size)
        if (batch_size := batch_size + uncompressed_size) >= _BATCH_BYTES:
            yield data[:end]
            data, end, batch_size = data[end:], 0, 0
    if uncompressed_size != 0:
        raise ValueError("the EOF marker is missing")
    yield data


def _iter_record_batches(remainder: bytes, batches: Iterable[bytes], chromosome_count: int) -> Iterator[BamRecords]:
    """Parse decompressed `batches`. A record may span batches, so each is prefixed with the previous remainder."""
    for batch in chain(batches, [b""]):
        data = b"".join([remainder, batch, _PADDING])
        length = len(data) - len(_PADDING)
        boundaries = _find_record_boundaries(data, length, chromosome_count)
        fields = _gather_values(data, boundaries[:-1], _RECORD_DTYPE)
        if not _is_valid_record(fields, chromosome_count).all():
            raise ValueError("a record is invalid")
        remainder = data[boundaries[-1] : length]
        yield BamRecords(data, boundaries[:-1], fields)
    if remainder:
        raise ValueError("the last record is incomplete")


def _find_record_boundaries(data: bytes, length: int, chromosome_count: int) -> IntArray:
    """Return the start offsets of the complete records in `data[:length]`, followed by the end of the last.

    Only a record's size field locates the next record, so the search is speculative: chains of size fields are followed
    in parallel from candidate starts, each up to the next candidate. A candidate on which the preceding chain does not
    land is false; it is dropped and the search repeats.
    """
    sizes = _create_unaligned_view(data, "<u4")
    starts = np.r_[0, _find_candidate_starts(data, length, chromosome_count)]
    while True:
        stops, steps = np.r_[starts[1:], length], [starts]
        while (steps[-1] < stops).any():
            steps.append(np.minimum(steps[-1] + sizes[steps[-1]] + _SIZE_FIELD_BYTES, stops))
        chains = np.array(steps).T
        offsets = chains[chains < stops[:, None]]
        boundaries = np.r_[0, offsets + sizes[offsets] + _SIZE_FIELD_BYTES]
        if not (is_false_start := offsets != boundaries[:-1]).any():
            return np.compress(boundaries <= length, boundaries)
        starts = np.setdiff1d(starts, offsets[is_false_start])


def _find_candidate_starts(data: bytes, length: int, chromosome_count: int) -> IntArray:
    """Return the first plausible record start in each segment except the first."""
    segments = np.frombuffer(data, np.uint8, length - length % _SEGMENT_BYTES).reshape(-1, _SEGMENT_BYTES)[
        1:, :_SEGMENT_SEARCH_BYTES
    ]
    # Prefilter: the upper 16 bits of a short read's record size and sequence length are zero.
    is_zero = segments == 0
    is_zero_pair = is_zero[:, 2:-1] & is_zero[:, 3:]
    segment, offset_in_segment = np.divmod(
        np.flatnonzero(is_zero_pair[:, :-20] & is_zero_pair[:, 20:]), _SEGMENT_SEARCH_BYTES - 23
    )
    offsets = (segment + 1) * _SEGMENT_BYTES + offset_in_segment
    fields = _gather_values(data, offsets, _RECORD_DTYPE)
    name_terminators = np.frombuffer(data, np.uint8)[offsets + _RECORD_DTYPE.itemsize - 1 + fields["name_length"]]
    valid_indices = np.flatnonzero(_is_valid_record(fields, chromosome_count) & (name_terminators == 0))
    return offsets[valid_indices[np.diff(segment[valid_indices], prepend=-1) > 0]]


def _is_valid_record(fields: Array, chromosome_count: int) -> BoolArray:
    """Test that each record's reference ids exist, and that its size fits the name, CIGAR, bases and qualities."""
    variable_size = (
        fields["bases"].astype(np.int64) * 3 // 2 + fields["operations"] * np.int64(4) + fields["name_length"]
    )
    is_valid: BoolArray = (variable_size + (_RECORD_DTYPE.itemsize - _SIZE_FIELD_BYTES) <= fields["size"]) & (
        fields["name_length"] > 1
    )
    for chrom in fields["chrom"], fields["mate_chrom"]:
        is_valid &= (chrom >= -1) & (chrom < chromosome_count)
    return is_valid


def _create_unaligned_view(data: bytes, dtype: str) -> Array:
    """Return a view whose element i is the value that starts at byte i."""
    return np.ndarray(len(data) - np.dtype(dtype).itemsize + 1, dtype, data, strides=(1,))


def _gather_values(data: bytes, offsets: IntArray, dtype: np.dtype) -> Array:
    """Copy the values at the byte `offsets` as raw bytes, which is many times faster than field by field."""
    return np.frombuffer(_create_unaligned_view(data, f"V{dtype.itemsize}")[offsets], dtype)
