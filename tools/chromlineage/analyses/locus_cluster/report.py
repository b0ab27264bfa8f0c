"""The report on `locus-cluster`: its groups, and the FDR trials."""

from chromlineage.analyses.locus_cluster.result import LocusClusterResult
from chromlineage.analyses.sections import (
    GROUPS_SECTION,
    DetailsBlock,
    GroupingSpec,
    ReportStudy,
    Section,
    SectionPart,
    TableBlock,
    ToolReport,
    add_group_set,
    format_count,
    select_display_columns,
)

_FDR_COLUMNS = {
    "fdr": "FDR",
    "p_cutoff": "p-value cutoff",
    "connected_share": "Share of the graph connected",
    "clusters": "Drafts",
    "clustered_share": "Share of the graph in drafts",
    "chosen": "Taken further",
}


def _add_clusters(section: Section, study: ReportStudy, result: LocusClusterResult) -> None:
    for group_set in study.get_output_group_sets(result):
        add_group_set(section, study, group_set)
        section.blocks += [_build_fdr_trials_block(result, len(group_set.names))] if len(result.fdr_table) else []


def _add_empty_finding(section: Section, study: ReportStudy, result: LocusClusterResult) -> None:
    if result.group_count == 0 and (finding := "No group of loci was found.") not in section.findings:
        section.findings.append(finding)


def _build_fdr_trials_block(result: LocusClusterResult, group_count: int) -> DetailsBlock:
    caption = (
        "Two loci are joined in a graph when they share more open cell types than chance allows at this false "
        "discovery rate (FDR). Each row is a trial on the loci of the graph alone, and not the result."
    )
    group_count_text = format_count(group_count, "group")
    if result.method == "graph":
        caption += f" Later steps turn the drafts of one trial into the {group_count_text} of all loci."
    else:
        caption += f" No trial held enough loci, so the {group_count_text} come from common patterns of calls."
    return DetailsBlock(
        "How the groups were drafted",
        [TableBlock("Trials of the FDR", select_display_columns(result.fdr_table, _FDR_COLUMNS), caption)],
    )


def _describe_methods(result: LocusClusterResult) -> str:
    method_descriptions = {
        "patterns": "As a graph would link too few loci, the abundant patterns of calls serve as groups of loci.",
        "graph": f"Loci open in at least {result.min_open} cell types were linked where they share more open cell "
        f"types than a hypergeometric null allows (FDR {result.fdr}; George et al. 2021), and clustered with the "
        f"Louvain algorithm (resolution {result.resolution}; Blondel et al. 2008)"
        + (", then refined by likelihood." if result.is_refined else "."),
    }
    return (
        "Loci were grouped by their comparable calls. " * result.uses_comparable_calls
        + method_descriptions.get(result.method, "The loci showed no structure from which to form groups.")
        + " Then k-means on each locus's levels, less their mean, refined the groups." * result.is_refined_by_levels
        + " Loci open in fewer cell types were grouped by their one cell type or small clade, and took no part in "
        "clustering the cell types." * bool(result.specific_group_count)
    )


REPORT = ToolReport[LocusClusterResult](
    position=70,
    sections=[SectionPart(300, GROUPS_SECTION, _add_clusters), SectionPart(320, GROUPS_SECTION, _add_empty_finding)],
    groupings=[GroupingSpec(10, "groups.tsv", "locus_clusters", "group", "Groups of loci")],
    describe_methods=_describe_methods,
    citations={
        "Blondel et al. 2008": "Blondel, Guillaume, Lambiotte and Lefebvre (2008). Fast unfolding of communities in "
        "large networks. Journal of Statistical Mechanics 2008, P10008."
    },
)
