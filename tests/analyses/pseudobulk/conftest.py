import numpy as np
import pandas as pd
import pytest
from scipy import sparse


@pytest.fixture
def cells():
    """120 cells of three types from two donors, at 40 peaks."""
    rng = np.random.default_rng(0)
    barcodes = ["".join(rng.choice(list("ACGT"), 16)) + "-1" for _ in range(120)]
    labels = {"type": rng.choice(["B", "CD4+ T", "10"], 120), "donor": rng.choice(["d1", "d2"], 120)}
    obs = pd.DataFrame(labels, pd.Index(barcodes, dtype=object), dtype=object)
    peaks = pd.Index([f"chr{1 + n % 2}:{1000 * n + 100}-{1000 * n + 600}" for n in range(40)], dtype=object)
    return pytest.importorskip("anndata").AnnData(
        sparse.csr_matrix(rng.poisson(0.4, (120, 40)).astype(np.float32)), obs, pd.DataFrame(index=peaks)
    )
