"""Readers of a study's samples: from a sample sheet, Snapshot's list, a mapping, or peak files alone."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from chromlineage.core.errors import InputError, SettingError, format_name_list
from chromlineage.core.limits import MAX_LIST_LINES
from chromlineage.core.log import log
from chromlineage.core.names import get_natural_sort_key, sort_naturally
from chromlineage.core.provenance import WarningScope
from chromlineage.core.samples import Sample, group_by_cell_type
from chromlineage.io.intervals.peaks import PeaksSource, read_peaks
from chromlineage.io.parsing.fields import MISSING_VALUES, clean_name, normalize_label
from chromlineage.io.parsing.file_types import log_format, report_wrong_file_type
from chromlineage.io.parsing.lines import Line, add_row_names_column, find_column
from chromlineage.io.parsing.table import Source, describe_source, read_lines
from chromlineage.io.parsing.text import PathLike
from chromlineage.io.tables.matrix import validate_cell_type_names

SamplesSource = Source | Sequence[PathLike] | Sequence[Sample] | Mapping[str, PeaksSource | list[PeaksSource]]
FILE_COLUMNS = ("peaks", "signal", "states")
LABEL_COLUMNS = ("replicate", "sample", "batch", "condition")
SHEET_COLUMN_ALIASES = {
    "cell_type": ("celltype", "celltypes", "cell"),
    "sample": ("sample", "sampleid", "samplename", "column"),
    "batch": ("batch",),
    "condition": ("condition",),
    "peaks": ("peaks", "peak", "peakfile", "peaksfile"),
    "signal": ("signal", "signals", "signalfile", "bigwig"),
    "states": ("states", "state", "statefile", "statesfile"),
    "replicate": ("replicate", "replicates", "rep"),
}
_PEAK_FILE_SUFFIX = re.compile(
    r"(?:[._](?:peaks|pk|summits))?\.(?:bed|\w+peak|xls|txt|tsv|csv|dat)(?:\.b?gz)?$", re.IGNORECASE
)
_REPLICATE_NAME = re.compile(r"(.+?)[_. -](rep[_.]?[0-9]+)", re.IGNORECASE)


def read_samples(source: SamplesSource | None, roles: Collection[str] = FILE_COLUMNS) -> list[Sample]:
    """Read the samples, sorted by cell type and replicate, and check that their files of `roles` exist."""
    samples, errors = collect_samples_and_errors(source, roles)
    if errors:
        raise errors[0]
    return samples


def collect_samples_and_errors(
    source: SamplesSource | None, roles: Collection[str] = FILE_COLUMNS, *, keep_raw_paths: bool = False
) -> tuple[list[Sample], list[InputError]]:
    """Return the samples and the errors of all rows. Raise only if `source` cannot be read at all.

    `keep_raw_paths` leaves a sheet's paths unresolved, for a workflow engine that locates the files itself.
    """
    if source is None or (isinstance(source, Sequence | Mapping) and not source):
        raise SettingError("--samples is missing; provide a sample sheet or peak files")
    name = describe_source(source, "samples")
    rows: Sequence[tuple[Sample, int | None]]
    if isinstance(source, Mapping):
        rows = [(sample, None) for sample in _iter_mapping_samples(source)]
    elif isinstance(source, str | os.PathLike | pd.DataFrame):
        rows = _read_sheet(source, name, keep_raw_paths)
    else:
        rows = [(sample, None) for sample in _infer_samples_from_files(source)]
    samples = _assign_replicate_labels([sample for sample, _ in rows if sample.cell_type])
    validate_cell_type_names(list(group_by_cell_type(samples)), name)
    return samples, list(_iter_sample_errors(rows, roles, name))


def infer_samples_from_columns(columns: Sequence[str]) -> list[Sample]:
    """Return a sample per column name: `B_REP1` and `B_REP2` are replicates of `B`, as in nf-core."""
    matches = [(name, _REPLICATE_NAME.fullmatch(name.split(".mLb.")[0])) for name in columns]
    return [Sample(match[1], match[2]) if match else Sample(name) for name, match in matches]


def get_sample_sort_key(sample: Sample) -> tuple[object, ...]:
    files = [getattr(sample, role) for role in FILE_COLUMNS]
    paths = [get_natural_sort_key(str(file) if isinstance(file, Path) else "") for file in files]
    return (
        get_natural_sort_key(sample.cell_type),
        get_natural_sort_key(sample.replicate),
        get_natural_sort_key(sample.sample),
        *paths,
    )


def list_sample_files(samples: Sequence[Sample]) -> list[Path]:
    return [file for sample in samples for role in FILE_COLUMNS if isinstance(file := getattr(sample, role), Path)]


def build_sample_sheet(samples: Sequence[Sample], *, absolute: bool) -> pd.DataFrame:
    """Return `samples` as a sample sheet with all columns, and with absolute paths if `absolute`."""

    def format_path(file: object) -> str:
        if not isinstance(file, Path):
            return ""
        return str(file.absolute()) if absolute else re.sub(r"^([a-z][a-z0-9]+):/", r"\1://", str(file))

    table = pd.DataFrame(
        [(sample.cell_type, sample.replicate) for sample in samples], columns=["cell_type", "replicate"]
    )
    for role in FILE_COLUMNS:
        table[role] = [format_path(getattr(sample, role)) for sample in samples]
    return table.assign(**{label: [getattr(sample, label) for sample in samples] for label in LABEL_COLUMNS[1:]})


def resolve_reference_condition(sample_conditions: Collection[str], reference: str | None) -> str:
    """Return the condition whose samples define the lineage: `reference`, which is optional if there is only one."""
    conditions = sort_naturally(sample_conditions)
    if reference is None and len(conditions) > 1:
        raise SettingError(
            f"the samples have the conditions {format_name_list(conditions)}; select one with --reference"
        )
    if reference is not None and reference not in conditions:
        hint = (
            f"the conditions are {format_name_list(conditions)}"
            if any(conditions)
            else "the sample sheet has no column `condition`"
        )
        raise SettingError(f"--reference {reference!r} is not the condition of any sample; {hint}")
    return reference or "".join(conditions)


def select_reference_samples(samples: Sequence[Sample], reference: str | None) -> list[Sample]:
    condition = resolve_reference_condition({sample.condition for sample in samples}, reference)
    return [sample for sample in samples if sample.condition == condition]


@report_wrong_file_type("a sample sheet", "samples")
def _read_sheet(source: Source, name: str, keep_raw_paths: bool) -> list[tuple[Sample, int | None]]:
    directory = Path() if isinstance(source, pd.DataFrame) else Path(source).parent
    if isinstance(source, pd.DataFrame) and pd.api.types.is_string_dtype(source.index):
        # Row names are the sample names, as in an AnnData's `obs`, unless a column or the index name overrides that.
        source = source.reset_index(names=[source.index.name or ""], allow_duplicates=True)
    columns, column_count, lines = _detect_sheet_layout(read_lines(source, MAX_LIST_LINES), directory, name)
    rows: list[tuple[Sample, int | None]] = []
    for line in lines:
        if line.is_comment:
            log.info("%s, line %d: skipped as a comment", name, line.number)
            continue
        if len(line.fields) > column_count:
            raise InputError(
                f"has {len(line.fields)} fields, but the sheet has {column_count} columns", name, line.number
            )
        fields = {role: line[column] for role, column in columns.items()}
        raw_paths = {role: fields[role] for role in FILE_COLUMNS if fields.get(role, "") not in (*MISSING_VALUES, "-")}
        files: dict[str, Any] = {
            role: Path(text) if keep_raw_paths else _resolve_path(text, directory) for role, text in raw_paths.items()
        }
        labels: dict[str, Any] = {
            label: fields[label] for label in LABEL_COLUMNS if fields.get(label, "") not in _get_missing_values(label)
        }
        rows.append((Sample(fields["cell_type"], **(labels | files)), line.number))
    if not rows:
        raise InputError("lists no samples", name)
    return rows


def _get_missing_values(label: str) -> Collection[str]:
    """Return the values that mean missing in the column `label`. A sample may be named NA, and a condition None."""
    return MISSING_VALUES if label in ("replicate", "batch") else ("",)


def _detect_sheet_layout(lines: list[Line], directory: Path, name: str) -> tuple[dict[str, int], int, list[Line]]:
    """Return each role's column index, the column count, and the lines below the header."""
    for line_index, candidate in enumerate(lines):
        if find_column(candidate, *SHEET_COLUMN_ALIASES["cell_type"], *SHEET_COLUMN_ALIASES["sample"]) is None:
            continue
        header, rows_below = add_row_names_column(candidate, lines[line_index + 1 :]), lines[line_index + 1 :]
        column_by_role = {
            role: index
            for role, names in SHEET_COLUMN_ALIASES.items()
            if (index := find_column(header, *names)) is not None
        }
        if not header[0] and all(row[0] for row in rows_below) and not all(row[0].isdecimal() for row in rows_below):
            column_by_role.setdefault("sample", 0)  # R's and pandas' tables of samples have them as row names
        if "cell_type" not in column_by_role and "sample" in column_by_role and set(column_by_role) & set(FILE_COLUMNS):
            column_by_role["cell_type"] = column_by_role.pop("sample")
        if "cell_type" in column_by_role and len(column_by_role) > 1:
            if ignored_columns := [
                field for index, field in enumerate(header.fields) if field and index not in column_by_role.values()
            ]:
                log.warning(
                    "%s: ignoring the column %s",
                    name,
                    format_name_list(ignored_columns),
                    scope=WarningScope.SAMPLE_SHEET,
                )
            log_format(name, "sample sheet")
            return column_by_role, len(header.fields), rows_below
    rows = [row for row in lines if not row.is_comment]
    if rows and all(re.search(r"[./]\D", row[1]) or os.path.isfile(directory / row[1]) for row in rows):  # noqa: PTH113
        log_format(name, "Snapshot's list")
        return {"cell_type": 0, "peaks": 1, "signal": 2, "states": 3}, 4, rows
    cause = "expected a header with cell_type and any of sample, peaks, signal and states"
    raise InputError(cause, name, rows[0].number if rows else None)


