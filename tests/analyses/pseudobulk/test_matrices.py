"""pseudobulk of matrices in every format, against pandas' sums of the dense matrix."""

import gzip
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.io
from scipy import sparse

import chromlineage as cl
from chromlineage.io.cells import entries
from support import TEST_DATA, read_tsv, require_shared_data, run_command

anndata, h5py, hdf5plugin = map(pytest.importorskip, ("anndata", "h5py", "hdf5plugin"))


def compute_expected_counts(cells, *columns):
    sample_names = cells.obs[list(columns)].astype(str).agg("_".join, axis=1)
    return cells.to_df().groupby(sample_names.to_numpy()).sum().T.astype(int).to_dict()


def compute_pseudobulk_counts(source, **parameters):
    table = cl.pseudobulk(source, **{"by": "type", **parameters}).matrix.to_frame()
    return table.set_index("id").iloc[:, 3:].to_dict()


def write_h5ad(cells, path, **options):
    cells.write_h5ad(path, **options)
    return path


def build_multiome(cells):
    """Add two genes, and return the features × cells matrix, the feature names and the feature types."""
    matrix = sparse.vstack([np.full((2, cells.n_obs), 7), cells.X.T]).astype(np.int32).tocsc()
    return matrix, ["ENSG01", "RP11-34-50", *cells.var_names], ["Gene Expression"] * 2 + ["Peaks"] * cells.n_vars


@pytest.mark.parametrize("convert_matrix", [sparse.csr_matrix, sparse.csc_matrix, lambda matrix: matrix.toarray()])
@pytest.mark.parametrize("compression", [None, "gzip"])
def test_anndata_as_object_file_and_backed(cells, tmp_path, monkeypatch, convert_matrix, compression):
    monkeypatch.setattr(entries, "ENTRIES_PER_CHUNK", 97)
    expected_counts = compute_expected_counts(cells, "type")
    cells.X = convert_matrix(cells.X)
    path = write_h5ad(cells, tmp_path / "dataset.dat", compression=compression)
    assert (
        compute_pseudobulk_counts(cells)
        == compute_pseudobulk_counts(path)
        == compute_pseudobulk_counts(anndata.read_h5ad(path, backed="r"))
        == expected_counts
    )
    assert compute_pseudobulk_counts(cells[::2]) == compute_expected_counts(cells[::2], "type")


def test_blosc_compressed_matrix_as_in_snapatac2(cells, tmp_path):
    with h5py.File(write_h5ad(cells, tmp_path / "cells.h5ad"), "a") as file:
        file.create_dataset("X/data", data=file["X"].pop("data")[:], **hdf5plugin.Blosc("zstd"))
    # In a new process, since this one has loaded the filter.
    arguments = ["pseudobulk", "--cells", "cells.h5ad", "--by", "type", "-o", "out"]
    subprocess.run([sys.executable, "-m", "chromlineage", *arguments], cwd=tmp_path, check=True)
    assert read_tsv(tmp_path / "out" / "counts.tsv", index_col="id").iloc[:, 3:].to_dict() == compute_expected_counts(
        cells, "type"
    )


def test_normalized_values_are_rejected_and_a_count_layer_is_read(cells, tmp_path):
    expected_counts = compute_expected_counts(cells, "type")
    cells.layers["counts"], cells.raw = cells.X.copy(), cells.copy()
    cells.X = cells.X.log1p()
    for source in cells, write_h5ad(cells, tmp_path / "cells.h5ad"):
        with pytest.raises(cl.InputError, match=r"not counts.*'raw', 'counts'"):
            compute_pseudobulk_counts(source)
        with pytest.raises(cl.InputError, match="no layer 'count'"):
            compute_pseudobulk_counts(source, layer="count")
        assert (
            compute_pseudobulk_counts(source, layer="counts")
            == compute_pseudobulk_counts(source, layer="raw")
            == expected_counts
        )


@pytest.mark.parametrize("value", [-1, np.nan, np.inf, 1e12])
def test_other_values_that_are_not_counts(cells, value):
    cells.X.data[5] = value
    with pytest.raises(cl.InputError, match="not counts"):
        compute_pseudobulk_counts(cells)


