"""Small studies with planted differential accessibility."""

import numpy as np
import pandas as pd

import chromlineage
from chromlineage import Lineage
from chromlineage.simulation.counts import draw_counts
from support import make_loci

LOCUS_COUNT, CHANGED_COUNT = 6000, 300
GAINED_ROWS, LOST_ROWS = set(range(CHANGED_COUNT)), set(range(CHANGED_COUNT, 2 * CHANGED_COUNT))


def simulate_parent_child_means(rng, fold_change=4, median_reads=40):
    """Return the mean counts of a parent, and of a child that gains `GAINED_ROWS` and loses `LOST_ROWS`."""
    parent = median_reads * rng.lognormal(0, 0.8, LOCUS_COUNT)
    return parent, parent * np.repeat(
        [fold_change, 1 / fold_change, 1], [CHANGED_COUNT, CHANGED_COUNT, LOCUS_COUNT - 2 * CHANGED_COUNT]
    )


def make_locus_table(**columns):
    return make_loci(len(next(iter(columns.values())))).to_frame().assign(**columns)


def simulate_replicate_counts(rng, replicate_count=3, **means):
    """Return a count table whose library sizes vary up to threefold."""
    return make_locus_table(
        **{
            f"{cell_type}_rep{number}": draw_counts(locus_means * rng.uniform(0.5, 1.5), rng)
            for cell_type, locus_means in means.items()
            for number in range(replicate_count)
        }
    )


def make_top_peaks(scores, peak_count):
    """Return a peak table of the `peak_count` loci with the highest `scores`."""
    rows = np.sort(np.argsort(-scores)[:peak_count])
    return make_loci(len(scores)).to_frame().drop(columns="id").assign(score=scores).iloc[rows]


def compute_branch_changes(edges, *samples, **inputs):
    normalized = chromlineage.levels(*samples, **inputs)
    return chromlineage.branches(normalized.calls, Lineage.from_edges(edges), normalized.levels, permutations=0).changes


def get_group_rows(changes, group):
    return set(changes.loc[changes["group"] == group, "start"] // 1000)


def compute_recall_and_fdr(changes, child="b"):
    """Return the recall of the planted changes, and the false discovery proportion of the reported changes."""
    true_positive_count = len(get_group_rows(changes, f"gained:{child}") & GAINED_ROWS) + len(
        get_group_rows(changes, f"lost:{child}") & LOST_ROWS
    )
    return true_positive_count / (2 * CHANGED_COUNT), 1 - true_positive_count / max(
        (changes["child"] == child).sum(), 1
    )


def parse_sample_sheet(text):
    return pd.DataFrame([line.split() for line in text.split(";")[1:]], columns=text.split(";")[0].split())