def _resolve_path(text: str, directory: Path) -> Path:
    return directory / (Path.home() / text[2:] if text.startswith("~/") else text)


def _iter_mapping_samples(peaks: Mapping[str, PeaksSource | list[PeaksSource]]) -> Iterator[Sample]:
    for cell_type, sources in peaks.items():
        for source in sources if isinstance(sources, list) else [sources]:
            loaded = Path(source) if isinstance(source, str | os.PathLike) else read_peaks(source)
            yield Sample(clean_name(str(cell_type)), peaks=loaded)


def _infer_samples_from_files(files: Sequence[PathLike] | Sequence[Sample]) -> list[Sample]:
    """Return a cell type per file, named by its stem and by as many parent directories as make the name unique."""
    paths = [Path(file) for file in files if not isinstance(file, Sample)]
    if not paths:
        return [file for file in files if isinstance(file, Sample)]
    parts = [(*path.absolute().parent.parts[1:], _PEAK_FILE_SUFFIX.sub("", path.name) or path.name) for path in paths]
    names = [part[-1] for part in parts]
    for depth in range(2, max(map(len, parts)) + 1):
        counts = Counter(names)
        names = ["/".join(part[-depth:]) if counts[name] > 1 else name for name, part in zip(names, parts, strict=True)]
    if duplicates := [str(path) for path, name in zip(paths, names, strict=True) if names.count(name) > 1]:
        raise InputError(
            f"{format_name_list(duplicates)} would get the same cell type name; name them in a sample sheet"
        )
    return [Sample(clean_name(name), peaks=path) for name, path in zip(names, paths, strict=True)]


