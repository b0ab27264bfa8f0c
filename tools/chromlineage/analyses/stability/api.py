"""The `stability` tool."""

import re

import numpy as np

from chromlineage.analyses.levels.evidence import read_comparable
from chromlineage.analyses.locus_cluster.numbering import get_group_type
from chromlineage.analyses.stability import tables
from chromlineage.analyses.stability.blocks import assign_genomic_blocks
from chromlineage.analyses.stability.cell_clusters_reader import read_cell_clusters
from chromlineage.analyses.stability.resample import ReferenceClustering, score_resamples
from chromlineage.analyses.stability.result import StabilityResult
from chromlineage.analyses.stability.spec import StabilitySpec
from chromlineage.analyses.summarize.group_names import add_group_names
from chromlineage.analyses.tool import tool
from chromlineage.analyses.tree_cocluster.api import resolve_ks, tree_cocluster
from chromlineage.core.errors import InputError, SettingError, format_name_list
from chromlineage.core.log import log
from chromlineage.core.names import sort_naturally
from chromlineage.io.parsing.table import describe_source
from chromlineage.io.tables.groups import read_groups
from chromlineage.io.tables.matrix import read_calls
from chromlineage.io.trees.lineage import read_lineage


@tool(StabilitySpec)
def stability(options: StabilitySpec) -> StabilityResult:
    """Measure the stability of each locus group and cell type cluster by split-half resampling of the genome.

    Each resample reclusters the loci in half of the genomic blocks, and then the cell types. A cluster's stability is
    its mean Jaccard index with its matched cluster in the resamples; it is stable at 0.75 or more. Adjacent cell type
    clusters of a resample are merged before matching, unless the held-out half confirms that they differ.

    Pass the parameters and any `levels` that produced `groups`. Without `tree`, only the locus groups are evaluated.
    `cell_clusters` is evaluated at each k that it contains, unless `k` selects a subset.
    """
    if options.tree is None and options.cell_clusters is not None:
        raise SettingError("evaluating cell type clusters requires the tree that produced them; pass the tree as well")
    matrix = read_calls(options.calls)
    matrix = matrix.select_cell_types(sort_naturally(matrix.cell_types))
    grouping = read_groups(options.groups, matrix.loci)
    if not grouping.names:
        raise InputError(
            "no locus has a group; stability requires at least one locus group",
            describe_source(options.groups, "groups"),
        )
    if not any(re.fullmatch(r"L[0-9]+", name) or get_group_type(name) != "shared" for name in grouping.names):
        log.warning(
            "the group names suggest that the groups are not from locus-cluster; "
            "their stability scores measure how well locus-cluster reproduces them"
        )
    blocks, block_length = assign_genomic_blocks(matrix.loci)
    if not blocks.any():
        raise InputError(
            f"has too few loci ({len(matrix.loci)}) to split into two genomic blocks",
            describe_source(options.calls, "calls"),
        )

    normalized_calls = read_comparable(options.levels, matrix)
    lineage = None if options.tree is None else read_lineage(options.tree, matrix.cell_types)
    on_tree_cell_types = [name for name in lineage.names if name in matrix.cell_types] if lineage else []
    cell_clusters = options.cell_clusters
    if lineage and cell_clusters is None:
        cell_clusters = tree_cocluster(
            matrix, grouping, lineage, options.levels, k=options.k, effort=options.effort, seed=options.seed
        ).cell_clusters
    clusters_by_k = {} if cell_clusters is None else read_cell_clusters(cell_clusters, on_tree_cell_types)
    if clusters_by_k and options.k is not None:
        requested_ks = resolve_ks(options, len(on_tree_cell_types))
        if missing_columns := [f"k{k}" for k in requested_ks if k not in clusters_by_k]:
            raise InputError(
                f"has no column {format_name_list(missing_columns)}", describe_source(cell_clusters, "cell clusters")
            )
        clusters_by_k = {k: clusters_by_k[k] for k in requested_ks}
    cluster_names = {k: sort_naturally(set(clusters)) for k, clusters in clusters_by_k.items()}
    labels = {k: np.array(list(map(cluster_names[k].index, clusters))) for k, clusters in clusters_by_k.items()}

    reference_clustering = ReferenceClustering(lineage, labels, options.effort) if lineage else None
    resample_scores = score_resamples(
        matrix, normalized_calls, grouping, blocks, reference_clustering, options, options.resamples, options.seed
    )
    locus_groups = tables.tabulate_locus_groups(grouping, resample_scores)
    clusters = tables.tabulate_cell_type_clusters(labels, cluster_names, resample_scores)
    by_k = tables.summarize_by_k(clusters)
    log.info("%d of %d locus groups are stable", locus_groups["stable"].sum(), len(locus_groups))
    return StabilityResult(
        locus_groups=add_group_names(locus_groups, grouping.titles),
        cell_type_clusters=clusters,
        cell_types=tables.tabulate_cell_types(on_tree_cell_types, labels, cluster_names, resample_scores),
        by_k=by_k,
        parameters={"k": list(labels)},
        counts={
            "resamples": options.resamples,
            "comparable": normalized_calls is not None,
            "blocks": blocks.max() + 1,
            "block_length": block_length,
            "stable_from": tables.STABILITY_THRESHOLD,
            "groups": len(locus_groups),
            "stable_groups": locus_groups["stable"].sum(),
            "largest_stable_k": max(by_k["k"][by_k["stable_clusters"] == by_k["k"]], default=None),
        },
    )