def test_10x_hdf5_of_a_multiome(cells, tmp_path):
    matrix, names, feature_types = build_multiome(cells)
    with h5py.File(tmp_path / "matrix.h5", "w") as file:
        numeric_datasets = {
            "data": matrix.data,
            "indices": matrix.indices,
            "indptr": matrix.indptr,
            "shape": matrix.shape,
        }
        string_datasets = {"barcodes": cells.obs_names, "features/id": names, "features/feature_type": feature_types}
        for name, values in (
            numeric_datasets | {name: np.array(list(strings), "S") for name, strings in string_datasets.items()}
        ).items():
            file[f"matrix/{name}"] = values
    assert compute_pseudobulk_counts(tmp_path / "matrix.h5", barcodes=cells.obs[::-1]) == compute_expected_counts(
        cells, "type"
    )
    with pytest.raises(cl.InputError, match="give a table of barcodes"):
        compute_pseudobulk_counts(tmp_path / "matrix.h5")


@pytest.mark.parametrize("is_multiome", [False, True])
def test_10x_directory(cells, tmp_path, is_multiome):
    matrix, names, feature_types = build_multiome(cells)
    scipy.io.mmwrite(tmp_path / "matrix.mtx", matrix if is_multiome else matrix[2:], comment="metadata_json: {}")
    (tmp_path / "barcodes.tsv").write_text("\n".join(cells.obs_names))
    if is_multiome:  # as GEO has it
        (tmp_path / "features.tsv").write_text(
            "".join(
                f"{name}\t{name}\t{feature_type}\n" for name, feature_type in zip(names, feature_types, strict=True)
            )
        )
        for file in list(tmp_path.iterdir()):
            (tmp_path / f"GSM1_{file.name}.gz").write_bytes(gzip.compress(file.read_bytes()))
            file.unlink()
    else:
        (tmp_path / "peaks.bed").write_text("\n".join(cells.var_names.str.replace("[:-]", "\t", regex=True)))
    assert compute_pseudobulk_counts(tmp_path, barcodes=cells.obs) == compute_expected_counts(cells, "type")
    if not is_multiome:
        (tmp_path / "matrix.mtx").write_text("".join((tmp_path / "matrix.mtx").read_text().splitlines(True)[:-3]))
        with pytest.raises(cl.InputError, match="number of entries differs"):
            compute_pseudobulk_counts(tmp_path, barcodes=cells.obs)


def test_peaks_are_parsed_from_names_or_columns_and_genes_are_rejected(cells):
    loci = cl.pseudobulk(cells, by="type").matrix.loci.to_frame()
    for names, columns in (cells.var_names.str.replace(":", "-"), []), (np.arange(40).astype(str), loci.columns[:3]):
        cells.var = loci[columns].set_axis(pd.Index(names, dtype=object))
        assert cl.pseudobulk(cells, by="type").matrix.loci.format_regions().tolist() == loci["id"].tolist()
    cells.var["feature_types"] = "Gene Expression"
    with pytest.raises(cl.InputError, match="has no peaks"):
        compute_pseudobulk_counts(cells)


def test_gene_symbols_that_match_the_peak_pattern_are_excluded(cells):
    peaks, genes = cells.var_names.str.replace(":", "-").tolist(), ["IGHV1-2-5", *(f"GENE{n}" for n in range(39))]
    cells.var_names = pd.Index(genes[:10] + peaks[10:], dtype=object)
    assert cl.pseudobulk(cells, by="type").matrix.loci.ids.tolist() == peaks[10:]
    cells.var_names = pd.Index(genes, dtype=object)
    with pytest.raises(cl.InputError, match="has no peaks"):
        compute_pseudobulk_counts(cells)


def test_columns_that_split_a_cell_type(cells):
    assert compute_pseudobulk_counts(cells, replicate="donor") == compute_expected_counts(cells, "type", "donor")
    cells.obs["drug"] = np.resize(["None", "LPS"], 120)
    assert compute_pseudobulk_counts(cells, condition="drug") == compute_expected_counts(cells, "type", "drug")
    del cells.obs["drug"]
    cells.obs["Batch"] = cells.obs["donor"]
    assert cl.pseudobulk(cells, by="type").samples.iloc[0].to_dict() == {
        "sample": "10_d1",
        "cell_type": "10",
        "batch": "d1",
    }
    assert compute_pseudobulk_counts(cells, pool=True) == compute_expected_counts(cells, "type")
    with pytest.raises(cl.InputError, match="no column 'types'; is it 'type'"):
        compute_pseudobulk_counts(cells, by="types")
    with pytest.raises(cl.InputError, match="'B' and 'b'"):
        compute_pseudobulk_counts(cells, barcodes=cells.obs.assign(type=np.resize(["B", "b"], 120)))
    with pytest.raises(cl.SettingError, match=r"--by.*'type', 'donor'"):
        compute_pseudobulk_counts(cells, by=None)


