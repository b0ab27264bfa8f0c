"""An enrichment test of weighted loci that treats genomic blocks, not single loci, as the independent units."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import betainc

from chromlineage.analyses.enrichment.group_matrix import LocusSets, build_membership_matrix, encode_one_hot
from chromlineage.analyses.enrichment.strata import assign_strata
from chromlineage.core.arrays import Array, FloatArray, IntArray
from chromlineage.core.loci import Intervals


@dataclass(frozen=True)
class BlockNullModel:
    """The null model: a bound locus is in a group as often as any locus of its width, with dependence within blocks.

    The arrays over loci are in genome order.
    """

    genome_order: IntArray
    group_membership: Any  # sparse, loci × groups
    block_codes: IntArray
    stratum_codes: IntArray
    group_probabilities: FloatArray  # strata × groups: the fraction of the stratum's loci that are in the group

    @classmethod
    def from_loci(cls, loci: Intervals, locus_sets: LocusSets) -> Self:
        """Split n loci into blocks of √n, so that both the block length and the block count grow with n."""
        order = loci.get_genome_order()
        group_membership = build_membership_matrix(locus_sets.values(), len(loci)).T.tocsr()[order]
        stratum_codes = assign_strata(np.zeros(len(loci)), (loci.end - loci.start)[order])
        stratum_sizes = np.bincount(stratum_codes)
        group_probabilities = (
            encode_one_hot(stratum_codes, len(stratum_sizes)).T @ group_membership
        ).toarray() / stratum_sizes[:, None]
        return cls(
            order, group_membership, np.arange(len(loci)) // math.isqrt(len(loci)), stratum_codes, group_probabilities
        )

    def test_enrichment(self, weights: Array) -> tuple[FloatArray, FloatArray, FloatArray]:
        """Return each group's observed and expected sum of the per-locus `weights`, and the upper-tail p-value.

        The sum is overdispersed by large weights, and by neighbouring loci that are bound together and in one group.
        The design effect is the block bootstrap variance over the variance of independent units of weight. The
        binomial test uses the effective counts: the sums divided by the design effect.
        """
        bound_rows = np.flatnonzero(weights[self.genome_order])
        bound_weights, group_membership = (
            weights[self.genome_order[bound_rows]].astype(np.float64),
            self.group_membership[bound_rows],
        )
        stratum_membership = encode_one_hot(self.stratum_codes[bound_rows], len(self.group_probabilities))
        block_weights = encode_one_hot(self.block_codes[bound_rows], self.block_codes[-1] + 1).T * bound_weights

        def sum_squared_residuals(factors: FloatArray) -> FloatArray:
            """Return, per group, the sum over bound loci of factor × (membership − probability)²."""
            stratum_factors = stratum_membership.T * factors
            member_sums, stratum_sums = (
                (stratum_factors @ group_membership).toarray(),
                stratum_factors.sum(axis=1)[:, None],
            )
            return (
                member_sums * (1 - self.group_probabilities) ** 2
                + (stratum_sums - member_sums) * self.group_probabilities**2
            ).sum(axis=0)

        block_observed, block_expected = (
            (block_weights @ group_membership).toarray(),
            block_weights @ stratum_membership @ self.group_probabilities,
        )
        observed, expected = block_observed.sum(axis=0), block_expected.sum(axis=0)
        # Block residuals may cancel at random, so the variance of independent loci is the lower bound.
        variance = np.maximum(
            ((block_observed - block_expected) ** 2).sum(axis=0), sum_squared_residuals(bound_weights**2)
        )
        unit_variance = sum_squared_residuals(bound_weights)

        p = np.ones(len(observed))
        is_tested = (observed > 0) & (unit_variance > 0)
        design_effect = variance[is_tested] / unit_variance[is_tested]
        effective_successes, effective_failures = (
            observed[is_tested] / design_effect,
            (bound_weights.sum() - observed[is_tested]) / design_effect,
        )
        p[is_tested] = betainc(
            effective_successes, effective_failures + 1, np.minimum(expected[is_tested] / bound_weights.sum(), 1)
        )
        return observed, expected, p
