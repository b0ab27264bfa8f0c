from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.metrics import adjusted_rand_score

import chromlineage
from chromlineage.analyses.qda_rescue.meta_sets import merge_into_meta_sets
from chromlineage.analyses.qda_rescue.scaling import LazySignal, prepare_signal
from chromlineage.core.errors import InputError
from chromlineage.simulation.atlas import simulate_atlas
from support import make_calls, read_tsv, require_shared_data, run_command

FORMS = ["default", "preprint", "2023"]


@pytest.fixture(scope="module")
def atlas():
    return simulate_atlas(8, 6000, 6, seed=3)


def run_rescue(calls, signal, min_size=None, **parameters):
    signal = replace(calls, values=np.asarray(signal, dtype=np.float32)) if isinstance(signal, np.ndarray) else signal
    return chromlineage.qda_rescue(
        calls, signal, chromlineage.snapshot_index(calls, min_size=min_size).groups, **parameters
    )


def compute_error_rate(calls, truth):
    return (calls.values != truth.values).mean()


def fit_reference_qda(signal, labels, **options):
    """Fit scikit-learn's QDA and rescale to unbiased covariances, which only some of its versions use."""
    model = QuadraticDiscriminantAnalysis(**options).fit(signal, labels)
    for index, label in enumerate(model.classes_):
        model.scalings_[index] *= signal[labels == label].var(axis=0, ddof=1).sum() / model.scalings_[index].sum()
    return model


@pytest.mark.parametrize("rounds", [1, 3])
def test_the_preprint_form_equals_scikit_learn(atlas, rounds):
    signal = np.log(atlas.signal.values.astype(np.float64) + 1)
    labels = chromlineage.snapshot_index(atlas.calls, min_size=100).groups.codes
    for _ in range(rounds):
        model = fit_reference_qda(signal, labels)
        labels = model.predict(signal)
    result = run_rescue(atlas.calls, signal, 100, form="preprint", rounds=rounds)
    np.testing.assert_array_equal(result.groups.codes, labels)
    np.testing.assert_allclose(
        result.groups.extra_columns["posterior"], model.predict_proba(signal).max(axis=1), atol=2e-4
    )
    is_null_class = labels < 0
    assert is_null_class.any()
    np.testing.assert_array_equal(result.calls.values[is_null_class], atlas.calls.values[is_null_class])


def test_the_2023_form_equals_scikit_learn(atlas):
    signal = np.log(atlas.signal.values.astype(np.float64) + 1)
    original_sets = chromlineage.snapshot_index(atlas.calls, min_size=100).groups
    is_abundant = original_sets.codes >= 0
    model = fit_reference_qda(
        signal[is_abundant],
        original_sets.codes[is_abundant],
        priors=np.full(len(original_sets.names), 1 / len(original_sets.names)),
    )
    is_confident = model.predict_proba(signal).max(axis=1) >= 0.5
    assert not is_confident.all()
    actual_codes = run_rescue(atlas.calls, signal, 100, form="2023").groups.codes
    np.testing.assert_array_equal(actual_codes, np.where(is_confident, model.predict(signal), original_sets.codes))


@pytest.mark.parametrize(
    ("cell_type_count", "max_error_ratio"), [(3, 1), (5, 1), (8, 1), (12, 0.9), (14, 0.9), (20, 1), (30, 1), (78, 1)]
)
def test_default_form_reduces_the_error_rate(cell_type_count, max_error_ratio):
    study = simulate_atlas(cell_type_count, 15_000, 8, seed=100 + cell_type_count)
    corrected = run_rescue(study.calls, study.signal).calls
    assert compute_error_rate(corrected, study.true_calls) < max_error_ratio * compute_error_rate(
        study.calls, study.true_calls
    )


