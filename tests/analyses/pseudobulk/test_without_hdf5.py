"""An installation without h5py, as on Python 3.15."""

import re
import sys

import pytest

from support import TEST_DATA, run_command


@pytest.fixture(autouse=True)
def without_h5py(monkeypatch):
    monkeypatch.setitem(sys.modules, "h5py", None)


@pytest.mark.parametrize(
    "arguments",
    [
        ["pseudobulk", "--cells", TEST_DATA / "cells.h5ad", "--by", "cell_type"],
        ["export-anndata", "--calls", TEST_DATA / "calls.tsv"],
        ["run", "--calls", TEST_DATA / "calls.tsv", "--anndata"],
    ],
)
def test_an_hdf5_file_gets_a_one_line_error_before_any_work(arguments, tmp_path):
    [line] = run_command(*arguments, "-o", tmp_path / "out", expected_exit_code=1).splitlines()
    assert re.search(r"\.h5ad: HDF5 files need .*h5py.* Python 3.14, or run `pip install .*h5py", line)
    assert not list(tmp_path.iterdir())


def test_a_10x_directory_needs_no_hdf5_library(tmp_path):
    (tmp_path / "matrix.mtx").write_text("%%MatrixMarket matrix coordinate integer general\n1 2 2\n1 1 3\n1 2 4\n")
    (tmp_path / "peaks.bed").write_text("chr1\t100\t600\n")
    (tmp_path / "barcodes.tsv").write_text("AAAC-1\nAAAG-1\n")
    (tmp_path / "labels.csv").write_text("barcode,type\nAAAC-1,B\nAAAG-1,T\n")
    options = ["--barcodes", tmp_path / "labels.csv", "--by", "type", "--min-cells", 1]
    run_command("pseudobulk", "--cells", tmp_path, *options, "-o", tmp_path / "out")
    assert (tmp_path / "out" / "counts.tsv").read_text().split()[-2:] == ["3", "4"]
