"""Multiple testing correction. scipy.stats is slow to import, so it is imported lazily."""

import numpy as np

from chromlineage.core.arrays import FloatArray

# The conventional significance level. Every test in the package uses it, for q-values and for single p-values.
DEFAULT_FDR = 0.05


def adjust_benjamini_hochberg(p: FloatArray) -> FloatArray:
    """Return the Benjamini-Hochberg q-value of each p-value, in the shape of `p`. NaN is not a test, and stays NaN."""
    from scipy.stats import false_discovery_control

    p = np.asarray(p, dtype=np.float64)
    is_tested = ~np.isnan(p)
    q = np.full(p.shape, np.nan)
    q[is_tested] = false_discovery_control(p[is_tested].clip(0, 1))  # a sum of probabilities may round to above 1
    return q
