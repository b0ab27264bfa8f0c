"""Sparse membership matrices of groups of loci, which may overlap, and helpers for the tables of tests."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from chromlineage.analyses.summarize.group_names import binarize_open_fractions
from chromlineage.core.arrays import Array, BoolArray, FloatArray, IntArray

LocusSets = Mapping[str, IntArray]


def build_membership_matrix(sets: Iterable[IntArray], item_count: int) -> Any:
    """Return a CSR array of sets × items, with 1 for a member."""
    member_arrays = list(sets)
    indptr = np.cumsum([0, *map(len, member_arrays)], dtype=np.int32)
    indices = np.concatenate([np.empty(0, dtype=np.int32), *member_arrays], dtype=np.int32)
    return csr_array((np.ones(len(indices), dtype=np.int32), indices, indptr), shape=(len(member_arrays), item_count))


def find_open_cell_types(calls: BoolArray, locus_sets: LocusSets) -> BoolArray:
    """Return a mask of groups × cell types: true where the group's open fraction is at least half of its maximum."""
    open_counts = np.array([calls[rows].sum(axis=0) for rows in locus_sets.values()]).reshape(
        len(locus_sets), calls.shape[1]
    )
    return binarize_open_fractions(open_counts)


def encode_one_hot(codes: IntArray, class_count: int) -> Any:
    """Return a CSR array of items × classes. An item with a negative code is in no class."""
    has_class = codes >= 0
    indptr = np.r_[0, np.cumsum(has_class)].astype(np.int32)
    csr_components = np.ones(indptr[-1], dtype=np.int32), codes[has_class].astype(np.int32), indptr
    return csr_array(csr_components, shape=(len(codes), class_count))


def compute_ratio(numerator: Array, denominator: Array | int) -> FloatArray:
    """Divide elementwise without a warning for a zero `denominator`; 0 / 0 is NaN."""
    with np.errstate(invalid="ignore", divide="ignore"):
        quotient: FloatArray = np.true_divide(numerator, denominator)
    return quotient


def round_statistic(values: Array) -> FloatArray:
    """Round a descriptive column to 6 decimals, as float32. p- and q-values keep their full precision instead."""
    return np.round(values, 6).astype(np.float32)


def decode_labels(names: Iterable[str], codes: IntArray) -> pd.Index[str]:
    return pd.Index(list(names), dtype="str").take(codes)


def order_by_p_value(p: FloatArray, excess: Array) -> tuple[IntArray, IntArray]:
    """Return the (row, column) indices that sort each row by `p`. The larger `excess` breaks ties, as on underflow."""
    columns = np.lexsort((-excess, p), axis=1)
    return np.repeat(np.arange(len(p)), p.shape[1]), columns.ravel()
