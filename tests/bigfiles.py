"""Encoders of small bigWig and bigBed files (Kent et al. 2010), since no library with a current wheel writes bigWig.

The tests check their output with bx-python's readers. Records are (chrom, start, end, value), sorted by position.
"""

import struct
import zlib
from itertools import batched, groupby

HEADER_SIZE = 64
RECORDS_PER_BLOCK = 256
BLOCKS_PER_LEAF = 4  # small, so that a test file has an index of two levels


def encode_bigwig(sizes, records):
    def encode_block(chromosome_id, rows):
        header = struct.pack("<5IBxH", chromosome_id, rows[0][1], rows[-1][2], 0, 0, 1, len(rows))
        return header + b"".join(struct.pack("<IIf", *row[1:]) for row in rows)

    return _encode_file(0x888FFC26, 0, sizes, records, encode_block)


def encode_bigbed(sizes, records):
    """A record's value is the tab-separated text of its fields after the third."""

    def encode_block(chromosome_id, rows):
        return b"".join(
            struct.pack("<3I", chromosome_id, start, end) + f"{extra_fields}\0".encode()
            for _, start, end, extra_fields in rows
        )

    return _encode_file(0x8789F2EB, 4 + records[0][3].count("\t"), sizes, records, encode_block)


def _encode_file(magic, field_count, sizes, records, encode_block):
    names = sorted(sizes)
    key_size = max(map(len, names))
    chromosome_tree = struct.pack("<4IQ8xBxH", 0x78CA8C91, len(names), key_size, 8, len(names), 1, len(names))
    chromosome_tree += b"".join(
        struct.pack(f"<{key_size}sII", name.encode(), index, sizes[name]) for index, name in enumerate(names)
    )
    data_offset = HEADER_SIZE + len(chromosome_tree)
    data, entries, max_block_size = bytes(8), [], 0
    for chrom, chromosome_rows in groupby(sorted(records, key=lambda row: row[0]), lambda row: row[0]):
        chromosome_id = names.index(chrom)
        for rows in batched(chromosome_rows, RECORDS_PER_BLOCK, strict=False):
            block = encode_block(chromosome_id, rows)
            compressed = zlib.compress(block)
            entries.append(
                (chromosome_id, rows[0][1], chromosome_id, rows[-1][2], data_offset + len(data), len(compressed))
            )
            data += compressed
            max_block_size = max(max_block_size, len(block))
    index_offset = data_offset + len(data)
    header = struct.pack(
        "<IHHQQQHH16xI8x", magic, 4, 0, HEADER_SIZE, data_offset, index_offset, field_count, field_count, max_block_size
    )
    return header + chromosome_tree + data + _encode_index(entries, index_offset)


def _encode_index(entries, index_offset):
    """Encode an R-tree of two levels: a root that points to the leaves."""
    leaves = list(batched(entries, BLOCKS_PER_LEAF, strict=False))
    bounds = *entries[0][:2], *entries[-1][2:4]
    root = struct.pack(
        "<IIQ4IQI4xBxH",
        0x2468ACE0,
        BLOCKS_PER_LEAF,
        len(entries),
        *bounds,
        index_offset,
        RECORDS_PER_BLOCK,
        0,
        len(leaves),
    )
    first_leaf_offset, leaf_nodes = index_offset + len(root) + struct.calcsize("<4IQ") * len(leaves), b""
    for leaf in leaves:
        root += struct.pack("<4IQ", *leaf[0][:2], *leaf[-1][2:4], first_leaf_offset + len(leaf_nodes))
        leaf_nodes += struct.pack("<BxH", 1, len(leaf)) + b"".join(struct.pack("<4IQQ", *entry) for entry in leaf)
    return root + leaf_nodes
