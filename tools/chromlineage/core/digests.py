"""Content digests, which link a result to its inputs.

A digest is the sum of a 64-bit hash of each row, so it is independent of row order. It detects accidental mismatches
and is not cryptographic. Ids are ignored, and `chr1` equals `1`. Saved results hold these digests: never change them.
"""

import hashlib
from collections.abc import Iterable

import numpy as np

from chromlineage.core.arrays import Array
from chromlineage.core.caching import cached_on_instance
from chromlineage.core.levels import LEVEL_DIGITS, Levels
from chromlineage.core.lineage import Lineage
from chromlineage.core.loci import Loci
from chromlineage.core.matrix import Matrix
from chromlineage.core.memberships import Groups
from chromlineage.core.names import normalize_chromosome_name

_ROWS_PER_CHUNK = 1 << 13  # small enough to fit in the CPU cache
_LEVELS_SAMPLE_SIZE = (
    1 << 12
)  # the rows with the smallest hashes (a bottom-k sample), which is independent of row order
_BITS_BY_BYTE = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1).astype(np.uint64)


def compute_loci_digest(loci: Loci) -> str:
    return _format_digest(_hash_loci(loci))


@cached_on_instance
def compute_calls_digest(calls: Matrix) -> str:
    """Digest `calls`. A row hash mixes the locus hash with the summed hashes of the cell types where it is open."""
    cell_type_hashes = _hash_strings(calls.cell_types)
    # One lookup table per 8 cell types: the sum of their hashes for each of the 256 values of the packed calls.
    lookup_tables = np.pad(cell_type_hashes, (0, -len(cell_type_hashes) % 8)).reshape(-1, 8) @ _BITS_BY_BYTE.T
    row_hashes = _hash_loci(calls.loci).copy()
    for start in range(0, len(row_hashes), _ROWS_PER_CHUNK):
        chunk = slice(start, start + _ROWS_PER_CHUNK)
        for lookup_table, packed_calls in zip(lookup_tables, np.packbits(calls.values[chunk], axis=1).T, strict=True):
            row_hashes[chunk] += lookup_table.take(packed_calls)
    return _format_digest(np.concatenate([_apply_splitmix64(row_hashes), cell_type_hashes]))


@cached_on_instance
def compute_levels_digest(levels: Levels) -> str:
    """Digest all loci, and the levels of a subsample: through normalization, those depend on all other rows."""
    hashes = _hash_loci(levels.loci)
    rows = np.argpartition(hashes, min(_LEVELS_SAMPLE_SIZE, len(hashes)) - 1)[:_LEVELS_SAMPLE_SIZE]
    quantized_levels = np.rint(np.nan_to_num(levels.values[rows]) * 10**LEVEL_DIGITS).astype(np.int64).view(np.uint64)
    sample_hashes = _hash_strings(sample.column for sample in levels.samples)
    return _format_digest(
        np.concatenate(
            [
                hashes,
                _apply_splitmix64(_apply_splitmix64(hashes[rows, None] + sample_hashes) + quantized_levels).ravel(),
            ]
        )
    )


def compute_per_group_digests(groups: Groups) -> dict[str, str]:
    """Return the digest of the loci of each non-empty group, by group name."""
    hashes = _hash_loci(groups.loci)
    return {name: _format_digest(hashes[rows]) for name, rows in groups.members().items() if len(rows)}


def compute_groups_digest(groups: Groups) -> str:
    """Digest `groups`. Unassigned loci are ignored, so a file may list or omit them."""
    return _format_digest(
        _hash_strings(f"{name}\t{digest}" for name, digest in compute_per_group_digests(groups).items())
    )


def compute_tree_digest(lineage: Lineage) -> str:
    return _format_digest(_hash_strings(map("\t".join, lineage.edges())))


@cached_on_instance
def _hash_loci(loci: Loci) -> Array:
    if not loci.has_coordinates:  # their positions are only row indices
        return _hash_strings(loci.ids.tolist())
    chromosome_hashes = _hash_strings(map(normalize_chromosome_name, loci.chromosomes))[loci.chrom]
    return _apply_splitmix64(
        _apply_splitmix64(chromosome_hashes + loci.start.astype(np.uint64)) + loci.end.astype(np.uint64)
    )


def _hash_strings(strings: Iterable[str]) -> Array:
    return np.frombuffer(
        b"".join(hashlib.blake2b(string.encode(), digest_size=8).digest() for string in strings), "<u8"
    )


def _apply_splitmix64(values: Array) -> Array:
    """Apply the finalizer of SplitMix64, after which every output bit depends on every input bit."""
    values = (values ^ values >> 30) * 0xBF58476D1CE4E5B9
    values = (values ^ values >> 27) * 0x94D049BB133111EB
    return np.asarray(values ^ values >> 31)


def _format_digest(hashes: Array) -> str:
    """Format the sum of `hashes` in hex. The prefix `x` keeps spreadsheets and parsers from reading it as a number."""
    return f"x{int(hashes.sum(dtype=np.uint64)):016x}"