def _assign_replicate_labels(samples: list[Sample]) -> list[Sample]:
    """Sort `samples`, and assign a label to each replicate of a cell type."""
    sorted_samples = sorted(samples, key=get_sample_sort_key)
    for indices in group_by_cell_type(sorted_samples).values():
        label_counts = Counter(sorted_samples[index].replicate for index in indices)
        unused_labels = (label for number in range(1, len(indices) + 1) if (label := str(number)) not in label_counts)
        for index in indices if len(indices) > 1 else ():
            sample = sorted_samples[index]
            # Replicate numbering often restarts in each condition or batch.
            is_duplicate = sample.replicate and label_counts[sample.replicate] > 1
            label = (
                "_".join(filter(None, [sample.condition, sample.batch, sample.replicate]))
                if is_duplicate
                else sample.replicate
            )
            sorted_samples[index] = replace(sample, replicate=label or sample.sample or next(unused_labels))
    return sorted(sorted_samples, key=get_sample_sort_key)


def _iter_sample_errors(
    rows: Sequence[tuple[Sample, int | None]], roles: Collection[str], name: str
) -> Iterator[InputError]:
    seen: set[tuple[object, ...]] = set()
    label_by_key: dict[tuple[str, str], str] = {}
    used_labels = {label for sample, _ in rows for label in LABEL_COLUMNS[1:] if getattr(sample, label)}
    row_counts = Counter(sample.cell_type for sample, _ in rows)
    has_files = any(getattr(sample, role) is not None for sample, _ in rows for role in FILE_COLUMNS)
    for sample, line in rows:
        files = {role: file for role in FILE_COLUMNS if (file := getattr(sample, role)) is not None}
        is_table_column = sample.sample or (not has_files and (sample.replicate or row_counts[sample.cell_type] == 1))
        causes = (
            []
            if files or is_table_column
            else [f"{sample.cell_type!r} has no file, and no `sample` that names a column"]
        )
        if not sample.cell_type:
            causes.append("the cell type is missing")
        causes += [
            f"the {label} is missing" for label in LABEL_COLUMNS if label in used_labels and not getattr(sample, label)
        ]
        for label in ("cell_type", "batch", "condition"):
            text = getattr(sample, label)
            if (first_text := label_by_key.setdefault((label, normalize_label(text)), text)) != text:
                difference = "differ only in case, character width or a trailing period"
                causes.append(f"{text!r} and {first_text!r} {difference}; spell them the same")
        paths = {role: file for role, file in files.items() if isinstance(file, Path)}
        causes += [
            f"the {role} file of {sample.name!r} does not exist: {file}"
            for role, file in paths.items()
            if role in roles and not os.path.exists(file)  # noqa: PTH110 (pathlib raises on a name that is too long)
        ]
        # Replicates often share one segmentation, but a duplicated peaks file would inflate replicate agreement.
        keys: dict[tuple[object, ...], str] = (
            {(sample.cell_type, sample.replicate, sample.condition, sample.batch): "replicate"}
            if sample.replicate
            else {}
        )
        if sample.sample:
            if ("sample", sample.sample) in seen:
                causes.append(f"the sample {sample.sample!r} is listed twice")
            seen.add(("sample", sample.sample))
        if "peaks" in paths:
            keys[sample.cell_type, "peaks", os.path.realpath(paths["peaks"])] = "peaks file"
        causes += [
            f"{sample.cell_type!r} has the same {description} twice" for key, description in keys.items() if key in seen
        ]
        seen.update(keys)
        yield from (InputError(cause, name if line else None, line) for cause in causes)
