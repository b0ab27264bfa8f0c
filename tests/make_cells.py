"""Simulate the single cells of test-data/ from its signal."""

from functools import partial

import numpy as np
import pandas as pd

from chromlineage.simulation.tracks import render_headerless_table

CELLS_PER_TYPE, READS_PER_CELL = 20, 600
FRAGMENT_CELL_TYPES = ("B", "Ery")


def generate_single_cell_files(loci, signal, rng):
    from anndata import AnnData  # absent on Python 3.15

    cell_types = np.repeat(signal.cell_types, CELLS_PER_TYPE)
    weights = signal.values.T.astype(float).repeat(CELLS_PER_TYPE, axis=0)
    counts = rng.poisson(READS_PER_CELL * weights / weights.sum(axis=1, keepdims=True)).astype(np.int16)
    barcodes = np.array(["".join(rng.choice(list("ACGT"), 16)) + "-1" for _ in cell_types], dtype=object)
    obs = pd.DataFrame({"cell_type": pd.Categorical(cell_types)}, barcodes)
    fragment_cells = np.flatnonzero(np.isin(cell_types, FRAGMENT_CELL_TYPES))
    locus, cell = np.nonzero(counts[fragment_cells].T[:200])
    fragments = loci.take(locus).to_frame().assign(id=barcodes[fragment_cells][cell], reads=1)
    return {
        "cells.h5ad": partial(
            AnnData(counts, obs, pd.DataFrame(index=loci.format_regions())).write_h5ad, compression="gzip"
        ),
        "barcodes.tsv": obs.iloc[fragment_cells].reset_index(names="barcode"),
        "fragments.tsv": render_headerless_table(
            fragments.assign(start=fragments["start"] + 200, end=fragments["end"] - 150)
        ),
    }
