"""Read counts with replicates, donor effects and varying library sizes around a known signal."""

import numpy as np
import pandas as pd

from chromlineage.core.arrays import FloatArray, IntArray
from chromlineage.core.matrix import Matrix
from chromlineage.io.writing.writers import Content

_DONORS = ("donor1", "donor2")
_READS_PER_UNIT = 8  # so that an open locus has some tens of reads
_DEPTH_LOG_SD, _DONOR_LOG_SD = 0.4, 0.2  # standard deviations of natural logs


def draw_counts(means: FloatArray, rng: np.random.Generator, biological_cv: float = 0.15) -> IntArray:
    """Draw negative binomial counts. `biological_cv` is the coefficient of variation between replicates."""
    return rng.poisson(means * rng.gamma(biological_cv**-2, biological_cv**2, means.shape))


def generate_count_files(wild_type: Matrix, knockout: Matrix, rng: np.random.Generator) -> dict[str, Content]:
    """Return counts with one library per donor and cell type, a wild-type sample sheet, and one of both conditions."""
    loci = wild_type.loci
    donor_effects = {donor: rng.lognormal(0, _DONOR_LOG_SD, len(loci)) for donor in _DONORS}
    columns, rows = {}, []
    for condition, signal in (("wild_type", wild_type), ("knockout", knockout)):
        for cell_type, values in zip(signal.cell_types, signal.values.T, strict=True):
            for donor, effect in donor_effects.items():
                name = f"{cell_type}_{condition}_{donor}"
                columns[name] = draw_counts(_READS_PER_UNIT * rng.lognormal(0, _DEPTH_LOG_SD) * effect * values, rng)
                rows.append((name, cell_type, donor, condition))
    sample_sheet = pd.DataFrame(rows, columns=["sample", "cell_type", "batch", "condition"])
    return {
        "counts.tsv": loci.to_frame().assign(**columns),
        "count_samples.tsv": sample_sheet[sample_sheet["condition"] == "wild_type"].drop(columns="condition"),
        "condition_samples.tsv": sample_sheet,
    }
