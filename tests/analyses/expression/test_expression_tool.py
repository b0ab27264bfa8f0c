"""Target genes, transcription factors and agreement, against the simulation's ground truth."""

import numpy as np
import pandas as pd
import pytest

import chromlineage as cl
from chromlineage.analyses.expression.factors import TranscriptionFactorIndex
from chromlineage.analyses.expression.nearby_genes import MAX_LINK_DISTANCE, find_nearby_genes
from chromlineage.io.tables.expression import read_expression
from chromlineage.simulation.blood import TRANSCRIPTION_FACTORS
from containers.native import format_flags
from support import TEST_DATA, read_tsv, run_command

EXPRESSION_TABLE = read_tsv(TEST_DATA / "expression.tsv").set_index("gene")
TRUE_TARGETS = read_tsv(TEST_DATA / "truth" / "targets.tsv")


@pytest.fixture(scope="module")
def study():
    calls = cl.read_calls(TEST_DATA / "calls.tsv")
    groups = cl.read_groups(TEST_DATA / "groups.tsv", calls.loci)
    return {"calls": calls, "groups": groups, "genes": cl.read_genes(TEST_DATA / "genes.gtf")}


@pytest.fixture(scope="module")
def baseline_result(study):
    return cl.expression(**study, expression=EXPRESSION_TABLE)


def collect_group_gene_pairs(table):
    return set(zip(table["group"], table["gene"], strict=True))


def test_true_targets_are_recovered_within_the_nominal_fdr(baseline_result):
    reported_pairs, true_pairs = (
        collect_group_gene_pairs(baseline_result.targets),
        collect_group_gene_pairs(TRUE_TARGETS),
    )
    assert (
        len(reported_pairs & true_pairs) >= 20
    )  # of 100: with so few genes, a short list cannot reach the FDR threshold
    assert len(reported_pairs - true_pairs) < 0.25 * len(reported_pairs)
    assert not baseline_result.warnings
    assert (baseline_result.cell_types["correlation"] > 0).all()


@pytest.mark.parametrize("axis", [0, 1], ids=["genes", "cell types"])
def test_permuted_expression_rarely_gives_any_target(study, axis):
    rng = np.random.default_rng(axis)
    tables = (
        pd.DataFrame(
            rng.permutation(EXPRESSION_TABLE.to_numpy(), axis), EXPRESSION_TABLE.index, EXPRESSION_TABLE.columns
        )
        for _ in range(20)
    )
    results = [cl.expression(**study, expression=table) for table in tables]
    assert sum(len(result.targets) > 0 for result in results) <= 1
    assert sum("permuted cell type labels" in "".join(result.warnings) for result in results) >= 15


def test_random_groups_get_no_targets_from_true_expression(study):
    groups = study["groups"]
    permuted_groups = cl.Grouping(groups.loci, groups.names, np.random.default_rng(0).permutation(groups.codes))
    assert cl.expression(**study | {"groups": permuted_groups}, expression=EXPRESSION_TABLE).targets.empty


