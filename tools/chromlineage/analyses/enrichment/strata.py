"""Stratification of loci by GC content and width."""

import numpy as np

from chromlineage.core.arrays import FloatArray, IntArray

_GC_BIN_WIDTH = 0.01
_LOG_WIDTH_BIN_WIDTH = 0.04  # on the natural log of the width, so each bin is 4% wider
_BIN_SCALE_FACTORS = (1, 1.5, 2, 3, 4, 6)
_MIN_MEAN_STRATUM_SIZE = 8
_GC_BIN_COUNT = 128  # enough for every percentage and for `UNKNOWN_GC`
_EPSILON = 1e-6  # keeps a GC content on a bin's lower edge in that bin
UNKNOWN_GC = 1.2  # an impossible GC content, so that loci without sequence get a bin of their own


def assign_strata(gc: FloatArray, width: IntArray) -> IntArray:
    """Return each locus's stratum code. With few loci the bins widen, since a singleton stratum is uninformative."""
    for scale_factor in _BIN_SCALE_FACTORS:
        gc_bin = np.floor(gc / (_GC_BIN_WIDTH * scale_factor) + _EPSILON).astype(np.int64)
        width_bin = np.floor(np.log(width) / (_LOG_WIDTH_BIN_WIDTH * scale_factor)).astype(np.int64)
        is_occupied = np.bincount(keys := width_bin * _GC_BIN_COUNT + gc_bin) > 0
        if is_occupied.sum() * _MIN_MEAN_STRATUM_SIZE <= len(gc):
            break
    return (np.cumsum(is_occupied) - 1)[keys]