@pytest.mark.parametrize("corrected_fraction", [0.75, 1])
def test_calls_more_accurate_than_the_signal_are_preserved(corrected_fraction):
    study = simulate_atlas(13, 15_000, 8, seed=7)
    is_corrected = np.random.default_rng(0).random(study.calls.values.shape) < corrected_fraction
    calls = replace(study.calls, values=np.where(is_corrected, study.true_calls.values, study.calls.values))
    assert (
        compute_error_rate(run_rescue(calls, study.signal).calls, study.true_calls)
        <= compute_error_rate(calls, study.true_calls) + 2e-4
    )


def test_trust_equals_the_calls_fraction_of_simulated_error_variance():
    rng = np.random.default_rng(0)
    accessibility = rng.normal(size=(20_000, 1)) + 0.6 * rng.normal(size=(20_000, 8))
    call_error_fraction = np.tile([0.1, 0.4, 0.6, 0.9], 2)
    calls, signal = (
        accessibility + rng.normal(0, 0.5 * np.sqrt(fraction), (20_000, 8))
        for fraction in (call_error_fraction, 1 - call_error_fraction)
    )
    trust = run_rescue(make_calls(calls > 0), np.exp(signal / 2)).cell_types["trust"]
    assert trust.tolist() == pytest.approx(call_error_fraction, abs=0.2)


def test_blood13():
    directory = require_shared_data("simulated/blood13")
    calls, truth = (chromlineage.read_calls(directory / name) for name in ("calls.tsv.gz", "true_calls.tsv.gz"))
    result = run_rescue(calls, directory / "signal.tsv.gz")
    assert compute_error_rate(calls, truth) == pytest.approx(0.0452, abs=5e-5)
    assert compute_error_rate(result.calls, truth) < 0.035
    assert 8 <= result.counts["meta_sets"] <= 25


def test_vision11_reassigns_under_one_percent_and_warns(caplog):
    result = run_rescue(
        chromlineage.read_calls(require_shared_data("vision11/calls.tsv.gz")),
        require_shared_data("vision11/counts.tsv.gz"),
    )
    assert 0 < result.counts["moved_share"] < 0.01
    assert "agrees poorly" in caplog.text


def test_changed_calls_are_supported_by_the_same_cell_types_signal(atlas):
    calls = atlas.calls.values
    signal = atlas.signal.values * np.random.default_rng(0).lognormal(0, 0.5, calls.shape)
    is_changed = run_rescue(atlas.calls, signal).calls.values != calls
    log_signal = pd.DataFrame(np.log(signal / signal.mean(axis=0) + 0.05))
    assert is_changed.any()
    assert (log_signal < log_signal.where(calls).mean()).to_numpy()[is_changed & calls].all()
    assert (log_signal > log_signal.where(~calls).mean()).to_numpy()[is_changed & ~calls].all()


def test_permuted_signal_reassigns_no_locus(atlas):
    assert run_rescue(atlas.calls, np.random.default_rng(0).permutation(atlas.signal.values)).counts["moved"] == 0


def test_permuted_track_adds_no_errors_to_its_cell_type(atlas):
    signal = atlas.signal.values.copy()
    signal[:, 3] = np.random.default_rng(0).permutation(signal[:, 3])
    corrected = run_rescue(atlas.calls, signal).calls.values
    errors = [(calls[:, 3] != atlas.true_calls.values[:, 3]).sum() for calls in (corrected, atlas.calls.values)]
    assert errors[0] <= errors[1]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("factors", [100, [100, 1, 1, 1, 1, 1, 1, 1], 1e-9])
def test_result_is_invariant_to_signal_units(atlas, form, factors):
    unscaled, scaled = (
        run_rescue(atlas.calls, atlas.signal.values * np.array(scale), form=form) for scale in (1, factors)
    )
    assert (unscaled.groups.codes == scaled.groups.codes).mean() > 0.999
    assert list(unscaled.sets["meta_group"]) == list(scaled.sets["meta_group"])


