"""Build the lookup tables of a seed-and-extend motif scan.

A pattern is a motif on one strand. A loss is a score's deficit from the best possible score, and a match is a sequence
whose loss is within the pattern's loss budget. The seeds of a pattern are the 10-mers that can occur in the most
selective window of a match. The other positions are split into segments of 6, each with a table of every 6-mer's loss.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from chromlineage.analyses.motif_scan.scores import (
    compute_log_odds,
    compute_loss_budget,
    compute_losses,
    get_background_probabilities,
)
from chromlineage.core.arrays import BoolArray, IntArray
from chromlineage.core.motifs import Motif

SEED_LENGTH = 10
SEGMENT_LENGTH = 6
# If a larger fraction of all 10-mers are seeds, a dense scan of every position is faster than extending the seeds.
_MAX_SEED_FRACTION = 0.04
DENSE_WINDOW_LENGTH = 4 * SEGMENT_LENGTH
DENSE_LANE_COUNT = 8
# The code of the reverse complement of each 5-mer, which is half a seed.
_HALF_SEED_REVERSE_COMPLEMENTS = (
    np.arange(4 ** (SEED_LENGTH // 2), dtype=np.int32)[::-1].reshape([4] * (SEED_LENGTH // 2)).T.ravel()
)


@dataclass(frozen=True)
class SegmentTables:
    """A pattern's segments are consecutive, the most selective first. `offset` is relative to the pattern's start."""

    tables: IntArray
    offset: IntArray
    is_last: BoolArray
    motif: IntArray
    width: IntArray


@dataclass(frozen=True)
class SeedRanges:
    """Per seed: the 10-mer codes in [`kmer_start`, `kmer_end`), which lie `offset` bases into a pattern.

    `loss_budget` is the loss that remains for the pattern's segments, which begin at `first_segment`.
    """

    kmer_start: IntArray
    kmer_end: IntArray
    offset: IntArray
    loss_budget: IntArray
    first_segment: IntArray


@dataclass(frozen=True)
class DenseScanTables:
    """Patterns with too many seeds, to be scored at every position in parallel, one per lane.

    `tables` is segments × 6-mers × lanes, for a window that starts `offset` bases into each pattern. `loss_budget` is
    each pattern's whole budget, and `first_segment` is as in `SeedRanges`.
    """

    tables: IntArray
    offset: IntArray
    loss_budget: IntArray
    first_segment: IntArray


@dataclass(frozen=True)
class MotifScanPlan:
    motif_count: int
    segments: SegmentTables
    seeds: SeedRanges
    dense_scans: list[DenseScanTables]


@dataclass(frozen=True)
class _StrandPattern:
    """`seed_kmers` are the seeds of the window [`start`, `end`), or None if that window is scanned densely."""

    motif: int
    loss: IntArray
    loss_budget: int
    start: int
    end: int
    seed_kmers: IntArray | None = None
    seed_losses: IntArray | int = 0

    def to_reverse_complement(self) -> _StrandPattern:
        kmers = (
            None if self.seed_kmers is None else _compute_reverse_complements(self.seed_kmers, self.end - self.start)
        )
        start, end = len(self.loss) - self.end, len(self.loss) - self.start
        return replace(self, loss=self.loss[::-1, ::-1], start=start, end=end, seed_kmers=kmers)


def plan_scan(motifs: Sequence[Motif], p: float, background_gc: float) -> MotifScanPlan:
    base_probabilities = get_background_probabilities(background_gc)
    patterns = []
    for motif_index, motif in enumerate(motifs):
        loss = compute_losses(compute_log_odds(motif, base_probabilities))
        forward = _build_forward_pattern(motif_index, loss, compute_loss_budget(loss, base_probabilities, p))
        patterns += [forward] if np.array_equal(loss, loss[::-1, ::-1]) else [forward, forward.to_reverse_complement()]
    segments = _build_segment_tables(patterns)
    first_segments = np.r_[0, np.flatnonzero(segments.is_last)[:-1] + 1].tolist()
    seeded_patterns = [pair for pair in zip(patterns, first_segments, strict=True) if pair[0].seed_kmers is not None]
    dense_patterns = [pair for pair in zip(patterns, first_segments, strict=True) if pair[0].seed_kmers is None]
    dense_scans = [
        _build_dense_scan_tables(dense_patterns[start : start + DENSE_LANE_COUNT])
        for start in range(0, len(dense_patterns), DENSE_LANE_COUNT)
    ]
    return MotifScanPlan(len(motifs), segments, _build_seed_ranges(seeded_patterns), dense_scans)


def _build_forward_pattern(motif_index: int, loss: IntArray, loss_budget: int) -> _StrandPattern:
    start, end = _find_selective_window(loss, loss_budget, SEED_LENGTH)
    seed_kmers, seed_losses = _find_kmers_within_budget(loss[start:end], loss_budget)
    if len(seed_kmers) > _MAX_SEED_FRACTION * 4 ** (end - start):
        return _StrandPattern(
            motif_index, loss, loss_budget, *_find_selective_window(loss, loss_budget, DENSE_WINDOW_LENGTH)
        )
    return _StrandPattern(motif_index, loss, loss_budget, start, end, seed_kmers, seed_losses)


def _find_selective_window(loss: IntArray, loss_budget: int, max_length: int) -> tuple[int, int]:
    if len(loss) <= max_length:
        return 0, len(loss)
    start = int(np.convolve(np.minimum(loss, loss_budget + 1).sum(axis=1), np.ones(max_length), "valid").argmax())
    return start, start + max_length


def _build_segment_tables(patterns: list[_StrandPattern]) -> SegmentTables:
    """Split the positions outside each pattern's window into segments. Without any, add an empty terminal segment."""
    segment_losses, segment_metadata = [], []
    for pattern in patterns:
        spans = [(max(end - SEGMENT_LENGTH, 0), end) for end in range(pattern.start, 0, -SEGMENT_LENGTH)]
        spans += [(start, start + SEGMENT_LENGTH) for start in range(pattern.end, len(pattern.loss), SEGMENT_LENGTH)]
        spans = sorted(spans, key=lambda span: -int(pattern.loss[slice(*span)].sum())) or [(0, 0)]
        segment_losses += [pattern.loss[start:end] for start, end in spans]
        segment_metadata += [(span[0], span is spans[-1], pattern.motif, len(pattern.loss)) for span in spans]
    return SegmentTables(_build_loss_tables(segment_losses), *map(np.array, zip(*segment_metadata, strict=True)))


