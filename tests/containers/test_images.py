"""Each image runs its tool as an arbitrary user, on a read-only root, and writes the same files as a native run."""

import itertools
import json
import os
import re

import pysam
import pytest

import chromlineage
from containers.engines import build, build_images, ensure_apptainer, ensure_images, run_podman
from containers.native import STUDY, assert_same_files, capture_output, format_flags, read_directory
from support import ROOT, TEST_DATA, read_tsv, run_command

pytestmark = pytest.mark.containers

SAMPLES = {"samples": STUDY["samples"]}
TREE = {"tree": STUDY["tree"]}
LOCI = {"loci": TEST_DATA / "loci.bed"}
CALLS, GROUPS, SIGNAL, STATES = ({name: TEST_DATA / f"{name}.tsv"} for name in ("calls", "groups", "signal", "states"))
LEVELS = {"calls": "run/levels/calls.tsv", "levels": "run/levels/levels.tsv"}
ANNOTATION = {name: STUDY[name] for name in ("motifs", "genome", "regions", "genes", "gene_sets")}
SINGLE_FILE_TOOLS = ("master-list", "binarize", "motif-scan")
_CASE_NUMBERS = itertools.count()

# Relative paths are in the `work_directory` fixture. A tool's further cases cover libraries that it imports lazily.
CASES = [
    ("run", STUDY),
    ("demo", {"size": 500}),
    ("check", STUDY),
    ("check", {"samples": "bam.tsv", "genome": "indexed.fa", "motifs": STUDY["motifs"]}),
    ("pseudobulk", {"cells": TEST_DATA / "cells.h5ad", "by": "cell_type"}),
    ("export-anndata", LEVELS | TREE | {"groups": "run/locus-cluster/groups.tsv"}),
    ("master-list", SAMPLES | {name: STUDY[name] for name in ("blacklist", "chrom_sizes")}),
    ("binarize", SAMPLES | LOCI),
    ("quantify", SAMPLES | LOCI),
    ("quantify", {"samples": "bam.tsv"} | LOCI),
    ("levels", {"counts": TEST_DATA / "counts.tsv", "samples": TEST_DATA / "count_samples.tsv"}),
    ("locus-cluster", LEVELS | TREE),
    ("locus-cluster", CALLS | {"engine": "python-louvain"}),
    ("tree-cocluster", CALLS | GROUPS | TREE),
    ("snapshot-index", CALLS | TREE),
    ("qda-rescue", CALLS | SIGNAL | {"groups": "run/snapshot-index/groups.tsv"}),
    ("summarize", GROUPS | CALLS | SIGNAL | STATES),
    ("motif-scan", LOCI | {"motifs": STUDY["motifs"], "genome": "indexed.fa"}),
    ("enrichment", CALLS | GROUPS | ANNOTATION | {"genome": "indexed.fa", "export": True}),
    ("branches", LEVELS | TREE | {"genes": STUDY["genes"]}),
    ("compare", {"levels": "levels/levels.tsv", "genes": STUDY["genes"]} | TREE),
    ("expression", CALLS | GROUPS | TREE | {name: STUDY[name] for name in ("expression", "genes")}),
    ("infer-tree", LEVELS | {"root": "HSC"}),
    ("stability", CALLS | GROUPS | TREE | {"resamples": 2}),
    ("report", {"results": "run", "pdf": True, "profiles": 1} | SAMPLES | CALLS | TREE | SIGNAL | STATES),
]


@pytest.fixture(scope="module")
def work_directory(tmp_path_factory):
    """A world-writable directory with the results of `run`, an indexed genome and a BAM file."""
    directory = tmp_path_factory.mktemp("extras")
    run_command("run", *format_flags(STUDY), "-o", directory / "run")
    sheet = "--samples", TEST_DATA / "condition_samples.tsv", "--reference", "wild_type"
    run_command("levels", "--counts", TEST_DATA / "counts.tsv", *sheet, "-o", directory / "levels")
    with pysam.FastxFile(str(STUDY["genome"])) as records:
        (directory / "indexed.fa").write_text("".join(f"{record}\n" for record in records))
    pysam.faidx(str(directory / "indexed.fa"))

    sizes = read_tsv(STUDY["chrom_sizes"], header=None)
    header = pysam.AlignmentHeader.from_references(sizes[0].tolist(), sizes[1].tolist())
    with pysam.AlignmentFile(str(directory / "reads.bam"), "wb", header=header) as bam:
        for chromosome, start, _, name in read_tsv(LOCI["loci"], header=None).head(50).itertuples(index=False):
            line = f"{name}\t0\t{chromosome}\t{start + 100}\t60\t50M\t*\t0\t0\t*\t*"
            bam.write(pysam.AlignedSegment.fromstring(line, header))
    rows = [f"{name}\t{TEST_DATA}/peaks/{name}.narrowPeak\treads.bam\n" for name in ("HSC", "CMP")]
    (directory / "bam.tsv").write_text("".join(["cell_type\tpeaks\tsignal\n", *rows]))
    directory.chmod(0o777)
    return directory


