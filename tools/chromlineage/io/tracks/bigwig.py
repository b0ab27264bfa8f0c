"""Readers of bigWig and bigBed (Kent et al. 2010) that decode only the blocks that overlap loci.

Blocks are decoded here, since pyBigWig and pybigtools have no current wheel for Python 3.14.
"""

import re
import struct
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import groupby, islice
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd
from isal import isal_zlib

from chromlineage.core.arrays import Array
from chromlineage.core.errors import InputError
from chromlineage.core.loci import POSITION_BITS, Intervals
from chromlineage.core.tracks import TrackChunk
from chromlineage.io.intervals.chromosomes import check_track_chromosomes
from chromlineage.io.parsing.fields import clean_name

BIGWIG_MAGICS = (b"\x26\xfc\x8f\x88", b"\x88\x8f\xfc\x26")
BIGBED_MAGICS = (b"\xeb\xf2\x89\x87", b"\x87\x89\xf2\xeb")
_BLOCKS_PER_CHUNK = 128
_BED_RECORD = re.compile(rb"(.{12})([^\t\0]*)[^\0]*\0", re.DOTALL)  # chromosome id, start, end; name; other fields
_BEDGRAPH, _VARIABLE_STEP, _FIXED_STEP = 1, 2, 3
_RTREE_ENTRY_FIELDS = [("first_chrom", "u4"), ("start", "u4"), ("last_chrom", "u4"), ("end", "u4"), ("offset", "u8")]


class BbiFile:
    """A bigWig or bigBed (BBI) file: its header, chromosome B+ tree and R-tree index."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._file_size = file.seek(0, 2)
        self._byte_order = "<" if self._read_bytes(0, 4) in (BIGWIG_MAGICS[0], BIGBED_MAGICS[0]) else ">"
        chromosome_tree_offset, _, self._rtree_offset, self.field_count, self._buffer_size = self._unpack_struct(
            "8xQQQH18xI", 0
        )
        (name_length,) = self._unpack_struct("8xI", chromosome_tree_offset)
        leaf_fields = [("name", f"S{name_length}"), ("id", "u4"), ("size", "u4")]
        internal_fields = [("name", f"S{name_length}"), ("offset", "u8")]
        entries = self._read_leaf_entries(chromosome_tree_offset + 32, leaf_fields, internal_fields).tolist()
        self._chromosome_ids: dict[str, int] = {name.decode(): chromosome_id for name, chromosome_id, _ in entries}
        self.chromosome_sizes: dict[str, int] = {name.decode(): size for name, _, size in entries}

    def map_chromosome_ids(self, loci: Intervals, source: object) -> dict[int, int]:
        """Map the file's id of each chromosome of `loci` to its code in `loci`."""
        return {
            self._chromosome_ids[name]: code
            for name, code in check_track_chromosomes(loci, self.chromosome_sizes, source).items()
        }

    def iter_blocks(self, loci: Intervals, codes: Mapping[int, int]) -> Iterator[bytes]:
        """Yield the decompressed data blocks that overlap any locus."""
        id_by_code = np.full(len(loci.chromosomes), -1, dtype=np.int64)
        id_by_code[list(codes.values())] = list(codes)
        start, end = ((id_by_code[loci.chrom] << POSITION_BITS) + positions for positions in (loci.start, loci.end))
        leaves = self._read_leaf_entries(
            self._rtree_offset + 48, [*_RTREE_ENTRY_FIELDS, ("size", "u8")], _RTREE_ENTRY_FIELDS
        )
        block_start = (leaves["first_chrom"].astype(np.int64) << POSITION_BITS) + leaves["start"]
        block_end = (leaves["last_chrom"].astype(np.int64) << POSITION_BITS) + leaves["end"]
        overlaps_locus = np.searchsorted(np.sort(start), block_end) > np.searchsorted(
            np.sort(end), block_start, side="right"
        )
        for offset, size in leaves[overlaps_locus][["offset", "size"]].tolist():
            block = self._read_bytes(offset, size)
            yield isal_zlib.decompress(block, bufsize=min(self._buffer_size, 1 << 20)) if self._buffer_size else block

    def parse_bigwig_block(self, block: bytes) -> tuple[int, Array, Array, Array]:
        """Return the block's chromosome id, starts, ends and values."""
        chrom, section_start, step, span, section_type, item_count = struct.unpack_from(
            self._byte_order + "II4xIIBxH", block
        )
        fields_per_item = {_BEDGRAPH: 3, _VARIABLE_STEP: 2, _FIXED_STEP: 1}[section_type]
        items = np.ndarray((item_count, fields_per_item), self._byte_order + "u4", block, offset=24)
        start = section_start + step * np.arange(item_count) if section_type == _FIXED_STEP else items[:, 0]
        return (
            chrom,
            start,
            items[:, 1] if section_type == _BEDGRAPH else start + span,
            items[:, -1].view(self._byte_order + "f4"),
        )

    def parse_bigbed_blocks(self, blocks: list[bytes]) -> tuple[Array, Array]:
        """Return the records' (chromosome id, start, end), shape (record_count, 3), and their names."""
        coordinates, names = zip(*_BED_RECORD.findall(b"".join(blocks)), strict=True)
        return np.frombuffer(b"".join(coordinates), self._byte_order + "u4").reshape(-1, 3), np.array(
            names, dtype=object
        )

    def _read_leaf_entries(
        self, root_offset: int, leaf_fields: list[tuple[str, str]], internal_fields: list[tuple[str, str]]
    ) -> Array:
        leaf_entries, stack, visited_offsets = [], [root_offset], set()
        while stack:
            if (offset := stack.pop()) in visited_offsets:
                raise ValueError("the index tree has a cycle")
            visited_offsets.add(offset)
            is_leaf, item_count = self._unpack_struct("BxH", offset)
            dtype = np.dtype(leaf_fields if is_leaf else internal_fields).newbyteorder(
                "<" if self._byte_order == "<" else ">"
            )
            items = np.frombuffer(self._read_bytes(offset + 4, item_count * dtype.itemsize), dtype)
            if is_leaf:
                leaf_entries.append(items)
            else:
                stack += items["offset"][::-1].tolist()
        return np.concatenate(leaf_entries)

    def _unpack_struct(self, struct_format: str, offset: int) -> tuple[int, ...]:
        return struct.unpack(
            self._byte_order + struct_format,
            self._read_bytes(offset, struct.calcsize(self._byte_order + struct_format)),
        )

    def _read_bytes(self, offset: int, size: int) -> bytes:
        if offset + size > self._file_size:
            raise ValueError("unexpected end of file")
        self._file.seek(offset)
        return self._file.read(size)


