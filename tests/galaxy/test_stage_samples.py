"""The script that turns Galaxy's collections into a sample sheet."""

import json
import runpy
import subprocess
import sys

import pytest

from chromlineage.core.errors import InputError
from chromlineage.io.study.samples import read_samples

from .wrappers import WRAPPER_DIRECTORY

SCRIPT = WRAPPER_DIRECTORY / "stage_samples.py"
stage_samples = runpy.run_path(SCRIPT)["stage_samples"]


@pytest.fixture
def stage_elements(tmp_path):
    """A function that stages elements written as "role:name[:replicate]", and returns the elements of each sample."""

    def run_staging(*elements, table=None, tree=None):
        lines = []
        for index, element in enumerate(elements):
            (dataset := tmp_path / f"dataset_{index}.dat").write_text(element)
            role, *names = element.split(":")
            lines.append(json.dumps([role, names, str(dataset)]))
        (tmp_path / "elements").write_text("\n\n".join(lines))
        if table:
            (tmp_path / "table").write_text(table)
        if tree:
            (tmp_path / "tree").write_text(tree)
        paths = {"table": table and tmp_path / "table", "tree": tree and tmp_path / "tree"}
        stage_samples(tmp_path / "elements", tmp_path / "samples.tsv", **paths)
        return {
            (sample.cell_type, *(file.read_text() for file in (sample.peaks, sample.signal, sample.states) if file))
            for sample in read_samples(tmp_path / "samples.tsv")
        }

    return run_staging


def test_names_are_preserved_and_matched_in_any_order(stage_elements):
    names = ["#1", "NA", "001", '"q" cell', "it's", "a/b", "a b", "../up", "$(id)", "CD4+, naïve; x"]
    samples = stage_elements(*(f"peaks:{name}" for name in names), *(f"signal:{name}" for name in reversed(names)))
    assert samples == {(name, f"peaks:{name}", f"signal:{name}") for name in names}


def test_file_suffixes_are_stripped(stage_elements):
    elements = ("peaks:T.4.Nve_peaks.narrowPeak", "signal:T.4.Nve.bigWig", "states:T.4.Nve.bed.gz")
    assert stage_elements(*elements) == {("T.4.Nve", *elements)}


@pytest.mark.parametrize(
    ("suffixes", "tree", "retained_suffix"),
    [
        ((".pk", ".atac.sig", ".ideas"), None, ""),
        ((".pk.bed", ".atac.sig.bw", ".ideas.bedgraph.gz"), None, ""),
        (("_macs2", "_cpm", "-15 states"), "LSK,CMP\nCMP,GMP\n", ""),
        ((".BM", ".BM.cpm", ".BM"), "LSK.BM,CMP.BM\nCMP.BM,GMP.BM\n", ".BM"),
        ((".BM", ".BM.cpm", ".BM"), "CMP,CMP.BM\nCMP,GMP\n", ".BM"),
        ((".BM", ".BM.cpm", ".BM"), None, ".BM"),
        (("", ".cpm", ""), "no tree at all", ""),
    ],
)
def test_a_common_suffix_is_stripped_if_the_names_then_match(stage_elements, suffixes, tree, retained_suffix):
    def build_elements(name):
        return [f"{role}:{name}{suffix}" for role, suffix in zip(("peaks", "signal", "states"), suffixes, strict=True)]

    samples = stage_elements(*reversed(build_elements("CMP")), *build_elements("GMP"), tree=tree)
    assert samples == {(name + retained_suffix, *build_elements(name)) for name in ("CMP", "GMP")}


@pytest.mark.parametrize(
    ("first", "second", "table"),
    [("B_rep1", "B_rep2", None), ("B:x", "B:y", None), ("S1", "S2", "File,Cell type\nS1,B\nS2,B\nS9,T\n")],
)
def test_replicates_by_name_nesting_or_table(stage_elements, first, second, table):
    samples = stage_elements(f"peaks:{first}", f"peaks:{second}", f"signal:{second}", "states:B", table=table)
    assert samples == {("B", f"peaks:{first}"), ("B", f"peaks:{second}", f"signal:{second}"), ("B", "states:B")}


def test_a_table_gives_batches_and_conditions_in_any_order_of_columns(stage_elements, tmp_path):
    table = "Condition,Cell type,Sample,Batch\nwt,B,S1,x\nko,B,S2,y\n"
    samples = stage_elements("peaks:S1", "peaks:S2", "states:B", table=table)
    assert samples == {("B", "peaks:S1", "states:B"), ("B", "peaks:S2", "states:B")}
    design = [
        (sample.peaks.read_text(), sample.batch, sample.condition) for sample in read_samples(tmp_path / "samples.tsv")
    ]
    assert design == [("peaks:S1", "x", "wt"), ("peaks:S2", "y", "ko")]


def test_a_table_of_columns_keeps_its_labels_and_never_names_a_file(tmp_path):
    (tmp_path / "table").write_text("sample,cell_type,peaks,batch\na.bam,B,table,x\nb.bam,T,table,y\n")
    subprocess.run([sys.executable, SCRIPT, "samples.tsv", "--table", "table"], cwd=tmp_path, check=True)
    labels = [
        (sample.sample, sample.cell_type, sample.batch, sample.peaks)
        for sample in read_samples(tmp_path / "samples.tsv")
    ]
    assert labels == [("a.bam", "B", "x", None), ("b.bam", "T", "y", None)]


@pytest.mark.parametrize(
    ("elements", "table", "message"),
    [
        (["peaks:HSC", "signal:HCS"], None, "\"Signal tracks\" has 'HCS', but \"Peaks\" has only 'HSC'. Rename"),
        (["peaks:B", "peaks:T", "signal:B.PC"], None, "has 'B.PC', but"),
        (["peaks:B", "peaks:T", "states:B.ideas", "states:TT.ideas"], None, "has 'TT', but"),
        ([], None, 'choose a collection that is not empty for "Peaks"'),
        (["peaks:S1", "peaks:S2"], "S1\tB\n", "no cell type for the element 'S2'"),
        (["peaks:S1"], "S1\tB\nS1\tT\n", "line 2: gives 'S1' two cell types"),
        (["peaks:B_rep1", "peaks:B-rep1"], None, "\"Peaks\" has 'B rep1' twice"),
    ],
)
def test_inconsistent_names_are_rejected(stage_elements, elements, table, message):
    with pytest.raises(InputError, match=message):
        stage_elements(*elements, table=table)
