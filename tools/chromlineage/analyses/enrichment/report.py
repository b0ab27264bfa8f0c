"""The report section of `enrichment`: the enriched motifs, region sets and gene sets of each group."""

from functools import partial

import numpy as np
import pandas as pd

from chromlineage.analyses.enrichment.result import EnrichmentResult
from chromlineage.analyses.sections import (
    DetailsBlock,
    Plot,
    ReportStudy,
    Section,
    SectionPart,
    TableBlock,
    ToolReport,
    compute_motif_bits,
    format_count,
    format_q_value,
    get_test_tables,
    is_change_grouping,
    join_names,
    select_display_columns,
    select_nonredundant_motifs,
    select_significant,
)
from chromlineage.plotting.colors import DIVERGING_COLORS, ColorRamp
from chromlineage.plotting.heatmap import HeatmapPanel, plot_heatmap
from chromlineage.plotting.logos import plot_logo_table
from chromlineage.plotting.text import truncate_label
from chromlineage.stats.multiple_testing import DEFAULT_FDR

TEST_COLUMNS = {"observed": "Observed", "expected": "Expected", "ratio": "Ratio", "p": "p", "q": "q"}
# Per table: its key column, the display name of the key, and the headers of the displayed columns.
TEST_TABLE_LAYOUTS = {
    "motifs": ("motif_id", "Motif", {"motif_name": "Motif", "motif_id": "ID", "score": "Score", **TEST_COLUMNS}),
    "regions": ("regions", "Region set", {"regions": "Region set", **TEST_COLUMNS}),
    "gene_sets": ("gene_set", "Gene set", {"gene_set": "Gene set", **TEST_COLUMNS, "leading_genes": "Leading genes"}),
}
_MIN_GROUPS = 25  # shown even if fewer have a significant enrichment
_MAX_GROUPS, _MAX_COLUMNS, _MAX_LOGO_ROWS, _MAX_TABLE_ROWS = 50, 60, 16, 5_000
_MAX_NAMES_IN_FINDING = 3
_RATIO_RAMP = ColorRamp("log2(observed / expected)", DIVERGING_COLORS, -3, 3, is_clipped=True)
_DEDUPLICATION_NOTE = ", leaving out those that look like a better one."


def _add_enrichment(section: Section, study: ReportStudy, result: EnrichmentResult) -> None:
    builder = _EnrichmentSectionBuilder(study, result)
    if blocks := [
        block for table_name, table in builder.tables.items() for block in builder.build_blocks(table_name, table)
    ]:
        collapsed_tables = DetailsBlock("The tables", [block for block in blocks if isinstance(block, TableBlock)])
        section.findings += [] if section.blocks else builder.describe_findings()
        section.add_tab(
            "Loci", builder.title, [*(block for block in blocks if isinstance(block, Plot)), collapsed_tables]
        )


def _get_sort_key(study: ReportStudy, result: EnrichmentResult) -> int:
    group_set = study.find_input_group_set(result)
    return study.group_sets.index(group_set) if group_set else len(study.group_sets)