@contextmanager
def open_bbi_file(path: Path) -> Iterator[BbiFile]:
    """Open a bigWig or bigBed. Errors while reading are re-raised as an `InputError` that names `path`."""
    try:
        with path.open("rb") as file:
            yield BbiFile(file)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", path) from error
    except (ValueError, TypeError, KeyError, struct.error, isal_zlib.error) as error:  # type: ignore[misc]
        raise InputError("is truncated or damaged; copy or download it again", path) from error


def iter_bigwig_chunks(path: Path, loci: Intervals) -> Iterator[TrackChunk]:
    """Yield the full-resolution values of the blocks that overlap `loci`. Zoom levels are never used."""
    with open_bbi_file(path) as file:
        codes = file.map_chromosome_ids(loci, path)
        sections = map(file.parse_bigwig_block, file.iter_blocks(loci, codes))
        for chrom, chromosome_sections in groupby(sections, key=lambda section: section[0]):
            while chrom in codes and (batch := list(islice(chromosome_sections, _BLOCKS_PER_CHUNK))):
                _, starts, ends, values = zip(*batch, strict=True)
                start, end = np.concatenate(starts, dtype=np.int64), np.concatenate(ends, dtype=np.int64)
                start += codes[chrom] << POSITION_BITS
                end += codes[chrom] << POSITION_BITS
                is_sorted = (start[1:] >= start[:-1]).all()
                yield (TrackChunk if is_sorted else TrackChunk.from_unsorted)(start, end, np.concatenate(values))


def iter_bigbed_chunks(path: Path, loci: Intervals) -> Iterator[TrackChunk]:
    """Yield the records of the blocks that overlap `loci`, labelled by their name field."""
    with open_bbi_file(path) as file:
        if file.field_count < 4:
            raise InputError("has no name field (column 4) with the chromatin state", path)
        codes = file.map_chromosome_ids(loci, path)
        blocks = file.iter_blocks(loci, codes)
        while batch := list(islice(blocks, _BLOCKS_PER_CHUNK)):
            coordinates, names = file.parse_bigbed_blocks(batch)
            chrom, chromosome_ids = pd.factorize(coordinates[:, 0].astype(np.int64))
            axis_offset = (
                np.array([codes.get(chromosome_id, -1) for chromosome_id in chromosome_ids.tolist()])[chrom]
                << POSITION_BITS
            )
            label_codes, raw_labels = pd.factorize(names)
            labels = tuple(clean_name(label.decode()) for label in raw_labels)
            yield TrackChunk.from_unsorted(
                axis_offset + coordinates[:, 1], axis_offset + coordinates[:, 2], label_codes, labels
            )
