"""The seed-and-extend scan of sequences for motif matches. `lookup_tables` defines the terms."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack

from chromlineage.analyses.motif_scan.lookup_tables import (
    DENSE_LANE_COUNT,
    DENSE_WINDOW_LENGTH,
    SEED_LENGTH,
    SEGMENT_LENGTH,
    DenseScanTables,
    MotifScanPlan,
    SeedRanges,
    SegmentTables,
    plan_scan,
)
from chromlineage.core.arrays import FloatArray, IntArray
from chromlineage.core.limits import MAX_MOTIF_WIDTH
from chromlineage.core.motifs import BASES, Motif
from chromlineage.core.threads import parallel_map

_BASES_PER_BLOCK = 1 << 21
_CANDIDATES_PER_BATCH = 1 << 16
_UNKNOWN_BASE_CODE = 4
_BASE_CODES = bytes(
    BASES.index(letter) if (letter := chr(byte).upper()) in set(BASES) else _UNKNOWN_BASE_CODE for byte in range(256)
)
_PADDING_LENGTH = MAX_MOTIF_WIDTH + SEED_LENGTH

# Per candidate match: its start position, its remaining loss budget, and the index of the next segment to score.
_Candidates = tuple[IntArray, IntArray, IntArray]


def scan_sequences(
    sequences: Sequence[bytes], motifs: Sequence[Motif], p: float, background_gc: float
) -> tuple[Any, FloatArray, IntArray]:
    """Search both strands of each sequence. Return the fields `matches`, `gc` and `bases` of `MotifHits`."""
    plan = plan_scan(motifs, p, background_gc)
    block_matches = parallel_map(
        lambda block: _scan_block(block, plan), _split_into_blocks(sequences), "Scanning for motifs"
    )
    return vstack(block_matches, format="csr"), *compute_base_composition(sequences)


def compute_base_composition(sequences: Sequence[bytes]) -> tuple[FloatArray, IntArray]:
    """Return each sequence's GC fraction (NaN without any A, C, G or T) and its count of those four bases."""

    def count_bases(block: Sequence[bytes]) -> IntArray:
        codes, starts = _encode_block(block)
        masks = (codes == 1) | (codes == 2), codes != _UNKNOWN_BASE_CODE
        return np.array([np.add.reduceat(mask, starts, dtype=np.int32) for mask in masks])

    gc_counts, base_counts = np.concatenate(parallel_map(count_bases, _split_into_blocks(sequences)), axis=1)
    with np.errstate(invalid="ignore"):
        return np.round(gc_counts / base_counts, 4), base_counts


def _split_into_blocks(sequences: Sequence[bytes]) -> list[Sequence[bytes]]:
    ends = np.cumsum(np.fromiter(map(len, sequences), np.int64, len(sequences)) + 1)
    return [sequences[start:end] for start, end in _partition_by_size(ends, _BASES_PER_BLOCK)]


