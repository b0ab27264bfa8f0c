"""Goodness of fit of the lineage: a permutation test of the tree, and detection of misplaced cell types."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chromlineage.analyses.branches.tree_length import TreeSplits, compute_swap_reductions, compute_tree_length
from chromlineage.core.arrays import FloatArray, IntArray
from chromlineage.core.reduced_tree import ReducedTree
from chromlineage.core.threads import parallel_map
from chromlineage.stats.similarity import compute_cell_type_distances

# Reductions in tree length above which a sample is flagged. A swap's reduction is shared by two samples that
# corroborate each other, so a single move needs more per sample.
_MIN_SWAP_REDUCTION = 1.0
_MIN_MOVE_REDUCTION = 0.7
_MAX_CORRECTIONS = 16
_TIE_TOLERANCE = 1e-9


@dataclass(frozen=True, eq=False)
class TreePermutationTest:
    """The length of the input tree, and its null distribution from permuting the samples over the sampled nodes."""

    length: float
    permuted_lengths: FloatArray

    @property
    def p_value(self) -> float:
        return (1 + int((self.permuted_lengths <= self.length + _TIE_TOLERANCE).sum())) / (
            1 + len(self.permuted_lengths)
        )

    @property
    def is_poor_fit(self) -> bool:
        """Whether over 5% of the permuted trees are shorter. Ties, as on a star, give a large p-value but not this."""
        return bool((self.permuted_lengths < self.length - _TIE_TOLERANCE).mean() > 0.05)

    @property
    def z_score(self) -> float:
        """The number of standard deviations by which the input tree is shorter than the mean permuted tree."""
        standard_deviation = float(self.permuted_lengths.std())
        return (
            float(self.permuted_lengths.mean() - self.length) / standard_deviation
            if standard_deviation > _TIE_TOLERANCE
            else 0.0
        )


@dataclass(frozen=True)
class CellTypePlacement:
    """The fit of one cell type at its node.

    `misfit` is the reduction in tree length from the best swap or move, divided by the threshold for flagging.
    """

    misfit: float
    best_node: str | None = None
    swapped_with: str | None = None

    @property
    def is_misplaced(self) -> bool:
        return self.misfit > 1


def compute_sample_distances(reduced_tree: ReducedTree, overlap_counts: FloatArray, locus_count: int) -> FloatArray:
    """Return the distances between the samples in the tree. Samples outside the tree do not affect them."""
    columns = reduced_tree.columns[reduced_tree.sampled_nodes]
    return compute_cell_type_distances(_extract_submatrix(overlap_counts, columns), locus_count)


def run_permutation_test(
    reduced_tree: ReducedTree, distance_matrix: FloatArray, permutation_count: int, rng: np.random.Generator
) -> TreePermutationTest:
    pair_weights = TreeSplits.from_reduced_tree(reduced_tree).compute_pair_weights()
    orders = [rng.permutation(len(distance_matrix)) for _ in range(permutation_count)]
    permuted_lengths = parallel_map(
        lambda order: compute_tree_length(pair_weights, _extract_submatrix(distance_matrix, order)), orders
    )
    return TreePermutationTest(compute_tree_length(pair_weights, distance_matrix), np.round(permuted_lengths, 12))


def evaluate_placements(reduced_tree: ReducedTree, distance_matrix: FloatArray) -> dict[str, CellTypePlacement]:
    """Return each cell type's placement: greedily correct swaps, then remove misplaced cell types, worst first.

    Each correction precedes the next evaluation, so the neighbours of a mislabelled sample are not flagged with it.
    """
    names = [reduced_tree.names[node] for node in reduced_tree.sampled_nodes]
    if len(names) < 4:  # three samples fit every tree equally well
        return dict.fromkeys(names, CellTypePlacement(0.0))
    sample_order, swap_misfits = _correct_swaps(
        TreeSplits.from_reduced_tree(reduced_tree).compute_pair_weights(), distance_matrix
    )
    moves = _find_misplaced_samples(reduced_tree, _extract_submatrix(distance_matrix, sample_order))
    placements = {}
    for position, sample in enumerate(sample_order):
        move, swap_misfit = moves[names[position]], float(swap_misfits[sample])
        if move.is_misplaced:
            placements[names[sample]] = move
        elif position != sample:
            partner = names[position] if sample_order[sample] == position else None
            placements[names[sample]] = CellTypePlacement(swap_misfit, names[position], partner)
        else:
            placements[names[sample]] = CellTypePlacement(max(move.misfit, min(swap_misfit, 1.0)))
    return placements


def find_best_attachment_nodes(
    reduced_tree: ReducedTree, overlap_counts: FloatArray, locus_count: int, off_tree_columns: Sequence[int]
) -> list[str]:
    """Return the best-fitting node for each of `off_tree_columns`, the cell types that are not in the tree."""
    if not off_tree_columns:
        return []
    columns = reduced_tree.columns[reduced_tree.sampled_nodes]
    splits, distance_matrix = (
        TreeSplits.from_reduced_tree(reduced_tree),
        compute_cell_type_distances(overlap_counts, locus_count),
    )
    costs = splits.compute_insertion_costs(
        _extract_submatrix(distance_matrix, columns), distance_matrix[columns].take(off_tree_columns, axis=1)
    )
    return [reduced_tree.names[node] for node in splits.endpoints[costs.argmin(axis=0), 0]]


def _correct_swaps(pair_weights: FloatArray, distance_matrix: FloatArray) -> tuple[IntArray, FloatArray]:
    """Return the index of the sample that belongs at each position, and the misfit of each sample's best swap."""
    sample_order, corrected_misfits = np.arange(len(distance_matrix)), np.zeros(len(distance_matrix))
    for correction_count in range(_MAX_CORRECTIONS + 1):
        misfits = (
            compute_swap_reductions(pair_weights, _extract_submatrix(distance_matrix, sample_order))
            / _MIN_SWAP_REDUCTION
        )
        pair = np.array(np.unravel_index(misfits.argmax(), misfits.shape))
        if misfits.max() <= 1 or correction_count == _MAX_CORRECTIONS:
            break
        corrected_misfits[sample_order[pair]] = np.maximum(corrected_misfits[sample_order[pair]], misfits.max())
        sample_order[pair] = sample_order[pair[::-1]]
    return sample_order, np.where(
        corrected_misfits > 0, corrected_misfits, misfits.max(axis=1)[np.argsort(sample_order)]
    )


