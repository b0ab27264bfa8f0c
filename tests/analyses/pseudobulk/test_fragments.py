"""pseudobulk of fragments files against a naive count, with the barcode conventions of common programs."""

import numpy as np
import pandas as pd
import pytest

import chromlineage as cl
from chromlineage.io.parsing import text
from support import read_tsv, require_shared_data

# Unsorted, overlapping and nested.
LOCI = pd.DataFrame([("chr1", 4000, 4500), ("chr1", 0, 9000), ("chr2", 500, 900), ("chr1", 4400, 4450)]).set_axis(
    ["chrom", "start", "end"], axis=1
)


def write_library(path, barcodes, seed=0):
    rng = np.random.default_rng(seed)
    start = rng.integers(9000, size=3000)
    columns = rng.choice(["chr1", "chr2", "chrM"], 3000), start, start + rng.integers(30, 400, 3000)
    table = pd.DataFrame(dict(zip(LOCI.columns, columns, strict=True))).assign(
        barcode=rng.choice(barcodes, 3000), reads=3
    )
    path.parent.mkdir(exist_ok=True)
    path.write_text("# id=library\n" + table.to_csv(sep="\t", header=False, index=False))
    return table


def count_naively(fragments, cell_types, loci=LOCI):
    return {
        cell_type: [
            int(((group["chrom"] == chrom) & (group["start"] < end) & (group["end"] > start)).sum())
            for chrom, start, end in loci.to_numpy()
        ]
        for cell_type, group in fragments.groupby(np.asarray(cell_types, dtype=object))
    }


def compute_pseudobulk_counts(files, barcodes, loci=LOCI, **parameters):
    matrix = cl.pseudobulk(fragments=files, barcodes=barcodes, loci=loci, **{"by": "type", **parameters}).matrix
    return dict(zip(matrix.cell_types, matrix.values.T.tolist(), strict=True))


@pytest.mark.parametrize("threads", [1, 3])
def test_fragments_and_insertions(cells, tmp_path, monkeypatch, threads):
    monkeypatch.setattr(text, "BLOCK_SIZE", 9_000)
    fragments = write_library(tmp_path / "fragments", [*cells.obs_names, "AAAAAAAAAAAAAAAA-1"])
    cell_types = fragments["barcode"].map(cells.obs["type"])
    assert compute_pseudobulk_counts(tmp_path / "fragments", cells.obs, threads=threads) == count_naively(
        fragments, cell_types
    )
    insertions = pd.concat([fragments.assign(end=fragments["start"] + 1), fragments.assign(start=fragments["end"] - 1)])
    assert compute_pseudobulk_counts(tmp_path / "fragments", cells.obs, insertions=True) == count_naively(
        insertions, np.tile(cell_types, 2)
    )


@pytest.mark.parametrize(
    ("header", "row_template"),
    [
        ("barcode\ttype", "{0}\t{1}"),
        ("#barcode\ttype", "{0}\t{1}"),
        ('"","type"', '"{0}","{1}"'),  # write.csv
        ('"type"', '"{0}"\t"{1}"'),  # write.table
        (",type,barcode", "{2},{1},{0}"),  # pandas
        ("type;Cell Barcode", "{1};{0}"),
        ("Day 3,,\n,,\n,Cell,Type", ",{0},{1}"),  # a spreadsheet
    ],
)
def test_tables_of_barcodes(cells, tmp_path, header, row_template):
    fragments = write_library(tmp_path / "fragments", cells.obs_names)
    cells.obs.loc[cells.obs_names[:5], "type"] = "NA"
    rows = [row_template.format(*cell, number) for number, cell in enumerate(cells.obs["type"].items())]
    (tmp_path / "cells.txt").write_text("\n".join([header, *rows]))
    cell_types = fragments["barcode"].map(cells.obs["type"][5:])
    assert compute_pseudobulk_counts(tmp_path / "fragments", tmp_path / "cells.txt") == count_naively(
        fragments, cell_types
    )


@pytest.mark.parametrize("common_barcode_count", [2, 60], ids=["matched by barcodes", "matched by path"])
@pytest.mark.parametrize(
    "name_template", ["{0}#{1}-1", "{0}_{1}-1", "{1}-1_{0}", "{1}-1-{0}", "{0}_{1}", "{1}-1", "{1}-{2}"]
)
def test_two_libraries_with_colliding_barcodes(cells, tmp_path, name_template, common_barcode_count):
    files, fragment_tables, cell_types, barcode_rows = [], [], [], []
    for index, library in enumerate(["day1", "day10"]):
        library_labels = cells.obs["type"][index * (60 - common_barcode_count) :][:60].copy()
        library_labels[:] = np.roll(library_labels.to_numpy(), index)
        directory = f"{library} {index + 1}" if common_barcode_count == 60 else "abc"[index]
        files.append(tmp_path / directory / "fragments.tsv")
        fragment_tables.append(write_library(files[-1], library_labels.index, index))
        cell_types += fragment_tables[-1]["barcode"].map(library_labels).tolist()
        barcode_rows += [
            (name_template.format(library, barcode[:-2], index + 1), cell_type, library)
            for barcode, cell_type in library_labels.items()
        ]
    barcode_table = pd.DataFrame(barcode_rows, columns=["barcode", "type", "sample"]).iloc[
        :, : 3 if name_template == "{1}-1" else 2
    ]
    assert (
        compute_pseudobulk_counts(files, barcode_table)
        == compute_pseudobulk_counts(files[::-1], barcode_table)
        == count_naively(pd.concat(fragment_tables), cell_types)
    )


def test_unmatched_or_ambiguous_barcodes_are_rejected(cells, tmp_path):
    for name in "ab":
        write_library(tmp_path / name, cells.obs_names)
    table = cells.obs.reset_index(names="barcode")
    tagged_table = pd.concat(
        [table.assign(barcode=tag + table["barcode"]) for tag in ("north#", "south#")], ignore_index=True
    )
    mismatched_table = table.assign(barcode=table["barcode"].where(table.index < 2, "T" + table["barcode"]))
    for file_names, barcodes, message in [
        ("ab", table, "is both in"),
        ("ab", tagged_table, "libraries 'north', 'south'.*name the file"),
        ("a", pd.concat([table, table[:1]], ignore_index=True), "twice"),
        ("a", mismatched_table[2:], "match none"),
        ("a", mismatched_table, "match 2 of the 120"),
    ]:
        with pytest.raises(cl.InputError, match=message):
            compute_pseudobulk_counts([tmp_path / name for name in file_names], barcodes)
    with pytest.raises(cl.InputError, match="another genome"):
        compute_pseudobulk_counts(tmp_path / "a", table, LOCI.assign(chrom="NC_1"))


def test_real_fragments():
    directory = require_shared_data("single_cell/pbmc_fragments")
    fragments = read_tsv(directory / "fragments.tsv.gz", names=[*LOCI.columns, "barcode", "reads"])
    loci = fragments[LOCI.columns][::700].assign(end=lambda frame: frame["end"] + 5000)
    cell_types = fragments["barcode"].map(read_tsv(directory / "cells.tsv", index_col=0)["cell_type"])
    assert compute_pseudobulk_counts(
        directory / "fragments.tsv.gz", directory / "cells.tsv", loci, by="cell_type"
    ) == count_naively(fragments, cell_types, loci)
