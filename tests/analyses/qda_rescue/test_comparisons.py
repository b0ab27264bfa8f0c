"""The groups of rescued loci, and the comparison of index sets with k-means."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import chromlineage as cl
from support import TEST_DATA


@pytest.fixture(scope="module")
def inputs():
    calls = cl.read_calls(TEST_DATA / "calls.tsv")
    return calls, cl.read_signal(TEST_DATA / "signal.tsv"), cl.snapshot_index(calls).groups


def test_rescued_loci_match_reassigned_loci_and_changed_calls(inputs):
    result = cl.qda_rescue(*inputs)
    table, rows = result.groups.to_frame().astype({"group": str, "original_group": str}), result.rescued_loci.rows
    enlarged_sets = result.sets.query("moved_in > 0 and group != '.'")
    assert len(enlarged_sets) == sum(name.endswith(":added") for name in rows) > 3
    for name, label in enlarged_sets[["group", "label"]].to_numpy():
        is_member, was_member = table["group"] == name, table["original_group"] == name
        assert rows[f"{label}:added"].tolist() == table.index[is_member & ~was_member].tolist()
        assert rows[f"{label}:original"].tolist() == table.index[is_member & was_member].tolist()
    for name, gained, lost in result.cell_types[["cell_type", "gained", "lost"]].to_numpy():
        assert (len(rows.get(f"opened:{name}", ())), len(rows.get(f"closed:{name}", ()))) == (gained, lost)
    assert "rescued_loci.tsv" not in cl.qda_rescue(*inputs, rounds=0).files()


def test_report_interleaves_added_and_original_loci(inputs):
    calls, signal, _ = inputs
    figures = cl.report([cl.qda_rescue(*inputs)], calls, signal=signal).figures
    rows = figures["rescued_loci_tracks"].grids[0].rows
    assert [row.replace("added", "original") for row in rows[::2]] == list(rows[1::2])
    assert "kmeans_tracks" in figures


def test_kmeans_recovers_simulated_programmes_in_any_locus_order(inputs):
    calls, signal, sets = inputs
    result, true_codes = cl.qda_rescue(*inputs, kmeans=8), cl.read_groups(TEST_DATA / "groups.tsv", calls.loci).codes
    codes = result.kmeans_groups.codes
    assert adjusted_rand_score(true_codes[true_codes >= 0], codes[true_codes >= 0]) > 0.7
    order = np.random.default_rng(0).permutation(len(codes))
    assert (cl.qda_rescue(calls.take(order), signal, sets, kmeans=8).kmeans_groups.codes == codes[order]).all()

    contingency_table = pd.crosstab(result.groups.to_frame()["group"], result.kmeans_groups.to_frame()["group"])
    for row in result.kmeans.itertuples():
        assert row.share_of_set == pytest.approx(
            contingency_table.loc[row.group].max() / contingency_table.loc[row.group].sum(), abs=1e-4
        )
        assert row.share_of_cluster == pytest.approx(
            contingency_table.loc[row.group].max() / contingency_table[row.cluster].sum(), abs=1e-4
        )
    assert cl.qda_rescue(*inputs, kmeans=0).kmeans is None