class _EnrichmentSectionBuilder:
    """Builds the findings, plots and tables of one `enrichment` result, which covers one grouping."""

    def __init__(self, study: ReportStudy, result: EnrichmentResult) -> None:
        self.result, self.labels, self.motifs = (
            result,
            study.get_display_names(result),
            select_nonredundant_motifs(result),
        )
        self.tables = get_test_tables(result)
        if group_set := study.find_input_group_set(result):
            self.key, self.title, self.link = group_set.key, group_set.title, group_set.key
        elif is_change_grouping(tuple(self.labels)):
            self.key, self.title, self.link = "branches", "Changes on branches", ""
        else:
            self.key, self.title, self.link = "groups", "Groups", ""

    def describe_findings(self) -> list[str]:
        sentences = []
        for table_name, column in (("motifs", "motif_name"), ("regions", "regions")):
            if (table := self.tables.get(table_name)) is None:
                continue
            noun, significant_rows = (
                TEST_TABLE_LAYOUTS[table_name][1].lower(),
                select_significant(table).sort_values("p", kind="stable"),
            )
            top_rows = significant_rows.drop_duplicates("group" if table_name == "motifs" else column).head(
                _MAX_NAMES_IN_FINDING
            )
            top_text = "; ".join(
                f"{join_names(group_rows[column])} in {self.labels[str(group)]}"
                for group, group_rows in top_rows.groupby("group", sort=False)
            )
            count_text = f"{significant_rows['group'].nunique():,} of {table['group'].nunique():,} {self.title.lower()}"
            sentences.append(
                f"A {noun} is enriched (q < {DEFAULT_FDR}) in {count_text}. The clearest: {top_text}."
                if top_text
                else f"No {noun} is enriched in the {self.title.lower()}."
            )
        return sentences

    def build_blocks(self, table_name: str, table: pd.DataFrame) -> list[Plot | TableBlock]:
        _, noun, columns = TEST_TABLE_LAYOUTS[table_name]
        significant_rows = select_significant(table).sort_values("p", kind="stable")
        display_table = select_display_columns(significant_rows.head(_MAX_TABLE_ROWS), {"group": "Group", **columns})
        links = {"Group": list(display_table["Group"])}
        display_table["Group"] = display_table["Group"].map(self.labels)
        caption = (
            f"The {format_count(len(display_table), 'pair')} with q < {DEFAULT_FDR}."
            if len(display_table) == len(significant_rows)
            else f"The best {len(display_table):,} of {len(significant_rows):,} pairs with q < {DEFAULT_FDR}."
        )
        plots = [self._plot_heatmap(table_name, table), *(self._plot_logos() if table_name == "motifs" else ())]
        return [*plots, TableBlock(f"Enriched {noun.lower()}s", display_table, caption, self.link, links)]

    def _select_top_groups(self, table: pd.DataFrame, max_groups: int) -> list[str]:
        top_groups = set(table.groupby("group")["p"].min().nsmallest(max_groups).index)
        return [group for group in self.labels if group in top_groups]

    def _plot_heatmap(self, table_name: str, table: pd.DataFrame) -> Plot:
        key_column, noun, _ = TEST_TABLE_LAYOUTS[table_name]
        groups = self._select_top_groups(
            table, min(max(select_significant(table)["group"].nunique(), _MIN_GROUPS), _MAX_GROUPS)
        )
        displayed_rows = table[table["group"].isin(groups)]
        top_rows = (
            displayed_rows
            if table_name == "regions"
            else self.motifs
            if table_name == "motifs"
            else select_significant(displayed_rows)
        )
        top_rows = (
            displayed_rows.groupby("group").head(1) if top_rows.empty else top_rows[top_rows["group"].isin(groups)]
        )
        columns = _select_heatmap_columns(
            top_rows if table_name == "regions" else top_rows.groupby("group").head(5), key_column, groups
        )
        displayed_rows = displayed_rows[displayed_rows[key_column].isin(columns)]
        ratio, q = (
            displayed_rows.pivot(index="group", columns=key_column, values=name)
            .reindex(index=groups, columns=columns)
            .to_numpy(float)
            for name in ("ratio", "q")
        )
        log_ratios = np.log2(np.maximum(ratio, 1 / 64))
        caption = f"The leading {noun.lower()}s of each group" + (
            _DEDUPLICATION_NOTE if table_name == "motifs" else "."
        )
        if len(groups) < (tested_group_count := table["group"].nunique()):
            caption += f" Of {tested_group_count:,} groups, the {len(groups)} with the strongest enrichment are shown."
        caption += " Grey cells have no result." * bool(np.isnan(log_ratios).any())
        name, title = f"{self.key}_{table_name}", f"{self.title}: {noun.lower()} enrichment"
        draw_heatmap = partial(plot_heatmap, display_labels=self.labels, q_threshold=DEFAULT_FDR)
        if table_name == "gene_sets":  # gene set names are long, so they are more legible as row labels
            figure = draw_heatmap(
                columns,
                [HeatmapPanel(log_ratios.T, groups, _RATIO_RAMP, q_values=q.T)],
                row_title=noun,
                column_title="Group",
            )
            return Plot(name, title, caption, figure, self.link, "column")
        if table_name == "motifs":
            motif_names = displayed_rows.drop_duplicates(key_column).set_index(key_column)["motif_name"][columns]
            columns = list(
                motif_names.where(~motif_names.duplicated(keep=False), motif_names + " " + motif_names.index)
            )
        figure = draw_heatmap(groups, [HeatmapPanel(log_ratios, columns, _RATIO_RAMP, q_values=q)], column_title=noun)
        return Plot(name, title, caption, figure, self.link)

    def _plot_logos(self) -> list[Plot]:
        bits = compute_motif_bits(self.result)
        if (rows := self.motifs[self.motifs["motif_id"].isin(bits)].groupby("group").head(3)).empty:
            return []
        logos = []
        for group in self._select_top_groups(rows, _MAX_LOGO_ROWS):
            group_rows = rows.loc[rows["group"] == group, ["motif_id", "motif_name", "q"]].to_numpy()
            logos.append(
                (
                    truncate_label(self.labels[group], 36),
                    [(name, format_q_value(q), bits[motif_id]) for motif_id, name, q in group_rows],
                )
            )
        caption = (
            f"Up to three enriched motifs for each group{_DEDUPLICATION_NOTE} The height of the letters is in bits."
        )
        if len(logos) < rows["group"].nunique():
            caption += f" The {len(logos)} groups with the strongest enrichment are shown."
        return [Plot(f"{self.key}_logos", f"{self.title}: leading motifs", caption, plot_logo_table(logos))]


