"""Convert Galaxy collections to a sample sheet, matching their elements by name.

Each dataset is linked under its element's name, so that a message about a file names the sample. Only labels are read
from the user's table of samples: a path in it would refer to a file on the server.
"""

import argparse
import csv
import json
import re
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.names import make_file_stems
from chromlineage.io.parsing.lines import add_row_names_column, find_column
from chromlineage.io.parsing.table import read_lines
from chromlineage.io.study.samples import SHEET_COLUMN_ALIASES, infer_samples_from_columns
from chromlineage.io.trees.lineage import read_lineage

# The cell type comes last, so that one named "#1" does not turn its row into a comment.
COLUMNS = ("peaks", "signal", "states", "sample", "replicate", "batch", "condition", "cell_type")
DESIGN_COLUMNS = ("batch", "condition")
# Galaxy names an element after its file, and strips only some suffixes.
FILE_SUFFIX = re.compile(
    r"(?<=.)(\.(pk|peaks)|([._](pk|peaks|summits|fragments|segments))?"
    r"\.(\w+peak|bed|xls|tsv|bw|bigwig|bg|bdg|bedgraph|bb|bigbed|bam|cram)(\.b?gz)?)$",
    re.IGNORECASE,
)
INPUT_LABELS = {"peaks": '"Peaks"', "signal": '"Signal tracks"', "states": '"Chromatin state tracks"'}
SampleKey = tuple[str, str]
Row = dict[str, str]


def read_table(table: Path) -> list[Row]:
    """Read the table of samples by its header, or else as two columns: sample and cell type."""
    lines = [line for line in read_lines(table) if not line.is_comment]
    if not lines:
        raise InputError("lists no samples", table)
    header = add_row_names_column(lines[0], lines[1:])
    column_indices = {label: find_column(header, *SHEET_COLUMN_ALIASES[label]) for label in COLUMNS[3:]}
    columns = {"sample": 0, "cell_type": 1}
    if column_indices["cell_type"] is not None:
        columns = {"sample": 0} | {label: column for label, column in column_indices.items() if column is not None}
        lines = lines[1:]
    rows: dict[str, Row] = {}
    for line in lines:
        row = {label: line[column] for label, column in columns.items()}
        if (existing_row := rows.setdefault(FILE_SUFFIX.sub("", row["sample"]), row)) | {
            "sample": row["sample"]
        } != row:
            conflict = "cell types" if existing_row["cell_type"] != row["cell_type"] else "rows that differ"
            raise InputError(f"gives {row['sample']!r} two {conflict}", table, line.number)
    return list(rows.values())


def parse_sample_key(names: list[str], cell_types: dict[str, str] | None) -> SampleKey:
    """Return the cell type and replicate of an element, given its name at each level of its collection."""
    name, replicate = names[0], " ".join(names[1:])
    if cell_types is None and not replicate:
        (sample,) = infer_samples_from_columns([name])
        return sample.cell_type, sample.replicate
    if cell_types is None or (name not in cell_types and name in cell_types.values()):
        return name, replicate
    if not cell_types.get(name):
        raise InputError(f"the table of samples gives no cell type for the element {name!r}; add a row for it")
    return cell_types[name], " ".join(names)


def strip_common_suffix(names: Collection[str], valid_names: Collection[str]) -> dict[str, str]:
    """Strip a suffix common to all `names`, such as `.atac.sig`, if they match `valid_names` only without it.

    A single name is not stripped: `B.PC` may be a different cell type from `B`.
    """

    def strip_suffix(suffix: str) -> dict[str, str]:
        return {name: name.removesuffix(suffix) for name in names}

    def count_valid_names(suffix: str) -> int:
        return sum(
            name in valid_names or parse_sample_key([name], None)[0] in valid_names
            for name in strip_suffix(suffix).values()
        )

    if len(names) == 1 or count_valid_names(""):
        return strip_suffix("")
    first_name = min(names)
    suffixes = [first_name[separator.start() :] for separator in re.finditer(r"(?<=.)[._ -]", first_name)]
    common_suffixes = [suffix for suffix in reversed(suffixes) if all(name[1:].endswith(suffix) for name in names)]
    return strip_suffix(max(["", *common_suffixes], key=count_valid_names))


def read_tree_names(tree: Path | None) -> list[str]:
    with suppress(InputError):  # the tool reports an invalid tree itself
        return list(read_lineage(tree).names) if tree else []
    return []


