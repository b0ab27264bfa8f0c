"""Tree-constrained clustering of cell types, and their co-clusters with locus groups."""

from chromlineage.analyses.levels.evidence import read_comparable
from chromlineage.analyses.summarize.group_names import add_group_names
from chromlineage.analyses.tool import tool
from chromlineage.analyses.tree_cocluster import tables
from chromlineage.analyses.tree_cocluster.baselines import compute_baseline_labels
from chromlineage.analyses.tree_cocluster.profiles import GroupProfiles
from chromlineage.analyses.tree_cocluster.result import TreeCoclusterResult
from chromlineage.analyses.tree_cocluster.solve import cluster_tree
from chromlineage.analyses.tree_cocluster.spec import DEFAULT_KS, TreeCoclusterParameters, TreeCoclusterSpec, parse_ks
from chromlineage.core.errors import InputError, SettingError, format_name_list
from chromlineage.core.log import log
from chromlineage.core.names import sort_naturally
from chromlineage.io.parsing.table import describe_source
from chromlineage.io.tables.groups import read_memberships
from chromlineage.io.tables.matrix import read_calls
from chromlineage.io.trees.lineage import read_lineage


@tool(TreeCoclusterSpec)
def tree_cocluster(options: TreeCoclusterSpec) -> TreeCoclusterResult:
    """Cluster cell types along the lineage, minimizing the squared error of co-cluster means (George et al. 2021).

    Ungrouped loci and the cell-type-specific groups of `locus_cluster` are excluded. Cell types that are not in the
    tree are projected onto the clusters. With `levels`, the rank score of each locus is fitted instead of its call.

    `k` is an integer, an iterable of integers, or a string such as "2-12". The chosen k is the smallest whose cell
    type R² is at least 0.8, or else the largest.

    `result.fit` marks a k as `optimal` if it is proven that no tree-constrained clustering has a smaller error. If
    the exact search exceeds the work budget, which `effort` scales, the clusters come from local search.
    """
    matrix = read_calls(options.calls)
    matrix = matrix.select_cell_types(sort_naturally(matrix.cell_types))
    grouping = read_memberships(options.groups, matrix.loci)
    if not grouping.names:
        raise InputError(
            "no locus has a group; co-clustering requires at least one locus group",
            describe_source(options.groups, "groups"),
        )
    lineage = read_lineage(options.tree, matrix.cell_types)
    profiles = GroupProfiles.from_calls(matrix, grouping, lineage, read_comparable(options.levels, matrix))
    ks = resolve_ks(options, len(profiles.cell_types))
    if excluded_group_count := len(grouping.names) - len(profiles.groups):
        log.info("Excluded %d cell-type-specific groups from the clustering of cell types", excluded_group_count)

    solutions = cluster_tree(
        profiles.lineage, profiles.sampled, profiles.vectors, ks, effort=options.effort, seed=options.seed
    )
    labels = {k: solution.labels[profiles.sampled] for k, solution in solutions.items()}
    baselines = compute_baseline_labels(profiles.vectors, labels, options.seed)
    fit = tables.tabulate_fit(profiles, solutions)
    (chosen_fit,) = fit[fit["chosen"]].to_dict("records")
    log.info("Chose k = %d, with a cell type R² of %.3f", chosen_fit["k"], chosen_fit["r2_cell_type"])
    if unproven_ks := [str(k) for k in ks if not solutions[k].is_optimal]:
        log.warning(
            "The cell type clusters for k = %s come from local search and are not proven optimal "
            "within the work budget (parameter effort)",
            ", ".join(unproven_ks),
        )
    projected = tables.tabulate_projections(profiles, labels)
    if len(outliers := projected.loc[(projected["k"] == chosen_fit["k"]) & projected["outlier"], "cell_type"]):
        log.info("Projected cell types that are outliers to every cluster: %s", format_name_list(outliers))
    return TreeCoclusterResult(
        k=chosen_fit["k"],
        cell_clusters=tables.tabulate_clusters("cell_type", profiles.cell_types, labels),
        fit=fit,
        coclusters=add_group_names(tables.tabulate_coclusters(profiles, labels), grouping.titles),
        accessibility=add_group_names(
            tables.tabulate_accessibility(profiles, labels[chosen_fit["k"]], grouping), grouping.titles
        ),
        group_means=add_group_names(tables.tabulate_group_means(profiles), grouping.titles),
        unsampled=tables.tabulate_unsampled_nodes(profiles, solutions),
        projected=projected,
        baselines=tables.tabulate_baseline_fit(profiles, {"tree": labels, **baselines}),
        baseline_clusters=tables.tabulate_baseline_clusters(profiles, baselines),
        parameters={"k": ks},
        counts={
            "groups": len(profiles.groups),
            "grouped_loci": profiles.group_sizes.sum(),
            "cell_types": len(profiles.cell_types),
            "unsampled_nodes": (~profiles.sampled).sum(),
            "projected_cell_types": len(profiles.off_tree_cell_types),
            "comparable": options.levels is not None,
            "chosen_k": chosen_fit["k"],
            **{name: chosen_fit[name] for name in ("sse", "optimal", "r2_total", "r2_cell_type")},
            "all_optimal": not unproven_ks,
        },
    )


def validate_ks(parameters: TreeCoclusterParameters, cell_type_count: int) -> None:
    """Raise `SettingError` if the smallest k exceeds `cell_type_count`: each cluster needs a sampled cell type."""
    if parameters.k is not None and (min_k := parse_ks(parameters.k)[0]) > cell_type_count:
        raise SettingError(f"k = {min_k} exceeds the number of sampled cell types in the tree ({cell_type_count})")


def resolve_ks(parameters: TreeCoclusterParameters, cell_type_count: int) -> list[int]:
    validate_ks(parameters, cell_type_count)
    requested_ks = DEFAULT_KS if parameters.k is None else parse_ks(parameters.k)
    feasible_ks = [k for k in requested_ks if k <= cell_type_count]
    if parameters.k is not None and feasible_ks != requested_ks:
        log.warning(
            "The tree has %d sampled cell types, so values of k above %d are skipped", cell_type_count, feasible_ks[-1]
        )
    return feasible_ks or [1]
