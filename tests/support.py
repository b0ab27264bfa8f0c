"""Helpers that many tests share."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from chromlineage.cli.main import cli
from chromlineage.core.grouping import Grouping
from chromlineage.core.loci import Intervals, Loci
from chromlineage.core.matrix import Matrix

ROOT = Path(__file__).resolve().parent.parent
TEST_DATA = ROOT / "test-data"


def require_shared_data(name):
    """Return a path under ../shared/data, or skip the test if it does not exist."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"needs ../shared/data/{name}")
    return path


def require_program(name):
    """Return the path of an external program, or skip the test if it is not installed."""
    return shutil.which(name) or pytest.skip(f"needs the program {name}")


def run_command(*arguments, expected_exit_code=0):
    """Run a command in this process, assert its exit code, and return its output."""
    result = CliRunner().invoke(cli, [str(argument) for argument in arguments], catch_exceptions=False)
    assert result.exit_code == expected_exit_code, result.output
    return result.output


def read_tsv(path, **options):
    return pd.read_csv(path, sep="\t", keep_default_na=False, na_values=["NA"], **options)


def make_loci(locus_count):
    start = np.arange(locus_count) * 1000
    return Loci.from_intervals(Intervals(("chr1",), np.zeros(locus_count, np.int32), start, start + 500))


def make_calls(values, cell_types=None):
    values = np.asarray(values, dtype=bool)
    names = cell_types or [f"c{column}" for column in range(values.shape[1])]
    return Matrix(make_loci(len(values)), tuple(names), values)


def make_groups(codes):
    codes = np.asarray(codes)
    return Grouping(make_loci(len(codes)), tuple(f"g{code}" for code in range(codes.max() + 1)), codes)
