"""Read the changes.tsv of `branches` as an input."""

import pandas as pd

from chromlineage.analyses.branches.spec import CHANGES
from chromlineage.core.loci import Loci
from chromlineage.core.names import sort_naturally
from chromlineage.io.parsing.fields import decode_label_column, decode_text_column
from chromlineage.io.parsing.table import Source
from chromlineage.io.tables.tool_outputs import read_input_columns


def read_changes(source: Source, loci: Loci) -> pd.DataFrame:
    """Return the labels and statistics of each change. The categorical codes of `id` are row indices of `loci`."""
    column_names = ("id", "parent", "child", "change", "probability", "log2_fold_change", "q")
    error_template = "has no column {}, so it is not the changes.tsv of `branches`"
    rows, column_indices = read_input_columns(CHANGES, source, column_names, error_template)
    locus_indices = loci.ids.get_indexer(decode_text_column(rows[column_indices.pop("id")]))
    rows.reject_rows(locus_indices < 0, "the locus in column 'id' is not among the loci of `calls`")
    changes = pd.DataFrame({"id": pd.Categorical.from_codes(locus_indices, loci.ids)})
    for name, index in column_indices.items():
        if CHANGES.column_specs[name].dtype is str:
            labels, codes = decode_label_column(rows[index])
            changes[name] = pd.Categorical.from_codes(codes, pd.Index(labels)).set_categories(sort_naturally(labels))
        else:
            changes[name] = rows[index].to_numpy().astype("float32")
    return changes
