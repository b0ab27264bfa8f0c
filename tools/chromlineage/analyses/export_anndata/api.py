"""The `export_anndata` tool."""

import numpy as np
import pandas as pd

from chromlineage.analyses.branches.changes_reader import read_changes
from chromlineage.analyses.export_anndata.result import ExportAnndataResult
from chromlineage.analyses.export_anndata.spec import ExportAnndataSpec
from chromlineage.analyses.levels.cell_types import cell_type_levels
from chromlineage.analyses.levels.evidence import read_fit
from chromlineage.analyses.tool import tool
from chromlineage.core.arrays import Array
from chromlineage.core.grouping import DISPLAY_NAME_COLUMN, Grouping
from chromlineage.core.matrix import Matrix
from chromlineage.core.version import VERSION
from chromlineage.io.hdf5_support import require_hdf5_libraries
from chromlineage.io.tables.groups import read_groups
from chromlineage.io.tables.matrix import read_calls
from chromlineage.io.trees.lineage import read_lineage


@tool(ExportAnndataSpec)
def export_anndata(options: ExportAnndataSpec) -> ExportAnndataResult:
    """Export results as an AnnData of cell types × loci. `X` is the normalized accessibility, or else the calls."""
    require_hdf5_libraries(("anndata", "h5py"), "study.h5ad")
    from anndata import AnnData

    calls = read_calls(options.calls, options.cell_types)
    loci, cell_types = calls.loci, pd.Index(calls.cell_types)
    layers: dict[str, Array] = {"calls": calls.values.T.astype(np.int8)}
    obs = pd.DataFrame({"open_loci": np.count_nonzero(calls.values, axis=0)}, index=cell_types)
    var = loci.to_frame().set_index("id").rename_axis(None)[["chrom", "start", "end"] if loci.has_coordinates else []]
    uns: dict[str, str | pd.DataFrame] = {"chromlineage_version": VERSION}
    if options.levels is not None:
        levels = cell_type_levels(read_fit(options.levels, calls)).select_cell_types(calls.cell_types)
        layers["levels"] = levels.values.T.astype(np.float32)
    if options.groups is not None:
        groups = read_groups(options.groups, loci)
        var["group"] = _to_categorical(groups)
        if groups.titles:
            var[DISPLAY_NAME_COLUMN] = pd.Categorical(
                var["group"].map(groups.titles, na_action="ignore").astype(object)
            )
    if options.index_sets is not None:
        var["index_set"] = _to_categorical(read_groups(options.index_sets, loci))
    if options.tree is not None:
        edges = read_lineage(options.tree, calls.cell_types).to_frame()
        obs["parent"] = pd.Categorical(edges.set_index("child")["parent"].reindex(cell_types))
        uns["lineage"] = edges.astype("category")
    if options.changes is not None:
        uns["changes"] = changes = read_changes(options.changes, loci)
        layers["change"] = _build_change_layer(changes, calls)
    return ExportAnndataResult(
        _adata=AnnData(layers.get("levels", layers["calls"]).copy(), obs, var, uns=uns, layers=dict(layers)),
        counts={"loci": len(loci), "cell_types": len(cell_types), "layers": sorted(layers)},
    )


def _to_categorical(groups: Grouping) -> pd.Categorical:
    return pd.Categorical.from_codes(groups.codes, pd.Index(groups.names, dtype="str"))


def _build_change_layer(changes: pd.DataFrame, calls: Matrix) -> Array:
    """Return cell types × loci: 1 where the locus is gained on the branch to the cell type, and -1 where it is lost."""
    child_indices = pd.Index(calls.cell_types).get_indexer(pd.Index(changes["child"]))
    layer = np.zeros(calls.values.T.shape, np.int8)
    for change, sign in ("gained", 1), ("lost", -1):
        is_selected = (changes["change"] == change).to_numpy() & (child_indices >= 0)
        layer[child_indices[is_selected], changes["id"].cat.codes[is_selected]] = sign
    return layer
