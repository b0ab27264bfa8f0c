"""Contrasts between conditions: the effect in each cell type, and the condition × branch interaction."""

from dataclasses import dataclass

import numpy as np

from chromlineage.analyses.levels.changes import Changes, significant
from chromlineage.analyses.levels.fit import Difference, Fit
from chromlineage.core.arrays import IntArray

# How a condition alters the reference's change along a branch; indexed by `BranchInteractions.type_codes`.
INTERACTION_TYPES = ("gain_fails", "loss_fails", "gain_appears", "loss_appears")


@dataclass(frozen=True, eq=False)
class BranchInteractions:
    """The loci with a significant interaction: the condition's parent-to-child change minus the reference's."""

    changes: Changes
    type_codes: IntArray


def compute_condition_contrast(model: Fit, cell_type: str, condition: str, reference: str) -> Difference:
    return model.difference(model.group_of(cell_type, condition), model.group_of(cell_type, reference))


def find_branch_interactions(model: Fit, parent: str, child: str, condition: str, reference: str) -> BranchInteractions:
    """Test the condition × branch interaction, and classify the significant loci into `INTERACTION_TYPES`.

    A change that is significant in only one condition may have just missed the threshold in the other. So the
    interaction itself must be significant, and the tests within each condition only determine its type.
    """
    input_type, locus_count = model.levels.evidence, len(model.levels.loci)
    child_contrast, parent_contrast = (
        compute_condition_contrast(model, name, condition, reference) for name in (child, parent)
    )
    interactions = significant(_subtract_contrasts(child_contrast, parent_contrast, locus_count), input_type)
    reference_sign, condition_sign = (
        _compute_change_signs(
            significant(model.difference(model.group_of(child, name), model.group_of(parent, name)), input_type),
            locus_count,
        )
        for name in (reference, condition)
    )
    reference_sign, condition_sign, is_increase = (
        reference_sign[interactions.rows],
        condition_sign[interactions.rows],
        interactions.is_rise,
    )
    type_masks = [
        (reference_sign > 0) & ~is_increase,
        (reference_sign < 0) & is_increase,
        (condition_sign > 0) & is_increase & (reference_sign == 0),
        (condition_sign < 0) & ~is_increase & (reference_sign == 0),
    ]
    type_codes = np.select(type_masks, range(len(INTERACTION_TYPES)), -1)
    return BranchInteractions(interactions.take(type_codes >= 0), type_codes[type_codes >= 0])


def _compute_change_signs(changes: Changes, locus_count: int) -> IntArray:
    signs = np.zeros(locus_count, np.int8)
    signs[changes.rows] = np.where(changes.is_rise, 1, -1)
    return signs


def _subtract_contrasts(minuend: Difference, subtrahend: Difference, locus_count: int) -> Difference:
    """Return the contrast `minuend - subtrahend`.

    At a locus that one contrast lacks, its effect is 0 and its standard error is that of the other contrast.
    """
    rows = np.union1d(minuend.rows, subtrahend.rows)
    statistics = np.zeros((4, 2, locus_count), np.float32)
    for index, contrast in enumerate((minuend, subtrahend)):
        contrast_degrees = np.zeros_like(contrast.error) if contrast.freedom is None else contrast.freedom
        statistics[:, index, contrast.rows] = (
            contrast.score * contrast.error,
            contrast.log2_fold_change,
            contrast.error,
            contrast_degrees,
        )
    effects, log2_fold_changes, standard_errors, degrees_of_freedom = statistics.take(rows, axis=2)
    combined_error = np.hypot(*np.where(standard_errors > 0, standard_errors, standard_errors[::-1]))
    test_statistic = np.subtract(*effects) / combined_error
    return Difference(
        rows,
        np.subtract(*log2_fold_changes),
        test_statistic,
        combined_error,
        None if minuend.freedom is None else degrees_of_freedom.max(axis=0),
    )
