"""The report on `tree-cocluster`: the cell type clusters and the co-cluster approximation, for each k."""

from dataclasses import replace

import numpy as np
import pandas as pd

from chromlineage.analyses.sections import (
    Block,
    DetailsBlock,
    Plot,
    ReportStudy,
    Section,
    SectionPart,
    Sentence,
    TableBlock,
    TabsBlock,
    ToolReport,
    format_count,
    format_percent,
    get_group_sizes,
    join_names,
    select_display_columns,
)
from chromlineage.analyses.stability.report import get_stability_flags
from chromlineage.analyses.stability.result import StabilityResult
from chromlineage.analyses.tree_cocluster.result import TreeCoclusterResult
from chromlineage.core.errors import InputError, format_name_list
from chromlineage.plotting.axes import Axis
from chromlineage.plotting.charts import DataSeries, ReferenceLine, plot_lines
from chromlineage.plotting.colors import BLUE, GREEN, GRID_COLOR, OPEN_FRACTION_RAMP, ORANGE, get_category_color
from chromlineage.plotting.heatmap import HeatmapPanel, plot_heatmap
from chromlineage.plotting.trees import DisplayTree, plot_cluster_tree

_METHOD_STYLES = {
    "tree": ("Along the tree", BLUE),
    "kmeans": ("k-means", ORANGE),
    "hierarchical": ("Hierarchical", GREEN),
}
_FIT_COLUMNS = {
    "k": "k",
    "r2_cell_type": "Cell type R²",
    "r2_total": "Total R²",
    "two_state_r2_cell_type": "Cell type R², two states",
    "sse": "Squared error",
    "optimal": "Proven optimal",
    "chosen": "Chosen",
}
_HEATMAPS = (
    ("observed", "Observed openness", "The share of open loci in each group and cell type.", ""),
    ("coclusters", "Co-cluster approximation", "One mean for each group and cell type cluster.", "mean"),
    ("two_state", "Two-state form", "Each group has only a high and a low level.", "two_state"),
)
_K_TITLE = "Number of clusters (k)"
_NO_CLUSTER = 0


def get_cluster_color(cluster: int) -> str:
    """Return the color of a 1-based cluster number. Numbers, and therefore colors, are consistent across k."""
    return get_category_color(cluster - 1)


def _add_cell_clusters(section: Section, study: ReportStudy, result: TreeCoclusterResult) -> None:
    if not section.findings:
        section.findings, section.highlights = [_format_finding(result)], _format_highlights(study, result)
    if not (clusters := result.cell_clusters).empty:
        _check_tree(study, list(clusters["cell_type"]))
        blocks_by_k = {
            column[1:]: _build_blocks_for_k(study, result, int(column[1:])) for column in clusters.columns[1:]
        }
        section.blocks.append(TabsBlock(_K_TITLE, blocks_by_k, str(result.chosen_k)))
    fit_blocks: list[Block] = (
        [*_build_fit_plots(result.baselines, result.chosen_k)] if result.baselines["k"].nunique() > 1 else []
    )
    if not result.fit.empty:
        fit_blocks.append(TableBlock("Fit for each k", select_display_columns(result.fit, _FIT_COLUMNS)))
    section.blocks += [DetailsBlock("How the number of clusters was chosen", fit_blocks)] if fit_blocks else []


def _check_tree(study: ReportStudy, cell_types: list[str]) -> None:
    """Raise `InputError` if the tree lacks any of `cell_types`. This detects a mismatch in results without digests."""
    if study.lineage and (missing_cell_types := [name for name in cell_types if name not in study.lineage.names]):
        raise InputError(
            f"the tree lacks the clustered cell types {format_name_list(missing_cell_types)}; "
            "pass the tree that tree-cocluster used"
        )


def _format_finding(result: TreeCoclusterResult) -> str:
    cluster_count_text, r2 = format_count(result.chosen_k, "cluster"), result.r2_cell_type
    r2_text = "" if r2 is None else f", which explain {format_percent(r2)} of the differences"
    return f"Cell types in which the same groups are open form k = {cluster_count_text} on the tree{r2_text}."


