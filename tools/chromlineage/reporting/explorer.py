"""The group explorer: the section of the page that displays the figures and tables of a selected group."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from chromlineage.analyses.branches.result import BranchesResult
from chromlineage.analyses.branches.spec import CHANGES
from chromlineage.analyses.enrichment.report import TEST_TABLE_LAYOUTS
from chromlineage.analyses.enrichment.result import EnrichmentResult
from chromlineage.analyses.qda_rescue.result import QdaRescueResult
from chromlineage.analyses.sections import (
    GroupAnnotations,
    GroupSet,
    Plot,
    ReportStudy,
    Section,
    TableBlock,
    Widget,
    compute_motif_bits,
    get_test_tables,
    is_change_grouping,
    select_display_columns,
    select_significant,
)
from chromlineage.core.membership_table import MembershipTable
from chromlineage.io.tables.tool_outputs import load_table
from chromlineage.plotting.logos import plot_logo
from chromlineage.stats.multiple_testing import DEFAULT_FDR

_MAX_ROWS_PER_GROUP = 10
_LOGO_COLUMN = "Logo"
_VARIANT_COLUMNS = {"variant": "Variant", "regions": "Region set", "weight": "Weight", "gene": "Gene"}
_CHANGE_COLUMNS = {"locus": "Locus", "gene": "Gene", "log2_fold_change": "log2 fold change", "q": "q"}
_UNSTABLE_GROUP_WARNING = (
    "This group is not stable: it does not come back when the loci are resampled, so its borders are unsure."
)


def add_explorer(
    section: Section, study: ReportStudy, plots: Mapping[str, list[Plot]], profiles: Mapping[tuple[GroupSet, int], Plot]
) -> None:
    """Add the explorer widget to `section`.

    `plots` maps a grouping's key to its figures, which have one variant per group. `profiles` is keyed by
    (grouping, group index) and covers only some groups.
    """
    group_set_data = [
        _build_group_set_data(study, study.group_annotations[group_set], plots[group_set.key])
        | {
            "profiles": {
                str(group_index): plot
                for (profile_group_set, group_index), plot in profiles.items()
                if profile_group_set is group_set
            }
        }
        for group_set in study.displayed_group_sets
    ]
    if group_set_data:
        section.blocks.append(Widget("explorer", {"sets": group_set_data}))


def _build_group_set_data(study: ReportStudy, annotations: GroupAnnotations, plots: list[Plot]) -> dict[str, Any]:
    group_set, logos = annotations.group_set, dict[str, str]()
    tables = [
        *(
            table_and_groups
            for result in annotations.enrichment_results
            for table_and_groups in _iter_enrichment_tables(result, logos)
        ),
        *_iter_change_tables(group_set),
    ]
    group_codes = {name: code for code, name in enumerate(group_set.names)}
    details = [{"table": table, "groups": groups.map(group_codes).tolist()} for table, groups in tables]
    return {
        "key": group_set.key,
        "title": group_set.title,
        "names": group_set.names,
        "labels": group_set.labels,
        "shownAs": list(group_set.display_names.values()),
        "cautions": [
            "" if annotations.is_stable.get(name, True) else _UNSTABLE_GROUP_WARNING for name in group_set.names
        ],
        "first": group_set.ranked_indices[0],
        "table": _build_overview_table(study, annotations),
        "plots": plots,
        "details": details,
        "logos": logos,
    }


def _iter_enrichment_tables(result: EnrichmentResult, logos: dict[str, str]) -> Iterator[tuple[TableBlock, pd.Series]]:
    """Yield a table of each group's top rows per test type, with each row's group. Add the motifs' SVG to `logos`."""
    bits = compute_motif_bits(result)
    for test_type, table in get_test_tables(result).items():
        (_, noun, columns), top_rows = (
            TEST_TABLE_LAYOUTS[test_type],
            select_significant(table).groupby("group").head(_MAX_ROWS_PER_GROUP),
        )
        frame = select_display_columns(top_rows, columns)
        if test_type == "motifs":
            frame.insert(1, _LOGO_COLUMN, top_rows["motif_id"])
            logos |= {
                motif: plot_logo(bits[motif]).to_svg() for motif in top_rows["motif_id"].unique() if motif in bits
            }
        yield (
            TableBlock(f"Enriched {noun.lower()}s", frame, f"Up to {_MAX_ROWS_PER_GROUP}, with q < {DEFAULT_FDR}."),
            top_rows["group"],
        )
    if result.variants is not None and len(top_rows := _select_largest(result.variants, "weight")):
        frame = select_display_columns(top_rows.assign(gene=top_rows.get("gene")), _VARIANT_COLUMNS).dropna(
            axis=1, how="all"
        )
        yield (
            TableBlock("Variants in its loci", frame, f"Up to {_MAX_ROWS_PER_GROUP}, the heaviest first."),
            top_rows["group"],
        )