def test_result_is_invariant_to_row_order_column_order_and_threads(atlas):
    groups = chromlineage.snapshot_index(atlas.calls, atlas.lineage).groups
    baseline = chromlineage.qda_rescue(atlas.calls, atlas.signal, groups, rounds=2, threads=1)
    rows = np.random.default_rng(0).permutation(len(atlas.calls.loci))
    calls = atlas.calls.take(rows).select_cell_types(atlas.calls.cell_types[::-1])
    shuffled = chromlineage.qda_rescue(
        calls, atlas.signal.select_cell_types(calls.cell_types), groups, rounds=2, threads=2
    )
    for name in ("groups", "meta_groups", "calls"):
        expected = getattr(baseline, name).to_frame().iloc[rows].reset_index(drop=True)
        pd.testing.assert_frame_equal(getattr(shuffled, name).to_frame()[expected.columns], expected, check_exact=True)
    assert shuffled.summary() == baseline.summary()


@pytest.mark.parametrize("form", FORMS)
def test_the_written_tables_agree_with_each_other(atlas, tmp_path, form):
    for name in ("calls", "signal"):
        getattr(atlas, name).to_frame().to_csv(tmp_path / name, sep="\t", index=False)
    run_command("snapshot-index", "--calls", tmp_path / "calls", "-o", tmp_path / "index")
    inputs = ["--calls", tmp_path / "calls", "--signal", tmp_path / "signal", "--groups", tmp_path / "index/groups.tsv"]
    run_command("qda-rescue", *inputs, "--form", form, "-o", tmp_path / "out")
    groups, calls, meta_groups, sets, changes = (
        read_tsv(tmp_path / "out" / f"{name}.tsv") for name in ("groups", "calls", "meta_groups", "sets", "cell_types")
    )
    corrected_calls, original_calls = calls.iloc[:, 4:].to_numpy(), atlas.calls.values
    is_grouped = groups["group"] != "."
    assert ["_".join(map(str, row)) for row in corrected_calls[is_grouped]] == list(groups["group"][is_grouped])
    np.testing.assert_array_equal(corrected_calls[~is_grouped], original_calls[~is_grouped])
    assert groups["original_group"].equals(read_tsv(tmp_path / "index/groups.tsv")["group"])
    assert groups["posterior"].between(0, 1, inclusive="right").all()
    changes = changes.set_index("cell_type").loc[list(atlas.calls.cell_types)]
    assert list(changes["gained"]) == list((corrected_calls > original_calls).sum(axis=0))
    assert list(changes["lost"]) == list((corrected_calls < original_calls).sum(axis=0))
    sets = sets.set_index("group")
    assert sets["size_after"][sets["size_after"] > 0].to_dict() == groups["group"][is_grouped].value_counts().to_dict()
    assert (sets["size_before"] + sets["moved_in"] - sets["moved_out"]).equals(sets["size_after"])
    assert list(meta_groups["group"]) == [sets["meta_group"].get(name, ".") for name in groups["group"]]


def test_zero_rounds_form_meta_sets_without_reassignment(atlas):
    result = run_rescue(atlas.calls, atlas.signal, rounds=0, meta_sets=3)
    assert result.counts["moved"] == 0
    assert result.meta_groups.names == ("M1", "M2", "M3")
    np.testing.assert_array_equal(result.calls.values, atlas.calls.values)


def test_a_sub_lineage_corrects_only_its_cell_types(atlas):
    order = atlas.calls.cell_types[5:1:-1]
    groups = chromlineage.snapshot_index(atlas.calls, order=order).groups
    result = chromlineage.qda_rescue(atlas.calls, atlas.signal.select_cell_types(order), groups)
    is_changed = result.calls.values != atlas.calls.values
    assert list(np.flatnonzero(is_changed.any(axis=0))) == [2, 3, 4, 5]
    assert not is_changed[~atlas.calls.select_cell_types(order).values.any(axis=1)].any()
    assert compute_error_rate(result.calls, atlas.true_calls) < compute_error_rate(atlas.calls, atlas.true_calls)