def _format_highlights(study: ReportStudy, result: TreeCoclusterResult) -> list[Sentence]:
    if result.cell_clusters.empty:
        return []
    cluster_labels, projected = (
        _sort_by_cluster(study, _get_cluster_labels(result, result.chosen_k)),
        _get_projected_labels(result, result.chosen_k),
    )
    cluster_descriptions = [
        f"({cluster})\N{NO-BREAK SPACE}{join_names(members.index, 8)}"
        for cluster, members in cluster_labels.groupby(cluster_labels, sort=False)
    ]
    off_tree_descriptions = [f"{name} (nearest to cluster {cluster})" for name, cluster in projected.items() if cluster]
    if outliers := list(projected.index[projected == _NO_CLUSTER]):
        off_tree_descriptions.append(f"{join_names(outliers)} (unlike every cluster)")
    sentences = [
        "; ".join(cluster_descriptions),
        *[f"Not in your tree file: {', '.join(off_tree_descriptions)}"] * bool(off_tree_descriptions),
    ]
    return [[f"{sentence}."] for sentence in sentences]


def _get_cluster_labels(result: TreeCoclusterResult, k: int) -> pd.Series[int]:
    return result.cell_clusters.set_index("cell_type")[f"k{k}"]


def _get_projected_labels(result: TreeCoclusterResult, k: int) -> pd.Series[int]:
    """Return the nearest cluster of each off-tree cell type. Outliers come last, with `_NO_CLUSTER`."""
    rows = (
        result.projected[result.projected["k"] == k]
        .sort_values(["outlier", "cluster"], kind="stable")
        .set_index("cell_type")
    )
    return rows["cluster"].where(~rows["outlier"], _NO_CLUSTER).astype(int)


def _build_blocks_for_k(study: ReportStudy, result: TreeCoclusterResult, k: int) -> list[Block]:
    cluster_labels, projected = _get_cluster_labels(result, k), _get_projected_labels(result, k)
    tree_plots, heatmap_plots = (
        _build_tree_plots(study, result, k, cluster_labels),
        _build_heatmap_plots(study, result, k, _sort_by_cluster(study, cluster_labels), projected),
    )
    if k != result.chosen_k:
        tree_plots, heatmap_plots = (
            [replace(plot, name=f"other_k/{plot.name}_k{k}") for plot in plots] for plots in (tree_plots, heatmap_plots)
        )
    rows = [
        (cluster, len(members), ", ".join(members.index)) for cluster, members in cluster_labels.groupby(cluster_labels)
    ]
    table = pd.DataFrame(rows, columns=["Cluster", "Size", "Cell types"])
    if projected.any():
        table["Nearest, not in your tree file"] = [
            ", ".join(projected.index[projected == cluster]) for cluster in table["Cluster"]
        ]
    for stability_result in study.get_results(StabilityResult):
        if stability_flags := get_stability_flags(stability_result, k):
            table["Stable"] = [
                stability_flags.get(frozenset(members.index)) for _, members in cluster_labels.groupby(cluster_labels)
            ]
    details: list[Block] = [TableBlock(f"Members of the {format_count(k, 'cluster')}", table), *heatmap_plots[1:]]
    return [
        *tree_plots,
        *heatmap_plots[:1],
        DetailsBlock("The members, and the openness that the clusters predict", details),
    ]


def _sort_by_cluster(study: ReportStudy, cluster_labels: pd.Series[int]) -> pd.Series[int]:
    """Sort the cell types in tree order, with the members of each cluster contiguous."""
    cluster_labels = cluster_labels[study.sort_cell_types(cluster_labels.index)]
    return cluster_labels.iloc[np.argsort(pd.factorize(cluster_labels)[0], kind="stable")]


def _build_tree_plots(
    study: ReportStudy, result: TreeCoclusterResult, k: int, cluster_labels: pd.Series[int]
) -> list[Plot]:
    if study.lineage is None:
        return []
    node_labels = (
        pd.concat([cluster_labels, result.unsampled.set_index("node")[f"k{k}"]])
        if len(result.unsampled)
        else cluster_labels
    )
    colors = {str(cluster): get_cluster_color(cluster) for cluster in sorted(set(node_labels))}
    clusters = {str(name): str(cluster) for name, cluster in node_labels.items()}
    figure = plot_cluster_tree(DisplayTree(study.lineage, tuple(cluster_labels.index)), clusters, colors)
    caption = "Cell types with similar openness share a cluster. A cluster is connected, or joins sibling branches."
    return [Plot("cell_clusters", f"The lineage in {format_count(k, 'cluster')}", caption, figure)]


