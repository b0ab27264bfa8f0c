"""The result of `run` exposes its steps as attributes and as items."""

import copy

import pytest

import chromlineage
from support import TEST_DATA


@pytest.fixture(scope="module")
def result():
    return chromlineage.run(calls=TEST_DATA / "calls.tsv", tree=TEST_DATA / "tree.csv")


def test_each_step_is_an_attribute_that_dir_and_repr_list(result):
    assert result.summarize_branches is result["summarize-branches"] is result.steps["summarize-branches"]
    attributes = [directory.replace("-", "_") for directory in result.steps]
    assert {*attributes, "calls", "save"} <= set(dir(result))
    assert "stability" not in dir(result)
    assert repr(result).endswith(f"15 cell types; steps: {', '.join(attributes)}>")
    assert copy.copy(result).locus_cluster is result.locus_cluster


@pytest.mark.parametrize(
    ("directory", "requirement"),
    [
        ("stability", "option.resamples"),
        ("qda-rescue", "the input 'signal'"),
        ("master-list", "no study.loci"),
        ("enrichment", "study.motifs or study.regions or study.genes or option.export"),
    ],
)
def test_the_error_for_a_skipped_step_names_its_requirement(result, directory, requirement):
    message = f"the step '{directory}' did not run: it requires {requirement}"
    with pytest.raises(AttributeError, match=message):
        getattr(result, directory.replace("-", "_"))
    with pytest.raises(KeyError, match=f"{message}. The steps that ran: check, snapshot-index"):
        result[directory]


def test_an_unknown_name_is_not_reported_as_a_skipped_step(result):
    with pytest.raises(AttributeError, match="'RunResult' object has no attribute 'clusters'"):
        _ = result.clusters
    with pytest.raises(KeyError, match=r"there is no step 'locus_cluster'.*locus-cluster"):
        result["locus_cluster"]


def test_an_inferred_tree_is_not_tested_against_permutations(result):
    inferred = chromlineage.run(calls=TEST_DATA / "calls.tsv", root="HSC", permutations=50)
    assert inferred.tree is inferred.infer_tree.tree
    assert (inferred.branches.parameters["permutations"], result.branches.parameters["permutations"]) == (0, 999)
