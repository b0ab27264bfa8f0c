"""Calls and signal with planted regulatory programmes on a lineage.

The defaults follow the ImmGen atlas as George et al. (2021) describe it: a third of the loci are specific to one
cell type, the rest follow about 20 programmes, and calls are noisy within each programme.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from chromlineage.core.arrays import BoolArray, FloatArray, IntArray
from chromlineage.core.grouping import NO_GROUP, UBIQUITOUS, Grouping
from chromlineage.core.lineage import Lineage
from chromlineage.core.loci import Intervals, Loci
from chromlineage.core.matrix import Matrix

LOCUS_SPACING = 4_000
LOCUS_WIDTH = 500
_LOCI_PER_CHUNK = 50_000


@dataclass(frozen=True)
class Atlas:
    """`programmes` and `true_calls` are the ground truth. A cell-type-specific locus has no programme."""

    lineage: Lineage
    calls: Matrix
    signal: Matrix
    true_calls: Matrix
    programmes: Grouping


def simulate_atlas(
    tree: Lineage | int = 78, locus_count: int = 159_000, programme_count: int = 20, seed: int = 0
) -> Atlas:
    """Simulate an atlas on `tree`, or on a random tree with that many nodes. Loci without open calls are dropped."""
    rng = np.random.default_rng(seed)
    lineage = generate_random_lineage(tree, rng) if isinstance(tree, int) else tree
    is_active = generate_random_programmes(lineage, programme_count, rng)
    return simulate_programmes(lineage, is_active, locus_count, 1.2, rng)


def simulate_programmes(
    lineage: Lineage, is_active: BoolArray, locus_count: int, concentration: float, rng: np.random.Generator
) -> Atlas:
    """Assign loci to the programmes of `is_active`, in Dirichlet proportions with `concentration`, and observe them."""
    proportions = np.r_[0.15, 0.51 * rng.dirichlet(np.full(len(is_active) - 1, concentration)), 0.34]
    programme_codes = rng.choice(
        np.r_[np.arange(len(is_active)), NO_GROUP], size=locus_count, p=proportions / proportions.sum()
    )
    names = (UBIQUITOUS, *(f"programme_{number}" for number in range(1, len(is_active))))
    return simulate_observations(
        lineage, is_active, Grouping(generate_spaced_loci(locus_count, 19, rng), names, programme_codes), rng
    )


def generate_random_lineage(node_count: int, rng: np.random.Generator) -> Lineage:
    """Generate a tree by attaching each node to the previous one (probability 0.35) or to a random earlier one."""
    parents = [node - 1 if rng.random() < 0.35 else rng.integers(node) for node in range(1, node_count)]
    return Lineage.from_edges((f"cell{parent:03d}", f"cell{child:03d}") for child, parent in enumerate(parents, 1))


def generate_random_programmes(lineage: Lineage, max_count: int, rng: np.random.Generator) -> BoolArray:
    """Return up to `max_count` dissimilar node masks: first all nodes, then those of one or two random branches."""
    is_descendant = np.zeros((len(lineage), len(lineage)), dtype=bool)
    for node in range(len(lineage)):
        is_descendant[node, lineage.get_subtree(node)] = True

    def draw_branch_mask() -> BoolArray:
        children = np.array(lineage.children[rng.choice(lineage.parents[1:])])
        members: BoolArray = is_descendant[children[rng.random(len(children)) < 0.6]].sum(axis=0) > 0
        if members.any() and rng.random() < 0.4:
            members &= ~is_descendant[rng.choice(np.flatnonzero(members))]
        return members

    programmes = [is_descendant[0]]
    for _ in range(200 * max_count):
        members = draw_branch_mask() | (draw_branch_mask() & (rng.random() < 0.4))
        is_distinct = all((members & other).sum() < 0.7 * (members | other).sum() for other in programmes)
        if is_distinct and members.sum() >= 4 and len(programmes) < max_count:
            programmes.append(members)
    return np.array(programmes)


def generate_spaced_loci(locus_count: int, chromosome_count: int, rng: np.random.Generator) -> Loci:
    chrom, index_in_chromosome = np.divmod(np.arange(locus_count), -(-locus_count // chromosome_count))
    start = (index_in_chromosome + 1) * LOCUS_SPACING + rng.integers(0, 400, locus_count)
    names = tuple(f"chr{number + 1}" for number in range(chrom[-1] + 1))
    ids = "locus_" + pd.Index(np.arange(locus_count) + 1).astype("str")
    return Loci.from_intervals(Intervals(names, chrom.astype(np.int32), start, start + LOCUS_WIDTH), ids)


def simulate_observations(
    lineage: Lineage, is_active: BoolArray, programmes: Grouping, rng: np.random.Generator, open_level: float = 0.3
) -> Atlas:
    """Draw each locus's latent accessibility around its programme's level, then noisy calls and signal from that."""
    levels = np.where(is_active, open_level, -2.2) + rng.normal(0, 0.35, is_active.shape)
    levels[0] += 0.7
    levels += rng.normal(0, 0.25, len(lineage))
    shape = (len(programmes.codes), len(lineage))
    calls, true_calls, signal = np.empty(shape, bool), np.empty(shape, bool), np.empty(shape, np.float32)
    for start in range(0, shape[0], _LOCI_PER_CHUNK):
        rows = slice(start, start + _LOCI_PER_CHUNK)
        latent = _draw_latent_accessibility(lineage, levels, programmes.codes[rows], rng)
        true_calls[rows] = latent > 0
        calls[rows] = latent + 0.45 * rng.standard_normal(latent.shape, dtype=np.float32) > 0
        signal[rows] = np.exp(1.5 + 0.7 * latent + 0.25 * rng.standard_normal(latent.shape, dtype=np.float32)).round(2)
    called_rows = np.flatnonzero(calls.any(axis=1))
    loci = programmes.loci.take(called_rows)
    call_matrix, signal_matrix, true_call_matrix = (
        Matrix(loci, lineage.names, values[called_rows]) for values in (calls, signal, true_calls)
    )
    return Atlas(
        lineage,
        call_matrix,
        signal_matrix,
        true_call_matrix,
        Grouping(loci, programmes.names, programmes.codes[called_rows]),
    )


def _draw_latent_accessibility(
    lineage: Lineage, levels: FloatArray, programme_codes: IntArray, rng: np.random.Generator
) -> FloatArray:
    """Return loci × nodes; positive values are open. Autoregressive drift along the tree correlates related nodes."""
    drift = rng.standard_normal((len(lineage), len(programme_codes)), dtype=np.float32)
    for node in range(1, len(lineage)):
        drift[node] = 0.8 * drift[lineage.parents[node]] + 0.6 * drift[node]
    locus_effects = rng.normal(0, 0.7, (len(programme_codes), 1))
    latent: FloatArray = (levels[programme_codes] + 0.7 * drift.T + locus_effects).astype(np.float32)
    specific_rows = np.flatnonzero(programme_codes == NO_GROUP)
    latent[specific_rows] = 0.6 * drift.T[specific_rows] - 2.8
    latent[specific_rows, rng.integers(len(lineage), size=len(specific_rows))] = 0.9
    return latent
