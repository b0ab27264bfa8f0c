"""Index sets: loci grouped by their exact pattern of calls."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np
import pandas as pd

from chromlineage.analyses.snapshot_index.index_sets import IndexSets, find_index_sets, format_indices
from chromlineage.analyses.snapshot_index.result import SnapshotIndexResult
from chromlineage.analyses.snapshot_index.spec import SnapshotIndexParameters, SnapshotIndexSpec
from chromlineage.analyses.tool import tool
from chromlineage.core.errors import SettingError, format_name_list
from chromlineage.core.grouping import Grouping, format_index_set_labels
from chromlineage.core.lineage import Lineage, sort_in_tree_order
from chromlineage.core.log import log
from chromlineage.io.tables.matrix import read_calls
from chromlineage.io.trees.lineage import read_lineage


@tool(SnapshotIndexSpec)
def snapshot_index(options: SnapshotIndexSpec) -> SnapshotIndexResult:
    """Group the loci by their index, such as `0_1_1_0`: the row of calls in a chosen order of cell types."""
    calls = read_calls(options.calls, options.cell_types)
    lineage = None if options.tree is None else read_lineage(options.tree, calls.cell_types)
    order = resolve_index_order(options, calls.cell_types, lineage)
    abundant_sets = find_index_sets(calls.select_cell_types(order).values, options.min_size)
    groups = Grouping(calls.loci, format_indices(abundant_sets.patterns), abundant_sets.codes)
    indexed_locus_count, abundant_locus_count = abundant_sets.all_sizes.sum(), groups.sizes().sum()
    abundant_fraction = abundant_locus_count / max(int(indexed_locus_count), 1)
    if groups.names:
        log.info(
            "%d index sets of at least %d loci contain %.1f%% of the loci",
            len(groups.names),
            abundant_sets.min_size,
            100 * abundant_fraction,
        )
    else:
        max_size = abundant_sets.all_sizes.max(initial=0)
        log.warning(
            "no index set has at least %d loci (the largest has %d); lower --min-size", abundant_sets.min_size, max_size
        )
    counts = {
        "loci": len(calls.loci),
        "closed_loci": len(calls.loci) - indexed_locus_count,
        "index_order": order,
        "min_size": abundant_sets.min_size,
        "min_size_rule": abundant_sets.min_size_rule,
        "sets": len(abundant_sets.all_sizes),
        "abundant_sets": len(groups.names),
        "abundant_loci": abundant_locus_count,
        "abundant_share": abundant_fraction,
    }
    sets = pd.DataFrame(
        {
            "group": groups.names,
            "size": groups.sizes(),
            "open_count": abundant_sets.patterns.sum(axis=1),
            "open_in": [",".join(compress(order, pattern)) for pattern in abundant_sets.patterns.tolist()],
            "label": format_index_set_labels(groups.names),
        }
    )
    return SnapshotIndexResult(
        counts=counts, groups=groups, order=order, sets=sets, sizes=_tabulate_size_distribution(abundant_sets)
    )


def resolve_index_order(
    parameters: SnapshotIndexParameters, cell_types: tuple[str, ...], lineage: Lineage | None
) -> tuple[str, ...]:
    """Return the cell type of each digit of the index."""
    if parameters.sub_lineage:
        if parameters.order or lineage is None:
            raise SettingError("--sub-lineage requires --tree and cannot be combined with --order")
        return _order_by_sub_lineage(lineage, parameters.sub_lineage, cell_types)
    if parameters.order:
        return _validate_order(parameters.order, cell_types)
    return tuple(sort_in_tree_order(lineage, cell_types)) if lineage else cell_types


def _tabulate_size_distribution(abundant_sets: IndexSets) -> pd.DataFrame:
    """Tabulate the set sizes in decreasing order, with the fraction of loci that each would retain as `min_size`."""
    sizes, set_counts = (column[::-1] for column in np.unique(abundant_sets.all_sizes, return_counts=True))
    locus_counts = sizes * set_counts
    cumulative_fraction = np.cumsum(locus_counts) / max(locus_counts.sum(), 1)
    return pd.DataFrame(
        {
            "size": sizes,
            "sets": set_counts,
            "loci": locus_counts,
            "abundant": sizes >= abundant_sets.min_size,
            "cumulative_share": cumulative_fraction,
        }
    )


def _validate_order(order: Sequence[str], cell_types: Sequence[str]) -> tuple[str, ...]:
    if unknown_names := [name for name in order if name not in cell_types]:
        raise SettingError(
            f"--order contains {format_name_list(unknown_names)}, "
            f"but the calls have the cell types {format_name_list(cell_types)}"
        )
    if duplicate_names := [name for name, count in Counter(order).items() if count > 1]:
        raise SettingError(f"--order contains {format_name_list(duplicate_names)} more than once")
    return tuple(order)


def _order_by_sub_lineage(lineage: Lineage, nodes: Sequence[str], cell_types: Sequence[str]) -> tuple[str, ...]:
    """Return the cell types in the subtree of `nodes[0]`. Further `nodes` restrict it to the paths through them."""
    if unknown_names := [name for name in nodes if name not in lineage.names]:
        raise SettingError(
            f"--sub-lineage contains {format_name_list(unknown_names)}, "
            f"but the tree has the nodes {format_name_list(lineage.names)}"
        )
    root, *targets = (lineage.names.index(name) for name in nodes)
    if non_descendants := [lineage.names[target] for target in targets if target not in lineage.get_subtree(root)]:
        raise SettingError(
            f"{format_name_list(non_descendants)} does not descend from {nodes[0]!r}, the first node of --sub-lineage"
        )
    selected_nodes = {root}
    for target in targets or [root]:
        selected_nodes.update(lineage.get_subtree(target))
        while target != root:
            target = int(lineage.parents[target])
            selected_nodes.add(target)
    order = tuple(name for node in sorted(selected_nodes) if (name := lineage.names[node]) in cell_types)
    if not order:
        raise SettingError(f"no cell type in --sub-lineage {format_name_list(nodes)} has calls")
    return order
