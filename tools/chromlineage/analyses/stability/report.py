"""The report on `stability`: the reproducibility of locus groups and cell type clusters under resampling."""

import pandas as pd

from chromlineage.analyses.sections import (
    Plot,
    ReportStudy,
    Section,
    SectionPart,
    TableBlock,
    ToolReport,
    format_count,
    join_names,
    select_display_columns,
)
from chromlineage.analyses.stability.result import StabilityResult
from chromlineage.analyses.tree_cocluster.result import TreeCoclusterResult
from chromlineage.plotting.axes import Axis
from chromlineage.plotting.charts import DataSeries, plot_lines, plot_point_ranges
from chromlineage.plotting.colors import BLUE, ORANGE, RED, Palette
from chromlineage.plotting.figure import Figure

_SECTION = Section("stability", "Stability", is_detail=True)
_AXIS = Axis.from_linear_range("Stability", 0, 1)
_PALETTE = Palette("", ["Stable", "Not stable"], [BLUE, RED])
_COLUMNS = {
    "k": "k",
    "cluster": "Cluster",
    "size": "Cell types",
    "stability": "Stability",
    "lowest": "Lowest",
    "highest": "Highest",
    "stable": "Stable",
}
_MAX_PLOTTED_GROUPS, _MAX_LISTED_NAMES = 200, 4


def get_stability_flags(result: StabilityResult, k: int) -> dict[frozenset[str], bool]:
    """Return whether each cell type cluster at `k` is stable, keyed by its set of members."""
    is_stable = result.cell_type_clusters[result.cell_type_clusters["k"] == k].set_index("cluster")["stable"]
    return {
        frozenset(names): bool(is_stable[cluster])
        for cluster, names in _get_cluster_members(result, k).items()
        if len(is_stable)
    }


def _get_cluster_members(result: StabilityResult, k: int) -> dict[str, list[str]]:
    table = result.cell_types[result.cell_types["k"] == k]
    return {str(cluster): list(names) for cluster, names in table.groupby("cluster")["cell_type"]}


def _plot_stability(result: StabilityResult, table: pd.DataFrame, labels: list[str], title: str) -> Figure:
    values, ranges = table["stability"].to_numpy(float), table[["lowest", "highest"]].to_numpy(float)
    categories = (~table["stable"]).to_numpy(int)
    return plot_point_ranges(labels, _AXIS, values, ranges, _PALETTE, categories, result.stability_threshold, title)


def _format_caption(result: StabilityResult, subject: str) -> str:
    return (
        f"How well {subject} comes back in {format_count(result.resample_count, 'resample')} of genomic blocks: "
        "the mean Jaccard index and its range. It is stable from the dashed line up."
    )


def _format_finding(table: pd.DataFrame, labels: list[str], noun: str) -> str:
    unstable_labels = [label for label, is_stable in zip(labels, table["stable"], strict=True) if not is_stable]
    if not unstable_labels:
        return f"Every {noun} is stable under resampling."
    stable_count, overflow_text = (
        len(table) - len(unstable_labels),
        f"; and {len(unstable_labels) - _MAX_LISTED_NAMES} more" * (len(unstable_labels) > _MAX_LISTED_NAMES),
    )
    finding = (
        f"{stable_count:,} of {format_count(len(table), noun)} {'is' if stable_count == 1 else 'are'} "
        "stable under resampling"
    )
    return (
        f"{finding}; not so {'; '.join(unstable_labels[:_MAX_LISTED_NAMES])}{overflow_text}."
        if len(unstable_labels) < len(table)
        else f"{finding}."
    )


def _add_locus_groups(section: Section, study: ReportStudy, result: StabilityResult) -> None:
    if (table := result.locus_groups).empty:
        return
    group_labels = study.get_display_names(result)
    section.findings.append(_format_finding(table, [group_labels[group] for group in table["group"]], "group of loci"))
    largest_groups = table.nlargest(_MAX_PLOTTED_GROUPS, "size").sort_index()
    figure = _plot_stability(
        result, largest_groups, [group_labels[group] for group in largest_groups["group"]], "Group of loci"
    )
    caption = _format_caption(result, "each group") + f" The {len(largest_groups)} largest are shown." * (
        len(largest_groups) < len(table)
    )
    section.blocks.append(Plot("group_stability", "Stability of the groups of loci", caption, figure))


def _add_cell_clusters(section: Section, study: ReportStudy, result: StabilityResult) -> None:
    if (table := result.cell_type_clusters).empty:
        return
    chosen_ks = [cocluster_result.chosen_k for cocluster_result in study.get_results(TreeCoclusterResult)]
    candidate_ks = [*chosen_ks, result.largest_stable_k, table["k"].max()]
    k = next(int(k) for k in candidate_ks if k and k in set(table["k"]))
    k_rows = table[table["k"] == k]
    members = _get_cluster_members(result, k)
    cluster_descriptions = [
        f"({cluster}) {join_names(members.get(cluster, ()), 3)}".strip() for cluster in k_rows["cluster"]
    ]
    section.findings.append(_format_finding(k_rows, cluster_descriptions, "cluster of cell types"))
    figure, caption = (
        _plot_stability(result, k_rows, list(k_rows["cluster"]), "Cell type cluster"),
        _format_caption(result, "each cluster"),
    )
    section.blocks.append(Plot("cluster_stability", f"Stability of the cell type clusters, k = {k}", caption, figure))
    if len(by_k := result.by_k) > 1:
        ks = by_k["k"].to_numpy()
        series = [
            DataSeries("Mean", ks, by_k["mean_stability"].to_numpy(float), BLUE),
            DataSeries("Least stable cluster", ks, by_k["least_stability"].to_numpy(float), ORANGE),
        ]
        axis = Axis.from_integer_range("Number of clusters (k)", ks.min(), ks.max())
        caption = "A k can be trusted where even its least stable cluster scores well."
        section.blocks.append(
            Plot("stability_by_k", "Stability against k", caption, plot_lines(axis, [(_AXIS, series)]))
        )
    if table["cluster"].str.isdecimal().all():  # so that the page sorts them as numbers
        table = table.astype({"cluster": int})
    section.blocks.append(TableBlock("Cell type clusters for each k", select_display_columns(table, _COLUMNS)))


REPORT = ToolReport[StabilityResult](
    position=90,
    sections=[SectionPart(900, _SECTION, _add_locus_groups), SectionPart(910, _SECTION, _add_cell_clusters)],
    describe_methods=lambda result: (
        f"Stability was measured by repeating the clusterings on {result.resample_count} resamples of genomic blocks."
    ),
    size_columns={"locus_groups": "size"},
    requires_same_tree=True,
    other_groups_prefix="other_groups/",
)
