"""The report section of `expression`: target genes, transcription factors, and the agreement on each branch."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from chromlineage.analyses.expression.result import ExpressionResult
from chromlineage.analyses.sections import (
    Block,
    Link,
    Plot,
    ReportStudy,
    Section,
    SectionPart,
    Sentence,
    TableBlock,
    ToolReport,
    format_count,
    select_display_columns,
)
from chromlineage.plotting.axes import Axis
from chromlineage.plotting.charts import plot_point_ranges
from chromlineage.plotting.colors import DIVERGING_COLORS, GAIN_COLOR, LOSS_COLOR, ColorRamp, Palette
from chromlineage.plotting.heatmap import HeatmapPanel, plot_heatmap
from chromlineage.stats.multiple_testing import DEFAULT_FDR

_CONCORDANCE_HEADERS = {"log2_fold_change": "log2 fold change", "correlation": "Correlation"}
_TARGET_HEADERS = {
    "gene": "Gene",
    **_CONCORDANCE_HEADERS,
    "q": "q",
    "loci": "Loci within 50 kb",
    "distance": "Distance to the closest",
}
_FACTOR_HEADERS = {
    "factor": "Factor",
    "motif_name": "Motif",
    "motif_q": "q of the motif",
    "level": "log2 level",
    **_CONCORDANCE_HEADERS,
}
_AGREEMENT_HEADERS = {
    "parent": "Parent",
    "child": "Child",
    "correlation": "Correlation",
    "changed_genes": "Genes changed twofold, near changed loci",
    "same_direction": "Share in the same direction",
}
_MAX_TABLE_ROWS, _MAX_NAMES_PER_GROUP, _MAX_HIGHLIGHTS, _MAX_HEATMAP_GROUPS = 5_000, 3, 3, 40
_SIGN_PALETTE = Palette("", ["Agree", "Disagree"], [GAIN_COLOR, LOSS_COLOR])
_FOLD_CHANGE_RAMP = ColorRamp("log2 fold change", DIVERGING_COLORS, -6, 6, is_clipped=True)


def _add_expression(section: Section, study: ReportStudy, result: ExpressionResult) -> None:
    builder = _ExpressionSectionBuilder(study, result)
    section.findings += builder.describe_findings()
    section.highlights += builder.describe_highlights()
    section.add_tab("Loci", builder.title, builder.build_blocks())


class _ExpressionSectionBuilder:
    """Builds the findings, plots and tables of one `expression` result, which covers one grouping."""

    def __init__(self, study: ReportStudy, result: ExpressionResult) -> None:
        self.result, self.labels, self.group_set = (
            result,
            study.get_display_names(result),
            study.find_input_group_set(result),
        )
        self.link, self.title = (self.group_set.key, self.group_set.title) if self.group_set else ("", "Groups")
        self.targets, self.agreement, factors = result.targets, result.agreement, result.factors
        self.expressed_factors = pd.DataFrame() if factors is None else factors[factors["expressed"]]
        self.concordant_factors = pd.DataFrame() if factors is None else factors[factors["follows"]]

    def describe_findings(self) -> list[str]:
        result, title = self.result, self.title.lower()
        sentences = [
            f"Expression names {format_count(result.target_count, 'likely target gene')} for "
            f"{result.targeted_group_count} of {result.group_count} {title}, at a false discovery rate of "
            f"{result.target_fdr:.0%}."
            if result.target_count
            else f"Expression names no target gene for the {title}."
        ]
        if self.agreement is not None and len(correlations := self.agreement["correlation"].dropna()):
            sentences.append(
                f"Gains and losses go with the change in expression on {(correlations > 0).sum()} of "
                f"{format_count(len(correlations), 'branch')} (mean correlation {correlations.mean():.2f})."
            )
        return sentences

    def describe_highlights(self) -> list[Sentence]:
        sentences: list[Sentence] = []
        for group in self.targets.groupby("group").size().nlargest(_MAX_HIGHLIGHTS).index.map(str):
            fragments: list[str | Link] = [
                self.group_set.make_link(group) if self.group_set else self.labels.get(group, group)
            ]
            for gene in _get_top_names(self.targets, group, "gene"):
                fragments += [", " if len(fragments) > 1 else ": targets ", Link(gene, {"find": gene})]
            factors = ", ".join(_get_top_names(self.concordant_factors, group, "factor"))
            sentences.append([*fragments, f"; factors that follow it: {factors}." if factors else "."])
        return sentences

    def build_blocks(self) -> list[Block]:
        fold_change_note = (
            "The fold change is between the cell types where the group is open and those where it is closed."
        )
        tables = [
            self._build_table(
                "Likely target genes",
                self.targets,
                _TARGET_HEADERS,
                f"The best of each group first. {fold_change_note}",
            )
        ]
        if not self.expressed_factors.empty:
            caption = "The factors that could bind an enriched motif and are expressed where the group is open."
            tables.append(
                self._build_table(
                    "Expressed factors", self.expressed_factors, _FACTOR_HEADERS, f"{caption} {fold_change_note}"
                )
            )
        if self.agreement is not None:
            caption = "Over genes: the gains less the losses within 50 kb, against the change in expression."
            tables.append(
                TableBlock(
                    "Agreement on each branch", select_display_columns(self.agreement, _AGREEMENT_HEADERS), caption
                )
            )
        return [*self._plot_factor_heatmap(), *self._plot_agreement(), *tables]

    def _build_table(self, title: str, rows: pd.DataFrame, columns: Mapping[str, str], caption: str) -> TableBlock:
        if len(rows) > _MAX_TABLE_ROWS:
            rows = rows.groupby("group").head(rows_per_group := max(_MAX_TABLE_ROWS // rows["group"].nunique(), 1))
            caption += f" Up to {rows_per_group:,} are shown for each group."
        frame = select_display_columns(rows, {"group": "Group", **columns})
        return TableBlock(
            title,
            frame.assign(Group=frame["Group"].map(self.labels)),
            caption,
            self.link,
            {"Group": list(frame["Group"])},
        )

    def _plot_factor_heatmap(self) -> list[Plot]:
        if self.concordant_factors.empty or not self.labels:
            return []
        top_groups = (
            self.concordant_factors.groupby("group")["log2_fold_change"].max().nlargest(_MAX_HEATMAP_GROUPS).index
        )
        groups = [group for group in self.labels if group in top_groups]
        factors = list(
            dict.fromkeys(name for group in groups for name in _get_top_names(self.concordant_factors, group, "factor"))
        )
        fold_changes = self.expressed_factors.pivot(index="group", columns="factor", values="log2_fold_change")
        panel = HeatmapPanel(
            fold_changes.reindex(index=groups, columns=factors).to_numpy(float), factors, _FOLD_CHANGE_RAMP
        )
        caption = (
            "How much higher each factor is expressed where the group is open. "
            "A cell is grey unless the factor is expressed there and a motif of its family is enriched."
        )
        figure = plot_heatmap(groups, [panel], display_labels=self.labels, column_title="Factor")
        return [Plot(f"{self.link or 'groups'}_factors", f"{self.title}: likely factors", caption, figure, self.link)]

    def _plot_agreement(self) -> list[Plot]:
        if self.agreement is None or (rows := self.agreement.dropna(subset="correlation")).empty:
            return []
        values = rows["correlation"].to_numpy(float)
        axis = Axis.from_linear_range("Correlation", min(values.min(), 0), max(values.max(), 0))
        caption = "On the branch to each cell type: how well the changes near genes go with those of their expression."
        figure = plot_point_ranges(
            list(rows["child"]), axis, values, np.c_[0 * values, values], _SIGN_PALETTE, (values <= 0) * 1, 0
        )
        return [Plot("expression_agreement", "Accessibility and expression on each branch", caption, figure)]


def _get_top_names(rows: pd.DataFrame, group: str, column: str) -> list[str]:
    return [] if rows.empty else list(rows.loc[rows["group"] == group, column][:_MAX_NAMES_PER_GROUP])


REPORT = ToolReport[ExpressionResult](
    position=150,
    sections=[
        # The sort key puts the results for the changes on branches last.
        SectionPart(
            550, Section("expression", "Expression"), _add_expression, lambda _, result: result.agreement is not None
        )
    ],
    describe_methods=lambda result: (
        f"Expression (given on a {result.expression_scale} scale) was divided by robust size factors. Target genes "
        "start within 50 kb of a group's loci and are at least twice as high where it is open. They were listed at a "
        f"false discovery rate of {result.target_fdr} against expression shuffled among genes, in groups with more "
        f"such genes than chance (Bonferroni, {DEFAULT_FDR}), provided that the expression suited the cell types "
        "better than in shuffled order."
        + " The factors that an enriched motif names, and their families, were ranked by the same change in expression."
        * (result.following_factor_count is not None)
    ),
    size_columns={"group_tests": "size"},
)