def _find_misplaced_samples(reduced_tree: ReducedTree, distance_matrix: FloatArray) -> dict[str, CellTypePlacement]:
    names = [reduced_tree.names[node] for node in reduced_tree.sampled_nodes]
    index_by_name = {name: index for index, name in enumerate(names)}
    removed: dict[str, CellTypePlacement] = {}
    while True:
        pruned_tree = ReducedTree.from_lineage(reduced_tree.lineage, [name for name in names if name not in removed])
        moves = _score_best_moves(
            pruned_tree,
            _extract_submatrix(
                distance_matrix,
                np.array([index_by_name[pruned_tree.names[node]] for node in pruned_tree.sampled_nodes]),
            ),
        )
        worst_name = max(moves, key=lambda name: moves[name].misfit)
        if not moves[worst_name].is_misplaced or len(removed) == _MAX_CORRECTIONS or len(moves) == 3:
            return moves | removed
        removed[worst_name] = moves[worst_name]


def _score_best_moves(reduced_tree: ReducedTree, distance_matrix: FloatArray) -> dict[str, CellTypePlacement]:
    """Score each sample by the cost of the best edge at its attachment node minus that of the best edge overall."""
    splits = TreeSplits.from_reduced_tree(reduced_tree)
    costs = splits.compute_move_costs(distance_matrix)
    attachment_nodes = np.where(
        reduced_tree.degrees[reduced_tree.sampled_nodes] > 1,
        reduced_tree.sampled_nodes,
        reduced_tree.parents[reduced_tree.sampled_nodes],
    )
    attachment_nodes[attachment_nodes < 0] = 1
    is_incident = (splits.endpoints[:, :, None] == attachment_nodes).any(axis=1)
    misfits = (np.where(is_incident, costs, np.inf).min(axis=0) - costs.min(axis=0)) / _MIN_MOVE_REDUCTION
    best_nodes = splits.endpoints[costs.argmin(axis=0), 0]
    return {
        reduced_tree.names[node]: CellTypePlacement(
            float(misfit), reduced_tree.names[best_node] if misfit > 1 else None
        )
        for node, misfit, best_node in zip(reduced_tree.sampled_nodes, misfits, best_nodes, strict=True)
    }


def _extract_submatrix(matrix: FloatArray, indices: IntArray) -> FloatArray:
    return matrix.take(indices, axis=0).take(indices, axis=1)
