"""limma-voom, from Debian's r-bioc-limma and r-bioc-edger."""

import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class VoomResult:
    """Both arrays are contrasts × loci."""

    log2_fold_change: np.ndarray
    q: np.ndarray
    cpu_seconds: float


def run_voom(counts: Path, sheet: pd.DataFrame, contrasts: Sequence[Sequence[str]]) -> VoomResult:
    """Run limma-voom. Each contrast is (denominator, numerator), both values of the `cell_type` column of `sheet`."""
    with tempfile.TemporaryDirectory() as temporary_directory:
        sheet_path, output_path = Path(temporary_directory) / "sheet.tsv", Path(temporary_directory) / "out.txt"
        sheet.to_csv(sheet_path, sep="\t", index=False)
        script, contrast_formulas = (
            Path(__file__).with_name("voom.R"),
            [f"{numerator}-{denominator}" for denominator, numerator in contrasts],
        )
        seconds = float(
            subprocess.check_output(["Rscript", script, counts, sheet_path, output_path, *contrast_formulas])
        )
        return VoomResult(*np.split(np.loadtxt(output_path).T, 2), seconds)