def _iter_change_tables(group_set: GroupSet) -> Iterator[tuple[TableBlock, pd.Series]]:
    if not isinstance(result := group_set.source_result, BranchesResult) or result.input_type in (None, "calls"):
        return
    # In memory, millions of changes are stored as integer codes, so only the candidates are converted to a DataFrame.
    source, column = result.sources[CHANGES.file], "log2_fold_change"
    is_compact = isinstance(source, MembershipTable)
    top_rows = _select_largest(
        load_table(CHANGES, source.select_top_members(column, _MAX_ROWS_PER_GROUP).to_frame())
        if is_compact
        else result.changes,
        column,
    )
    locus_labels = top_rows["chrom"] + ":" + top_rows["start"].map(str) + "-" + top_rows["end"].map(str)
    frame = select_display_columns(
        top_rows.assign(locus=locus_labels, gene=top_rows.get("gene")), _CHANGE_COLUMNS
    ).dropna(axis=1, how="all")
    yield (
        TableBlock("The largest changes", frame, f"Up to {_MAX_ROWS_PER_GROUP}; changes.tsv has them all."),
        top_rows["group"],
    )


def _select_largest(table: pd.DataFrame, column: str) -> pd.DataFrame:
    """Return each group's `_MAX_ROWS_PER_GROUP` top rows, by descending absolute value of `column`."""
    order = np.argsort(-np.abs(table[column].to_numpy(np.float32)), kind="stable")
    groups = table["group"].iloc[order]
    return table.iloc[order[groups.groupby(groups).cumcount().to_numpy() < _MAX_ROWS_PER_GROUP]]


def _build_overview_table(study: ReportStudy, annotations: GroupAnnotations) -> TableBlock:
    group_set = annotations.group_set
    table = pd.DataFrame({"Group": group_set.labels, "Loci": group_set.sizes}, group_set.names)
    if group_set.titles:
        table["Open in"] = pd.Series(group_set.titles)
    if annotations.is_stable:
        table["Stable"] = pd.Series(annotations.is_stable, dtype=object)
    table = table.join(annotations.to_frame())
    if isinstance(group_set.source_result, QdaRescueResult) and len(rescued_sets := group_set.source_result.sets):
        if group_set.key.startswith("meta_sets"):
            table["Sets"] = rescued_sets["meta_group"].value_counts()
        else:
            table[["Before rescue", "Meta set"]] = rescued_sets.set_index("group")[["size_before", "meta_group"]]
    for result in annotations.enrichment_results:
        if (annotation := result.annotation) is not None and len(annotation):
            for locus_class in [
                locus_class
                for locus_class in ("proximal", "distal", "promoter", "enhancer")
                if locus_class in annotation
            ]:
                table[f"{locus_class.capitalize()} (%)"] = (100 * annotation.set_index("group")[locus_class]).round()
    if group_set.has_indices and group_set.labels != list(group_set.names):
        table["Name in the files"] = group_set.names
    # For groups of changes, a cell type in the filter must match the branch name rather than the open cell types.
    open_mask = None if is_change_grouping(group_set.names) else group_set.open_mask
    caption = "" if open_mask is None else "Filter by a cell type to find the groups that are open there."
    return TableBlock(group_set.title, table, caption, group_set.key, {"Group": group_set.names}, open_mask)