def build_arguments(tool, options, output):
    outputs = ["-o", f"{output}/main", "--details", output] if tool in SINGLE_FILE_TOOLS else ["-o", output]
    return [tool, *format_flags(options), *outputs]


def assert_native_files(run_in_container, tool, options, directory, monkeypatch):
    monkeypatch.chdir(directory)
    case = next(_CASE_NUMBERS)
    native, contained = directory / f"native-{case}", directory / f"contained-{case}"
    run_command(*build_arguments(tool, options, native))
    run_in_container("chromlineage", *build_arguments(tool, options, contained))
    assert_same_files(read_directory(contained), read_directory(native))


def make_podman_runner(tool, directory):
    # Without root, other users exist only inside the container, and their files could not be removed.
    user = "--user=4321:4321" if os.geteuid() == 0 else "--userns=keep-id"
    mounts = [f"--volume={TEST_DATA}:{TEST_DATA}:ro", f"--volume={directory}:{directory}", f"--workdir={directory}"]
    isolation_flags = ["--rm", "--read-only", "--read-only-tmpfs=false", user, "--env=HOME=/nonexistent"]
    return lambda *container_command: run_podman(
        "run", *isolation_flags, *mounts, ensure_images()[tool], *container_command
    )


def test_every_tool_has_a_case():
    assert {tool.replace("-", "_") for tool, _ in CASES} == set(chromlineage.TOOLS)


@pytest.mark.parametrize(("tool", "options"), CASES, ids=[tool for tool, _ in CASES])
def test_image_gives_the_native_files(tool, options, work_directory, monkeypatch):
    assert_native_files(make_podman_runner(tool, work_directory), tool, options, work_directory, monkeypatch)


def test_the_full_image_runs_everything(work_directory, monkeypatch):
    assert_native_files(make_podman_runner("all", work_directory), "run", CALLS | TREE, work_directory, monkeypatch)


def test_images_are_labelled_and_share_their_layers():
    metadata = dict(
        zip(ensure_images(), json.loads(run_podman("image", "inspect", *ensure_images().values())), strict=True)
    )
    for tool, image in build.list_images().items():
        labels = metadata[tool]["Labels"]
        assert labels["org.opencontainers.image.title"] == image.name
        assert labels["org.opencontainers.image.version"] == chromlineage.__version__
        assert not metadata[tool]["Config"].get("Entrypoint")
    layers = [set(entry["RootFS"]["Layers"]) for entry in metadata.values()]
    assert max(len(image_layers - set.intersection(*layers)) for image_layers in layers) <= 3


def test_libraries_are_the_locked_ones_and_a_small_tool_has_no_large_one(work_directory):
    def list_installed(tool):
        listed = make_podman_runner(tool, work_directory)(
            "pip", "freeze", "--exclude", "chromlineage", "--no-cache-dir"
        )
        return set(listed.lower().replace("_", "-").split())

    assert list_installed("all") <= set((ROOT / "containers" / "requirements.lock").read_text().split())
    assert not [line for line in list_installed("binarize") if re.match("scipy|vl-convert|pysam|scikit|networkx", line)]


def test_a_sif_file_gives_the_native_files_under_apptainer(work_directory, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}{ensure_apptainer()}")
    monkeypatch.setenv("APPTAINER_CACHEDIR", str(tmp_path / "cache"))
    build_images("binarize", "--sif", tmp_path, "--sif-option=--mksquashfs-args=-comp zstd -Xcompression-level 1")
    sif = build.list_images()["binarize"].format_reference(str(tmp_path))
    # A machine that is itself a container can neither raise limits nor, without root, mount the file.
    nesting_flags = ["--drop-caps", "CAP_SYS_RESOURCE"] if os.geteuid() == 0 else ["--unsquash"]
    apptainer = [
        "apptainer",
        "exec",
        *nesting_flags,
        "--no-home",
        "--cleanenv",
        "--bind",
        f"{TEST_DATA},{work_directory}",
        sif,
    ]
    assert_native_files(
        lambda *container_command: capture_output(*apptainer, *container_command),
        "binarize",
        SAMPLES | LOCI,
        work_directory,
        monkeypatch,
    )
