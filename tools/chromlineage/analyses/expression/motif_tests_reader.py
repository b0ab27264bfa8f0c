"""Read the motifs.tsv of `enrichment` as an input."""

import pandas as pd

from chromlineage.analyses.enrichment.spec import MOTIFS
from chromlineage.core.memberships import Groups
from chromlineage.io.parsing.fields import decode_label_column
from chromlineage.io.parsing.table import Source
from chromlineage.io.tables.tool_outputs import read_input_columns


def read_motif_tests(source: Source, groups: Groups) -> pd.DataFrame:
    """Return the columns group, motif_name and q of a `motifs.tsv`, which must have been computed from `groups`."""
    error_message = "expected the columns group, motif_name, q and size, as in motifs.tsv"
    rows, columns = read_input_columns(MOTIFS, source, ("group", "motif_name", "q", "size"), error_message)
    group, motif, q, size = (rows[index] for index in columns.values())
    group_names, motif_names = (
        pd.Index(labels).take(codes) for labels, codes in map(decode_label_column, (group, motif))
    )
    expected_sizes = pd.Series(groups.sizes(), groups.names).reindex(group_names).to_numpy()
    rows.reject_rows(
        expected_sizes != size.to_numpy(),
        "this group's name or size does not match --groups; give the motifs tested on these groups",
    )
    return pd.DataFrame({"group": group_names, "motif_name": motif_names, "q": q.to_numpy()})