def _partition_by_size(cumulative_sizes: IntArray, target_size: int) -> Iterator[tuple[int, int]]:
    """Return (start, end) ranges of consecutive items whose sizes add up to about `target_size`."""
    boundaries = np.flatnonzero(np.diff(cumulative_sizes // target_size)) + 1
    return pairwise([0, *boundaries.tolist(), len(cumulative_sizes)])


def _encode_block(block: Sequence[bytes]) -> tuple[IntArray, IntArray]:
    """Return the concatenated base codes, separated and padded by N, and the offset of each sequence."""
    padding = b"N" * (_PADDING_LENGTH - 1)
    codes = np.frombuffer(b"N".join([padding, *block, padding]).translate(_BASE_CODES), dtype=np.uint8)
    lengths = np.fromiter(map(len, block), np.int64, len(block)) + 1
    return codes, np.cumsum(lengths) - lengths + _PADDING_LENGTH


def _scan_block(block: Sequence[bytes], plan: MotifScanPlan) -> Any:
    codes, starts = _encode_block(block)
    seed_kmers = _encode_seed_kmers(codes)
    segment_kmers = (seed_kmers >> 2 * (SEED_LENGTH - SEGMENT_LENGTH)).astype(np.uint16)
    candidates = chain(
        _iter_seed_candidates(seed_kmers, plan.seeds),
        *(_iter_dense_candidates(segment_kmers, dense_scan) for dense_scan in plan.dense_scans),
    )
    match_arrays = [match for batch in candidates for match in _extend_candidates(batch, segment_kmers, plan.segments)]
    # Unknown bases were encoded as A. Dropping the matches that contain one also drops those that span two loci.
    matches = np.sort(np.concatenate([np.empty(0, dtype=np.int64), *match_arrays]))
    start, segment = matches >> 32, matches & 0xFFFFFFFF
    unknown_positions = np.flatnonzero(codes == _UNKNOWN_BASE_CODE)
    is_unambiguous = (
        unknown_positions[np.searchsorted(unknown_positions, start)] >= start + plan.segments.width[segment]
    )
    locus_indices = (np.searchsorted(starts, start[is_unambiguous], side="right") - 1).astype(np.int32)
    motif_indices = plan.segments.motif[segment[is_unambiguous]].astype(np.int32)
    return csr_array(
        (np.ones(len(locus_indices), dtype=bool), (locus_indices, motif_indices)), shape=(len(block), plan.motif_count)
    )


def _encode_seed_kmers(codes: IntArray) -> IntArray:
    """Return the code of the 10-mer that starts at each position."""
    monomers = codes & 3
    dimers = monomers[:-1] * 4 + monomers[1:]
    tetramers = dimers[:-2] * 16 + dimers[2:]
    return (tetramers[:-6].astype(np.int32) << 12) | (tetramers[4:-2].astype(np.int32) << 4) | dimers[8:]


def _iter_seed_candidates(kmers: IntArray, seeds: SeedRanges) -> Iterator[_Candidates]:
    """Sort the positions by 10-mer, so that each seed's occurrences are contiguous, and yield them in batches."""
    keys = kmers[_PADDING_LENGTH:-MAX_MOTIF_WIDTH].astype(np.int64)
    keys <<= 32
    keys |= np.arange(_PADDING_LENGTH, _PADDING_LENGTH + len(keys), dtype=np.int32)
    keys.sort()
    positions = keys.astype(np.int32)
    keys >>= 32
    keys += 1
    kmer_offsets = np.bincount(keys, minlength=4**SEED_LENGTH + 1).cumsum(dtype=np.int32)
    range_ends = kmer_offsets.take(seeds.kmer_end)
    counts = range_ends - kmer_offsets.take(seeds.kmer_start)
    cumulative_counts = counts.cumsum()
    for begin, end in _partition_by_size(cumulative_counts, _CANDIDATES_PER_BATCH) if len(cumulative_counts) else ():
        batch = slice(begin, end)
        seed_indices = np.arange(end - begin).repeat(counts[batch])
        ranks = np.arange(cumulative_counts[end - 1] - len(seed_indices), cumulative_counts[end - 1]) + (
            range_ends[batch] - cumulative_counts[batch]
        ).take(seed_indices)
        start = positions.take(ranks) - seeds.offset[batch].take(seed_indices)
        yield start, seeds.loss_budget[batch].take(seed_indices), seeds.first_segment[batch].take(seed_indices)


def _iter_dense_candidates(kmers: IntArray, dense_scan: DenseScanTables) -> Iterator[_Candidates]:
    """Score the dense windows at every position. One lookup fetches a 6-mer's loss in all lanes."""
    max_losses = np.tile(
        dense_scan.loss_budget.clip(max=np.iinfo(np.int16).max).astype(np.int16), _CANDIDATES_PER_BATCH
    )
    for begin in range(_PADDING_LENGTH, len(kmers) - MAX_MOTIF_WIDTH, _CANDIDATES_PER_BATCH):
        batch_size = min(_CANDIDATES_PER_BATCH, len(kmers) - MAX_MOTIF_WIDTH - begin)
        window = kmers[begin : begin + batch_size + DENSE_WINDOW_LENGTH].astype(np.intp)
        loss = dense_scan.tables[0].take(window[:batch_size], axis=0).ravel()
        for segment, table in enumerate(dense_scan.tables[1:], 1):
            loss += table.take(window[segment * SEGMENT_LENGTH :][:batch_size], axis=0).ravel()
        passing_indices = np.flatnonzero(loss <= max_losses[: len(loss)])
        position, lane = np.divmod(passing_indices, DENSE_LANE_COUNT)
        yield (
            position + begin - dense_scan.offset[lane],
            dense_scan.loss_budget[lane] - loss[passing_indices],
            dense_scan.first_segment[lane],
        )


def _extend_candidates(candidates: _Candidates, kmers: IntArray, segments: SegmentTables) -> Iterator[IntArray]:
    """Subtract each segment's loss until the budget is negative. Yield the matches as `start << 32 | last segment`."""
    start, loss_budget, segment = candidates
    segment = segment.astype(np.intp)
    while len(start):
        loss_budget = loss_budget - segments.tables.take(
            (segment << 2 * SEGMENT_LENGTH) + kmers.take(start + segments.offset.take(segment))
        )
        passing_indices = np.flatnonzero(loss_budget >= 0)
        is_match = segments.is_last.take(segment.take(passing_indices))
        matched_indices, pending_indices = passing_indices[is_match], passing_indices[~is_match]
        yield (start.take(matched_indices).astype(np.int64) << 32) | segment.take(matched_indices)
        start, loss_budget, segment = (
            start.take(pending_indices),
            loss_budget.take(pending_indices),
            segment.take(pending_indices) + 1,
        )