def test_arbitrary_groups_are_accepted_and_mismatched_index_sets_rejected(atlas, caplog):
    result = chromlineage.qda_rescue(atlas.calls, atlas.signal, atlas.programmes)
    assert "not index sets" in caplog.text
    assert compute_error_rate(result.calls, atlas.true_calls) <= compute_error_rate(atlas.calls, atlas.true_calls)
    with pytest.raises(InputError, match="indices in --groups do not match --calls"):
        chromlineage.qda_rescue(atlas.calls, atlas.signal, run_rescue(atlas.calls, atlas.signal).groups)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("normalize", ["none", "depth", "quantile", "s3norm"])
def test_singular_classes_and_constant_or_equal_columns(form, normalize):
    """The input has a singleton set, no rare set, and signal exactly proportional to the calls."""
    values = np.repeat([[1, 0, 0, 1, 1], [0, 1, 1, 1, 0], [1, 1, 1, 1, 0], [0, 0, 0, 1, 1]], [40, 3, 1, 20], axis=0)
    result = run_rescue(make_calls(values), 10.0 * values, 1, form=form, normalize=normalize)
    assert result.counts["moved"] == 0
    assert (result.groups.extra_columns["posterior"] == 1).all()


@pytest.mark.parametrize("form", FORMS)
def test_no_abundant_set(atlas, caplog, form):
    result = run_rescue(atlas.calls, atlas.signal, 10**6, form=form)
    assert (result.counts["moved"], result.counts["meta_sets"], len(result.sets)) == (0, 0, 0)
    assert "none can be rescued" in caplog.text


def test_missing_values(atlas, caplog):
    signal = atlas.signal.values.copy()
    signal[::7, 1] = signal[:, 2] = np.nan
    result = run_rescue(atlas.calls, signal)
    is_changed = result.calls.values != atlas.calls.values
    assert is_changed.any()
    assert not is_changed[::7].any()
    assert not is_changed[:, 2].any()
    assert (
        np.isnan(result.groups.extra_columns["posterior"]).sum() == result.counts["incomplete_loci"] == len(signal[::7])
    )
    assert "ignoring the signal of" in caplog.text
    with pytest.raises(InputError, match="constant or missing in every cell type"):
        run_rescue(atlas.calls, np.ones_like(signal))


def test_log_scale_signal_and_counts_reduce_the_error_rate(atlas):
    for signal in (np.log2(atlas.signal.values) - 2, np.random.default_rng(0).poisson(3 * atlas.signal.values)):
        assert compute_error_rate(run_rescue(atlas.calls, signal).calls, atlas.true_calls) < 0.95 * compute_error_rate(
            atlas.calls, atlas.true_calls
        )


def test_normalizations_undo_a_power_law(atlas):
    signal = np.stack([atlas.signal.values[:, 0], 7 * atlas.signal.values[:, 0] ** 1.5], axis=1)
    calls = atlas.calls.values[:, [0, 0]]
    lazy_signal = LazySignal(signal, np.arange(len(signal)), np.arange(2))
    mean_differences = {
        name: np.abs(np.diff(prepare_signal(lazy_signal, calls, name, log_transform=False)[:])).mean()
        for name in ("depth", "quantile", "s3norm")
    }
    assert mean_differences["quantile"] < 1e-6
    assert mean_differences["s3norm"] < mean_differences["depth"] / 2


def test_meta_sets_are_complete_linkage_clusters():
    rng = np.random.default_rng(0)
    true_labels = rng.integers(5, size=60)
    means, sizes = 3 * np.eye(5)[true_labels] + rng.normal(0, 0.2, (60, 5)), rng.integers(50, 500, 60)
    assert adjusted_rand_score(merge_into_meta_sets(means, sizes)[0], true_labels) == 1
    labels, explained_variance = merge_into_meta_sets(means, sizes, 9)
    assert adjusted_rand_score(labels, fcluster(linkage(means, "complete"), 9, "maxclust")) == 1
    loci = pd.DataFrame(np.repeat(means, sizes, axis=0))
    assert explained_variance == pytest.approx(
        loci.groupby(np.repeat(labels, sizes)).transform("mean").var().sum() / loci.var().sum()
    )