@pytest.mark.parametrize(
    ("convert", "scale"),
    [
        (lambda counts: counts / counts.sum() * 1e6, "auto"),
        (lambda counts: np.log2(counts + 1), "auto"),
        (lambda counts: np.log2(counts / counts.sum() * 1e3 + 0.01), "auto"),
        (np.log1p, "ln"),
        (lambda counts: counts.rename(index=str.upper, columns=str.lower).iloc[::-1, ::-1], "auto"),
        (lambda counts: pd.concat([counts // 2, counts - counts // 2]), "auto"),
    ],
    ids=["CPM", "log2", "negative logs", "ln", "case and order", "two rows for each gene"],
)
def test_targets_are_invariant_to_units_case_and_order(study, baseline_result, convert, scale):
    targets = cl.expression(**study, expression=convert(EXPRESSION_TABLE), expression_scale=scale).targets
    assert targets["gene"].tolist() == baseline_result.targets["gene"].tolist()
    np.testing.assert_allclose(targets["log2_fold_change"], baseline_result.targets["log2_fold_change"], atol=0.01)


@pytest.mark.parametrize("file_format", ["R", "nf-core", "commented header"])
def test_file_formats_give_the_same_targets(study, baseline_result, tmp_path, file_format):
    path = tmp_path / "rna.txt"
    if file_format == "R":
        EXPRESSION_TABLE.to_csv(path, sep=" ", index_label=False, quoting=2)
    elif file_format == "nf-core":
        table = EXPRESSION_TABLE.add_suffix("_REP1").reset_index().assign(Length=1000)
        table.set_axis([f"ENSG{row}" for row in table.index]).to_csv(path, index_label="gene_id")
    else:
        EXPRESSION_TABLE.to_csv(path, sep="\t", index_label="#gene")
    pd.testing.assert_frame_equal(cl.expression(**study, expression=path).targets, baseline_result.targets)


@pytest.mark.parametrize(
    ("columns", "is_matched"),
    [(["CD4+", "CD4-"], True), (["CD4.", "other"], True), (["CD4-", "other"], False), (["CD4.", "CD4..1"], False)],
)
def test_plus_and_minus_distinguish_cell_type_names(study, columns, is_matched):
    table = EXPRESSION_TABLE.iloc[:, :4].set_axis(["B", "NK", *columns], axis=1)
    expression_table = read_expression(table, study["genes"], ["B", "CD4+", "NK"])
    assert expression_table.cell_types == ("B", *["CD4+"] * is_matched, "NK")


def test_only_samples_of_the_reference_condition_are_used(study, baseline_result):
    sheet = read_tsv(TEST_DATA / "condition_samples.tsv")
    sources = np.where(sheet["condition"] == "wild_type", sheet["cell_type"], "Ery")
    table = EXPRESSION_TABLE[sources].set_axis(sheet["sample"].tolist(), axis=1)
    result = cl.expression(**study, expression=table, samples=sheet, reference="wild_type")
    assert collect_group_gene_pairs(result.targets) == collect_group_gene_pairs(baseline_result.targets)
    assert set(result.cell_types["samples"]) == {2}


def test_a_group_that_is_open_only_where_expression_is_missing_is_not_tested(study):
    result = cl.expression(**study, expression=EXPRESSION_TABLE.drop(columns=["MEP", "Ery"]).assign(Mega=np.nan))
    tests = result.group_tests.set_index("group")
    assert np.isnan(tests.loc["erythroid", "p"])
    assert tests.loc["myeloid", "adjusted_p"] < 0.05
    assert "no expression for 'Ery'" in result.warnings[0]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (EXPRESSION_TABLE.rename(index="ENS{}".format), "only 0 are in both"),
        (EXPRESSION_TABLE.add_prefix("RNA-"), "needs columns for two"),
        (EXPRESSION_TABLE.sub(EXPRESSION_TABLE.mean(axis=1), axis=0), "z-scores"),
        (EXPRESSION_TABLE.assign(B=0), "same value for every gene"),
        (EXPRESSION_TABLE.head(0), "a row for each gene"),
    ],
)
def test_invalid_tables_are_rejected(study, table, message):
    with pytest.raises(cl.InputError, match=message):
        cl.expression(**study, expression=table)


def test_nearby_genes_equal_brute_force(study):
    loci, genes = study["calls"].loci, study["genes"]
    expected = np.zeros((len(loci), len(genes.names)), int)
    for chrom, start, gene in zip(genes.tss.chrom, genes.tss.start, genes.gene_indices, strict=True):
        distance = np.abs((loci.start + loci.end) // 2 - start)
        is_near = (np.array(loci.chromosomes)[loci.chrom] == genes.tss.chromosomes[chrom]) & (
            distance <= MAX_LINK_DISTANCE
        )
        expected[is_near, gene] = distance[is_near] + 1
    np.testing.assert_array_equal(find_nearby_genes(loci, genes, genes.names).toarray(), expected)


@pytest.mark.parametrize(
    ("motif", "named", "family"),
    [
        ("GATA1::TAL1", "Gata1 Tal1", "Gata2"),
        ("Gata2(var.2)", "Gata2", "Gata1"),
        ("GATA-like", "", "Gata1 Gata2"),
        ("Nkx2.5", "Nkx2-5", "Nkx2-1"),
        ("PU.1-IRF", "Spi1", "Irf8"),
        ("Sp1+M0001_1.02+D", "Sp1", ""),
        ("CEBPA", "Cebpa", "Cebpb"),
        ("TCF7", "Tcf7", ""),
        ("RORA", "Rora", ""),
    ],
)
def test_motif_name_maps_to_its_factors_and_their_family(motif, named, family):
    genes = "Gata1 Gata2 Gatad1 Tal1 Nkx2-1 Nkx2-5 Spi1 Irf8 Sp1 Sp100 Cebpa Cebpb Cebpz Tcf3 Tcf7 Rora Ror1"
    names = genes.split()
    is_named_by_gene = {
        names[row]: is_named for row, is_named in TranscriptionFactorIndex(names, ()).find_factors(motif).items()
    }
    assert is_named_by_gene == dict.fromkeys(named.split(), True) | dict.fromkeys(family.split(), False)


def test_expressed_family_member_ranks_first(study):
    motif_tests = cl.enrichment(**study, motifs=TEST_DATA / "motifs.jaspar", genome=TEST_DATA / "genome.fa.gz").motifs
    factors = cl.expression(**study, expression=EXPRESSION_TABLE, motif_tests=motif_tests).factors
    for group, (driver, silent) in TRANSCRIPTION_FACTORS.items():
        group_factors = factors[factors["group"] == group].set_index("factor")
        assert group_factors.index[group_factors["follows"]].tolist() == [driver] == [group_factors.index[0]]
        assert not group_factors.loc[silent, "expressed"]
    assert cl.expression(**study, expression=EXPRESSION_TABLE, motif_tests=motif_tests.head(0)).factors.empty
    with pytest.raises(cl.InputError, match="tested on these groups"):
        cl.expression(**study, expression=EXPRESSION_TABLE, motif_tests=motif_tests.assign(size=3))


def test_run_matches_the_command_on_branches_and_reports_them(tmp_path):
    inputs = {name: TEST_DATA / file for name, file in [("tree", "tree.csv"), ("genes", "genes.gtf")]}
    EXPRESSION_TABLE.assign(B_rep2=EXPRESSION_TABLE["B"]).rename(columns={"B": "B_rep1"}).to_csv(tmp_path / "rna.csv")
    inputs |= {"calls": TEST_DATA / "calls.tsv", "expression": tmp_path / "rna.csv"}
    input_files, inputs = inputs, inputs | {"target_fdr": 0.5}
    result = cl.run(**inputs)
    result.save(tmp_path / "run")
    branch_result = result["expression-branches"]
    assert branch_result.agreement.set_index("child").loc["GMP", "correlation"] > 0.1
    gained = branch_result.targets.query("group == 'gained:GMP'")["gene"]
    assert gained.isin(TRUE_TARGETS.query("group == 'myeloid'")["gene"]).mean() > 0.5
    page = (tmp_path / "run" / "report.html").read_text()
    assert "likely target genes" in page
    assert "shuffled among genes" in page
    assert (tmp_path / "run" / "figures" / "expression_agreement.svg").exists()

    cl.check(**input_files).save(tmp_path / "check")
    inputs |= {"groups": tmp_path / "run/branches/changes.tsv", "expression": tmp_path / "check/expression.tsv"}
    run_command("expression", *format_flags(inputs), "-o", tmp_path / "standalone")
    for path in (tmp_path / "run" / "expression-branches").iterdir():
        assert path.read_text() == (tmp_path / "standalone" / path.name).read_text()