def read_elements(elements: Path) -> dict[str, list[tuple[list[str], str]]]:
    """Return the names and path of each element by role, peaks first. Each line is a JSON list [role, names, path]."""
    rows = [json.loads(line) for line in elements.read_text(encoding="utf-8").splitlines() if line.strip()]
    elements_by_role = defaultdict(list)
    for role, identifiers, path in rows:
        if identifiers:
            elements_by_role[role].append(([FILE_SUFFIX.sub("", identifier) for identifier in identifiers], path))
    form_roles = [role for role in INPUT_LABELS if any(row[0] == role for row in rows)] or list(INPUT_LABELS)
    if not elements_by_role:
        raise InputError(f"choose a collection that is not empty for {' or '.join(map(INPUT_LABELS.get, form_roles))}")
    return {role: elements_by_role[role] for role in INPUT_LABELS if role in elements_by_role}


def validate_track_names(files: dict[str, dict[SampleKey, str]]) -> None:
    """Raise for a track whose name matches no peak file: that is a misspelling, not another cell type."""
    peak_cell_types = {cell_type for cell_type, _ in files.get("peaks", ())}
    for role, samples in files.items():
        if peak_cell_types and (unmatched := sorted({cell_type for cell_type, _ in samples} - peak_cell_types)):
            raise InputError(
                f"{INPUT_LABELS[role]} has {format_name_list(unmatched, 3)}, "
                f'but "Peaks" has only {format_name_list(sorted(peak_cell_types), 4)}. '
                'Rename the elements to match, or give each its cell type in a "Table of samples"'
            )


def link_datasets(files: dict[str, dict[SampleKey, str]], design: dict[SampleKey, Row], directory: Path) -> list[Row]:
    rows: dict[SampleKey, Row] = defaultdict(dict)
    for role, paths in files.items():
        (directory / role).mkdir()
        labels = {sample: "\t".join(sample) for sample in paths}
        stems = make_file_stems(labels.values())
        for sample, path in paths.items():
            link = f"{role}/{stems[labels[sample]]}"
            (directory / link).symlink_to(path)
            # With batches or conditions every row needs these labels, so each sample gets its cell type's states.
            applies_to_all_replicates = role == "states" and sample not in design
            for target_key in [key for key in design if applies_to_all_replicates and key[0] == sample[0]] or [sample]:
                rows[target_key][role] = link
    return [{**row, **design.get(key, {}), "cell_type": key[0], "replicate": key[1]} for key, row in rows.items()]


def write_sheet(rows: Iterable[Row], sheet: Path) -> None:
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, delimiter="\t", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def stage_samples(elements: Path, sheet: Path, table: Path | None = None, tree: Path | None = None) -> None:
    rows_by_name = {FILE_SUFFIX.sub("", row["sample"]): row for row in read_table(table)} if table else {}
    cell_types = {name: row["cell_type"] for name, row in rows_by_name.items()} if table else None
    valid_names = {*cell_types, *cell_types.values()} if cell_types else set(read_tree_names(tree))
    files: dict[str, dict[SampleKey, str]] = defaultdict(dict)
    design: dict[SampleKey, Row] = {}
    for role, members in read_elements(elements).items():
        stripped_names = strip_common_suffix({names[0] for names, _ in members}, valid_names)
        for (name, *nested_names), path in members:
            if (sample := parse_sample_key([stripped_names[name], *nested_names], cell_types)) in files[role]:
                raise InputError(f"{INPUT_LABELS[role]} has {' '.join(sample).strip()!r} twice; rename or remove one")
            files[role][sample] = path
            if labels := {
                label: text
                for label, text in rows_by_name.get(stripped_names[name], {}).items()
                if label in DESIGN_COLUMNS
            }:
                design[sample] = labels
        if role == "peaks" and not table:
            valid_names = {cell_type for cell_type, _ in files[role]}
    validate_track_names(files)
    write_sheet(link_datasets(files, design, sheet.parent), sheet)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sheet", type=Path)
    parser.add_argument("--elements", type=Path, help="if omitted, the samples are the columns of a matrix")
    parser.add_argument("--table", type=Path, help="each sample's name and cell type, and any further labels")
    parser.add_argument("--tree", type=Path, help="identifies the cell type within the names of the peak files")
    options = parser.parse_args()
    try:
        if options.elements:
            stage_samples(**vars(options))
        else:
            write_sheet(read_table(options.table), options.sheet)
    except InputError as error:
        sys.exit(f"Error: {error}")
