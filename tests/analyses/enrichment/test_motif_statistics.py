from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.sparse import csr_array

import chromlineage as cl
from chromlineage.analyses.enrichment.motifs import compute_motif_enrichment
from chromlineage.analyses.enrichment.strata import assign_strata
from chromlineage.core.motifs import Motif, MotifHits, ScanConfiguration
from chromlineage.stats.tail_probabilities import compute_hypergeometric_tail, run_stratified_test
from support import make_calls, make_groups, make_loci, require_shared_data


def make_hits(rng, locus_count=3000, motif_count=40):
    """Simulate motif hits whose rate depends only on width and, positively or negatively, on GC content."""
    gc, width = rng.beta(10, 10, locus_count).round(3), rng.integers(200, 800, locus_count)
    rate = np.geomspace(0.005, 0.4, motif_count) * np.exp(np.outer(gc - 0.5, rng.uniform(-9, 9, motif_count)))
    matches = csr_array(rng.poisson(rate * width[:, None] / 500) > 0)
    motifs = tuple(Motif(f"m{index}", f"m{index}", np.eye(4)) for index in range(motif_count))
    return MotifHits(make_loci(locus_count), matches, gc, width, ScanConfiguration(motifs, 5e-6, 0.5, "", ""))


def run_motif_enrichment(hits, locus_sets, matched=True):
    calls = np.ones((len(hits.loci), 1), dtype=bool)
    return compute_motif_enrichment(
        hits, calls, locus_sets, np.ones((len(locus_sets), 1), dtype=bool), calls[:, 0], matched=matched
    )


def test_the_hypergeometric_tail_includes_the_observed_count():
    tail = compute_hypergeometric_tail(
        np.array([0, 1, 2, 3, 0]), np.array([5, 5, 5, 5, 0]), np.array([2, 2, 2, 2, 0]), np.array([2, 2, 2, 2, 0])
    )
    assert tail == pytest.approx([1, 7 / 10, 1 / 10, 0, 1])


def test_the_stratified_tail_is_never_far_below_the_exact_one():
    rng = np.random.default_rng(1)
    for _ in range(150):
        sizes = rng.integers(1, 150, rng.integers(1, 10))
        success_counts, draw_counts = (
            rng.binomial(sizes, rng.beta(0.5, rng.choice([0.5, 8]), len(sizes))) for _ in range(2)
        )
        exact_pmf = np.ones(1)
        for size, successes, draws in zip(sizes, success_counts, draw_counts, strict=True):
            exact_pmf = np.convolve(exact_pmf, stats.hypergeom.pmf(np.arange(draws + 1), size, successes, draws))
        exact_tail = exact_pmf[::-1].cumsum()[::-1]
        counts = np.flatnonzero((exact_tail < 0.05) & (exact_tail > 0))
        p = run_stratified_test(
            counts[None], csr_array(draw_counts[None]), np.tile(success_counts[:, None], len(counts)), sizes
        ).p[0]
        assert (p >= 0.95 * exact_tail[counts]).all()


def test_p_and_expected_match_a_permutation_test():
    rng = np.random.default_rng(2)
    hits = make_hits(rng)
    stratum_codes, dense_matches = assign_strata(hits.gc, hits.bases), hits.matches.toarray()
    rows = np.flatnonzero(rng.random(3000) < hits.gc**2 * (1 + 0.3 * dense_matches[:, 25:].any(axis=1)) / 2)
    table = run_motif_enrichment(hits, {"g": rows}).set_index("motif_id").loc[[motif.id for motif in hits.scan.motifs]]
    sorted_positions = np.argsort(np.argsort(stratum_codes, kind="stable"))[rows]
    permuted_counts = np.array(
        [dense_matches[np.argsort(stratum_codes + rng.random(3000))[sorted_positions]].sum(axis=0) for _ in range(3000)]
    )
    assert np.array_equal(table["observed"], dense_matches[rows].sum(axis=0))
    assert np.allclose(table["expected"], permuted_counts.mean(axis=0), atol=0.5)
    assert np.allclose(table["p"], (permuted_counts >= table["observed"].to_numpy()).mean(axis=0), atol=0.07)