def test_unlabelled_cells_and_small_cell_types_are_counted_and_named(cells, tmp_path, caplog):
    cells.obs["type"] = np.r_[np.full(4, np.nan), np.full(3, 7), np.arange(113) % 2]
    result = cl.pseudobulk(write_h5ad(cells, tmp_path / "cells.h5ad"), by="type")
    assert result.cells[["sample", "cells", "used"]].to_numpy().tolist() == [
        ["0", 57, True],
        ["1", 56, True],
        ["7", 3, False],
    ]
    assert result.samples["cell_type"].tolist() == ["0", "1"]
    assert (result.counts["unlabelled_cells"], result.counts["small_cell_types"]) == (4, ["7"])
    assert cells.obs_names[0] in caplog.text and "'7' (3)" in caplog.text


def test_files_that_cannot_be_read(cells, tmp_path):
    intact_content = write_h5ad(cells, tmp_path / "whole.h5ad").read_bytes()
    for content, message in (
        (intact_content[:-999], "truncated"),
        (gzip.compress(intact_content), "gunzip"),
        (b"a\tb\n", "not a matrix"),
    ):
        (tmp_path / "bad.h5ad").write_bytes(content)
        with pytest.raises(cl.InputError, match=rf"bad\.h5ad: .*{message}"):
            compute_pseudobulk_counts(tmp_path / "bad.h5ad")
    with h5py.File(write_h5ad(cells, tmp_path / "linked.h5ad"), "a") as file:
        del file["X"]
        file["X"] = h5py.ExternalLink("whole.h5ad", "X")
    with pytest.raises(cl.InputError, match="other files"):
        compute_pseudobulk_counts(tmp_path / "linked.h5ad")


@pytest.mark.parametrize(("name", "columns"), [("progenitors", ["cell_type"]), ("cortex", ["cell_type", "batch"])])
def test_real_cells_equal_anndatas_sums(name, columns):
    cells = anndata.read_h5ad(path := require_shared_data(f"single_cell/{name}.h5ad"))
    matrix = cl.pseudobulk(path, by="cell_type").matrix
    rows_by_sample = cells.obs.groupby(cells.obs[columns].astype(str).agg("_".join, axis=1)).indices
    assert set(rows_by_sample) == set(matrix.cell_types) and matrix.loci.ids.tolist() == cells.var_names.tolist()
    assert np.array_equal(
        matrix.values.T, np.vstack([cells.X[rows_by_sample[sample]].sum(axis=0) for sample in matrix.cell_types])
    )


def test_run_from_cells_equals_its_two_steps_and_gives_no_q_values(tmp_path):
    cell_arguments, tree_arguments = (
        ["--cells", TEST_DATA / "cells.h5ad", "--by", "cell_type"],
        ["--tree", TEST_DATA / "tree.csv", "-k", 3],
    )
    run_command("run", *cell_arguments, *tree_arguments, "-o", tmp_path / "one")
    run_command("pseudobulk", *cell_arguments, "-o", tmp_path)
    run_command(
        "run",
        "--counts",
        tmp_path / "counts.tsv",
        "--samples",
        tmp_path / "samples.tsv",
        *tree_arguments,
        "-o",
        tmp_path / "two",
    )
    for name in "calls.tsv", "branches/changes.tsv":
        assert (tmp_path / "one" / name).read_bytes() == (tmp_path / "two" / name).read_bytes()
    changes = read_tsv(tmp_path / "one" / "branches" / "changes.tsv")
    assert len(changes) > 100 and changes["q"].isna().all()
    assert "--cells" in run_command(
        "run", "--calls", TEST_DATA / "calls.tsv", "--by", "x", "-o", tmp_path / "no", expected_exit_code=2
    )
