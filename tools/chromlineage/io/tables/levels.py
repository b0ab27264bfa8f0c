"""The levels.tsv format: `##` lines with JSON metadata of the study and of each sample, then a matrix."""

import json
from itertools import takewhile
from pathlib import Path

import numpy as np

from chromlineage.core.errors import InputError
from chromlineage.core.levels import Levels
from chromlineage.core.samples import Sample
from chromlineage.io.parsing.text import PathLike, open_text, reject_pipe
from chromlineage.io.provenance import record_input_provenance
from chromlineage.io.tables.matrix import read_signal
from chromlineage.io.writing.output import FORMAT_VERSION
from chromlineage.io.writing.writers import render_matrix

LevelsSource = PathLike | Levels
_STUDY_PREFIX, _SAMPLE_PREFIX = "##levels=", "##sample="
_SAMPLE_FIELDS = ("sample", "cell_type", "replicate", "batch", "condition")


@record_input_provenance
def read_levels(source: LevelsSource) -> Levels:
    """Read normalized log2 accessibility.

    Parameters
    ----------
    source
        The path of the `levels.tsv` that `levels` writes, or a `Levels`, which is returned unchanged.

    Returns
    -------
    Levels
        The values, shape (locus_count, sample_count), with the samples and their normalization metadata.
    """
    if isinstance(source, Levels):
        return source
    reject_pipe(source)
    with open_text(source) as text:
        lines = list(takewhile(lambda line: line.startswith("##"), text))
    if not lines or not lines[0].startswith(_STUDY_PREFIX):
        raise InputError("is not the levels.tsv that `levels` writes; run that tool on the counts or signal", source)
    matrix = read_signal(source)
    try:
        study_record, *sample_records = (json.loads(line.partition("=")[2]) for line in lines)
        samples = tuple(Sample(**{name: record[name] for name in _SAMPLE_FIELDS}) for record in sample_records)
        size_factors, detection_limits = (
            np.array([float(record[name]) for record in sample_records]) for name in ("depth", "floor")
        )
        values = matrix.select_cell_types([sample.column for sample in samples]).values
        return Levels(
            matrix.loci,
            samples,
            values,
            study_record["evidence"],
            size_factors,
            detection_limits,
            study_record["reference"],
        )
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(
            "its ## metadata lines do not match its columns; it is corrupt or was edited", source
        ) from error


def write_levels(levels: Levels, path: Path) -> None:
    study_record = {"format_version": FORMAT_VERSION, "evidence": levels.evidence, "reference": levels.reference}
    lines = [_STUDY_PREFIX + json.dumps(study_record)]
    for sample, size_factor, detection_limit in zip(
        levels.samples, levels.depths, levels.detection_limits, strict=True
    ):
        sample_record = {name: getattr(sample, name) for name in _SAMPLE_FIELDS} | {
            "depth": size_factor,
            "floor": detection_limit,
        }
        lines.append(_SAMPLE_PREFIX + json.dumps(sample_record))
    with path.open("wb") as file:
        file.write("\n".join([*lines, ""]).encode())
        file.writelines(render_matrix(levels.loci, [sample.column for sample in levels.samples], levels.values))