def _select_heatmap_columns(top_rows: pd.DataFrame, key_column: str, groups: list[str]) -> list[str]:
    """Select each group's first key, then its second and so on, up to `_MAX_COLUMNS`.

    The keys are sorted by the group in which each has its lowest p, so that the heatmap shows a diagonal.
    """
    ranked = top_rows.assign(rank=top_rows.groupby("group").cumcount())
    selected_keys = ranked.sort_values(["rank", "p"], kind="stable")[key_column].unique()[:_MAX_COLUMNS]
    best_rows = (
        ranked[ranked[key_column].isin(selected_keys)].sort_values("p", kind="stable").drop_duplicates(key_column)
    )
    return list(
        best_rows.assign(row=best_rows["group"].map(groups.index)).sort_values(["row", "rank"], kind="stable")[
            key_column
        ]
    )


def _describe_methods(result: EnrichmentResult) -> str:
    sentences = []
    if result.motif_count:
        null_description = "loci of matched GC content and width" if result.null_model == "matched" else "all loci"
        sentences.append(
            f"{result.motif_count} motifs were scanned on both strands at p = {result.motif_p}, scored as in "
            f"George et al. 2021, and tested in {result.motif_loci} loci against {null_description}."
        )
    if result.bound_locus_counts:
        sentences.append(
            "Region sets were tested against loci of like width, with the variance from resampling blocks of "
            "neighbouring loci."
            if result.region_test == "blocks"
            else "Region sets were tested with the hypergeometric distribution."
        )
    return " ".join([*sentences, "q-values follow Benjamini and Hochberg."]) if sentences else ""


REPORT = ToolReport[EnrichmentResult](
    position=140,
    sections=[SectionPart(500, Section("enrichment", "Motifs and regions"), _add_enrichment, _get_sort_key)],
    describe_methods=_describe_methods,
    size_columns={"annotation": "loci", "regions": "loci", "motifs": "size", "gene_sets": "loci"},
)