def _build_seed_ranges(seeded_patterns: list[tuple[_StrandPattern, int]]) -> SeedRanges:
    """Convert seeds to ranges of codes: the seed of a short pattern is a prefix, which covers a range of 10-mers."""
    empty = np.empty(0, dtype=np.int32)
    kmer_arrays = [pattern.seed_kmers for pattern, _ in seeded_patterns if pattern.seed_kmers is not None]
    seed_metadata = [
        (2 * (SEED_LENGTH - pattern.end + pattern.start), pattern.start, first_segment)
        for pattern, first_segment in seeded_patterns
    ]
    padding_bits, offset, first_segment = np.repeat(
        np.array(seed_metadata, np.int32).reshape(-1, 3).T, list(map(len, kmer_arrays)), axis=1
    )
    kmers = np.concatenate([empty, *kmer_arrays])
    loss_budget = np.concatenate(
        [empty, *(pattern.loss_budget - pattern.seed_losses for pattern, _ in seeded_patterns)]
    )
    return SeedRanges(kmers << padding_bits, (kmers + 1) << padding_bits, offset, loss_budget, first_segment)


def _build_dense_scan_tables(dense_patterns: list[tuple[_StrandPattern, int]]) -> DenseScanTables:
    """Pack patterns into lanes. Unused lanes get a negative loss budget, so they never match."""
    tables = np.zeros((DENSE_WINDOW_LENGTH // SEGMENT_LENGTH, 4**SEGMENT_LENGTH, DENSE_LANE_COUNT), dtype=np.int16)
    lane_metadata = np.full((3, DENSE_LANE_COUNT), -1, dtype=np.int32)
    for lane, (pattern, first_segment) in enumerate(dense_patterns):
        window = pattern.loss[pattern.start : pattern.end]
        tables[:, :, lane] = _build_loss_tables(
            [window[start : start + SEGMENT_LENGTH] for start in range(0, DENSE_WINDOW_LENGTH, SEGMENT_LENGTH)]
        )
        lane_metadata[:, lane] = pattern.start, pattern.loss_budget, first_segment
    return DenseScanTables(tables, *lane_metadata)


def _build_loss_tables(segment_losses: list[IntArray]) -> IntArray:
    """Return segments × 6-mers: the loss of each 6-mer. Positions past a segment's end have zero loss."""
    padded = np.zeros((len(segment_losses), SEGMENT_LENGTH, 4), dtype=np.int16)
    for row, loss in zip(padded, segment_losses, strict=True):
        row[: len(loss)] = loss
    return _compute_kmer_losses(padded)


def _compute_kmer_losses(loss: IntArray) -> IntArray:
    """From `loss` of shape (n, k, 4), return the loss of every k-mer, shape (n, 4^k), indexed by its base-4 code."""
    total = np.zeros((len(loss), 1), dtype=loss.dtype)
    for position in reversed(range(loss.shape[1])):
        total = (loss[:, position, :, None] + total[:, None]).reshape(len(loss), -1)
    return total


def _find_kmers_within_budget(loss: IntArray, loss_budget: int) -> tuple[IntArray, IntArray]:
    """Return the codes of the k-mers whose loss is at most `loss_budget`, and their losses."""
    prefix_losses, suffix_losses = (
        _compute_kmer_losses(loss[None, : len(loss) // 2])[0],
        _compute_kmer_losses(loss[None, len(loss) // 2 :])[0],
    )
    prefixes, suffixes = (prefix_losses <= loss_budget).nonzero()[0], (suffix_losses <= loss_budget).nonzero()[0]
    total = (prefix_losses[prefixes, None] + suffix_losses[suffixes]).ravel()
    passing_indices = (total <= loss_budget).nonzero()[0]
    prefix_indices, suffix_indices = np.divmod(passing_indices, len(suffixes))
    return (
        (prefixes[prefix_indices] * len(suffix_losses) + suffixes[suffix_indices]).astype(np.int32),
        total[passing_indices],
    )


def _compute_reverse_complements(kmers: IntArray, k: int) -> IntArray:
    prefixes, suffixes = np.divmod(kmers, len(_HALF_SEED_REVERSE_COMPLEMENTS))
    return (
        _HALF_SEED_REVERSE_COMPLEMENTS[suffixes] * len(_HALF_SEED_REVERSE_COMPLEMENTS)
        + _HALF_SEED_REVERSE_COMPLEMENTS[prefixes]
    ) >> 2 * (SEED_LENGTH - k)