@pytest.mark.parametrize("bias", ["none", "high gc", "low gc", "wide"])
def test_fdr_is_controlled_for_random_groups(bias):
    rng = np.random.default_rng(3)
    hits = make_hits(rng)
    log_weights = {"none": 0, "high gc": 25 * hits.gc, "low gc": -25 * hits.gc, "wide": hits.bases / 60}[bias]
    sizes = np.geomspace(30, 1000, 300).astype(int)
    locus_sets = {
        str(index): np.sort(np.argsort(-log_weights - rng.gumbel(size=3000))[:size]) for index, size in enumerate(sizes)
    }
    matched_fdr, unmatched_fdr = (
        run_motif_enrichment(hits, locus_sets, is_matched)
        .groupby("group")["p"]
        .agg(lambda p: stats.false_discovery_control(p).min() < 0.05)
        .mean()
        for is_matched in (True, False)
    )
    assert matched_fdr <= 0.05
    assert unmatched_fdr <= 0.05 if bias == "none" else unmatched_fdr > 0.4


def test_simulated_enrichment_is_detected_in_a_gc_rich_group():
    rng = np.random.default_rng(4)
    hits = make_hits(rng)
    rows = np.flatnonzero((hits.gc > 0.6) & (rng.random(3000) < 0.3))
    dense_matches = hits.matches.toarray()
    dense_matches[rows[::4], 7] = True
    table = run_motif_enrichment(replace(hits, matches=csr_array(dense_matches)), {"g": rows})
    assert table.query("q < 0.05")["motif_id"].tolist() == ["m7"]
    assert np.allclose(table["q"], stats.false_discovery_control(table["p"]))


@pytest.mark.parametrize("cocluster", [None, [False, False, True]])
def test_score_matches_the_published_formula(cocluster):
    rng = np.random.default_rng(5)
    hits, codes = make_hits(rng, 400), rng.integers(-1, 2, 400)
    calls = make_calls(rng.random((400, 3)) < np.where(codes[:, None] == 0, [0.9, 0.6, 0.2], 0.5))
    coclusters = cocluster and pd.DataFrame({"group": "g0", "cell_type": calls.cell_types, "open": cocluster})
    table = cl.enrichment(calls, make_groups(codes), hits=hits, coclusters=coclusters).motifs
    has_motif = hits.matches.toarray()[:, 30]
    r = np.mean([has_motif[(codes == 0) & calls.values[:, column]].mean() for column in ([2] if cocluster else [0, 1])])
    n = np.mean([has_motif[(codes != 0) & calls.values[:, column]].mean() for column in range(3)])
    row = table.query("group == 'g0' and motif_id == 'm30'").iloc[0]
    assert [row["r"], row["n"], row["score"]] == pytest.approx([r, n, (r - n) / (r + n)], abs=2e-6)


def test_gata_ranks_first_in_k562_and_hnf4_in_hepg2():
    calls = cl.read_calls(require_shared_data("encode_dhs/calls.tsv.gz"))
    group_codes = np.where(calls.values.sum(axis=1) == 1, calls.values.argmax(axis=1), -1)
    result = cl.enrichment(
        calls,
        cl.Grouping(calls.loci, calls.cell_types, group_codes),
        require_shared_data("motifs/JASPAR2024_CORE_vertebrates.jaspar"),
        sequences=require_shared_data("encode_dhs/regions.fa.gz"),
        regions=sorted(require_shared_data("encode_dhs/tf_peaks").iterdir()),
    )
    for group, factor in (("K562", "GATA"), ("HepG2", "HNF4")):
        assert result.motifs[result.motifs["group"] == group].head(3)["motif_name"].str.upper().str.match(factor).all()
        assert result.regions[result.regions["group"] == group].iloc[0]["regions"].endswith(group)