def _build_heatmap_plots(
    study: ReportStudy, result: TreeCoclusterResult, k: int, cluster_labels: pd.Series[int], projected: pd.Series[int]
) -> list[Plot]:
    """Build heatmaps with the cell types sorted by cluster, and a panel of observed values for the projected ones."""
    coclusters, means = result.coclusters, result.group_means
    if coclusters.empty or means.empty:
        return []
    group_labels, group_set = study.get_display_names(result), study.find_input_group_set(result)
    sizes = pd.Series(get_group_sizes(result))[list(group_labels)].to_numpy()
    observed = means.pivot(index="group", columns="cell_type", values="mean").loc[list(group_labels)]
    fitted = coclusters[coclusters["k"] == k].pivot(index="group", columns="cluster").loc[list(group_labels)]
    off_tree_panels = [_build_panel(observed[projected.index], projected, "Others")] if len(projected) else []
    note = " Others, not in your tree file, are shown as observed, under their nearest cluster." * bool(off_tree_panels)
    note += " A dash marks one that is unlike every cluster." * (not projected.all())
    note += " Only loci that are strong in some cell type count." * result.uses_comparable_calls
    plots = []
    for name, title, caption, column in _HEATMAPS:
        values = pd.DataFrame(fitted[column])[list(cluster_labels)] if column else observed[cluster_labels.index]
        panels = [_build_panel(values, cluster_labels, "On the tree" * bool(off_tree_panels)), *off_tree_panels]
        figure = plot_heatmap(list(group_labels), panels, sizes=sizes, display_labels=group_labels)
        plots.append(Plot(name, f"{title}, k = {k}", caption + note, figure, group_set.key if group_set else ""))
    return plots


def _build_panel(values: pd.DataFrame, clusters: pd.Series[int], title: str) -> HeatmapPanel:
    column_clusters = [
        (str(cluster), get_cluster_color(cluster)) if cluster else ("–", GRID_COLOR) for cluster in clusters
    ]
    return HeatmapPanel(values.to_numpy(float), list(clusters.index), OPEN_FRACTION_RAMP, title, column_clusters)


def _build_fit_plots(baselines: pd.DataFrame, chosen_k: int) -> list[Plot]:
    def build_series(column: str) -> list[DataSeries]:
        rows_by_method = {method: baselines[baselines["method"] == method] for method in _METHOD_STYLES}
        return [
            DataSeries(
                label, rows_by_method[method]["k"].to_numpy(), rows_by_method[method][column].to_numpy(float), color
            )
            for method, (label, color) in _METHOD_STYLES.items()
        ]

    k_axis = Axis.from_integer_range(_K_TITLE, baselines["k"].min(), baselines["k"].max())
    reference_line, max_component_count = ReferenceLine(chosen_k, f"k = {chosen_k}"), baselines["connected_parts"].max()
    fit_panels = [
        (Axis.from_linear_range(_FIT_COLUMNS[column], 0, 1), build_series(column))
        for column in ("r2_cell_type", "r2_total")
    ]
    titles = {"connected_parts": "Connected parts", "tree_parts": "Parts that respect the tree"}
    component_panels = [
        (Axis.from_linear_range(title, 0, max_component_count, integer_ticks=True), build_series(column))
        for column, title in titles.items()
    ]
    fit_caption = (
        "The variation that k clusters explain: between cell types within a group (left), and between all calls "
        "(right). k-means and hierarchical clustering ignore the tree, so a small gap means that the tree costs little."
    )
    component_caption = "The pieces into which each method's k clusters fall on the tree. Fewer are easier to read."
    return [
        Plot("fit", "Fit against k", fit_caption, plot_lines(k_axis, fit_panels, reference_line)),
        Plot("parts", "Parts against k", component_caption, plot_lines(k_axis, component_panels, reference_line)),
    ]


def _describe_methods(result: TreeCoclusterResult) -> str:
    optimality_text = "proven optimal" if result.is_optimal else "the best found, not proven optimal"
    fitted_text = "each locus's rank within its cell type" if result.uses_comparable_calls else "the calls"
    return (
        "Cell types were split into clusters that respect the lineage, minimising the squared error between "
        f"{fitted_text} and the co-cluster means (George et al. 2021). "
        f"The clustering shown has k = {result.chosen_k}, and is {optimality_text}."
    )


REPORT = ToolReport[TreeCoclusterResult](
    position=80,
    sections=[SectionPart(400, Section("cell-clusters", "Clusters of cell types"), _add_cell_clusters)],
    describe_methods=_describe_methods,
    size_columns={"group_means": "loci"},
    requires_same_tree=True,
    other_groups_prefix="other_groups/",
)
