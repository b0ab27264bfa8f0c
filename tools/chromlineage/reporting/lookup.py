"""The data with which the page finds and draws the loci of a gene, a position or a group."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from chromlineage.analyses.branches.report import build_branch_lineage
from chromlineage.analyses.branches.result import BranchesResult
from chromlineage.analyses.levels.cell_types import cell_type_levels
from chromlineage.analyses.levels.changes import fit_levels
from chromlineage.analyses.levels.result import LevelsResult
from chromlineage.analyses.sections import GroupSet, ReportStudy, Section, Widget
from chromlineage.analyses.sections.genes import DECAY_LENGTH, NearestGenes
from chromlineage.core.arrays import IntArray
from chromlineage.core.levels import Levels
from chromlineage.core.loci import Loci
from chromlineage.core.matrix import Matrix
from chromlineage.io.tables.matrix import align_matrix
from chromlineage.plotting.colors import (
    CALL_PALETTE,
    FOREGROUND_COLOR,
    GAIN_COLOR,
    LINE_COLOR,
    LOSS_COLOR,
    MISSING_COLOR,
    MUTED_COLOR,
    ColorRamp,
)
from chromlineage.plotting.text import FONT_FAMILY, truncate_label

# Above these matrix sizes, the page omits the per-locus calls and levels, to stay small enough for email.
_MAX_CALL_COUNT, _MAX_LEVEL_COUNT = 40_000_000, 6_000_000
_LEVEL_STEP = 0.25  # log2
_COLOR_RANGE_QUANTILES = (0.25, 0.995)  # of all levels; the lowest quartile is background signal
_LEVEL_COLORS = ("#f7f7f7", "#c9d6d3", "#7fa59f", "#3b716f", "#123f45")  # distinct from the colours of gains and losses


def add_lookup(section: Section, study: ReportStudy, _: None) -> None:
    if (loci := study.loci) is None or not loci.has_coordinates:
        return
    order = loci.get_genome_order()
    starts, genome_ranks = loci.start[order], np.argsort(order)
    data: dict[str, Any] = {
        "chromosomes": loci.chromosomes,
        "counts": np.bincount(loci.chrom, minlength=len(loci.chromosomes)).tolist(),
        "steps": np.diff(starts, prepend=0),  # delta encoding compresses better than absolute positions
        "widths": loci.end[order] - starts,
        "sets": [_encode_memberships(group_set, genome_ranks) for group_set in study.displayed_group_sets],
    }
    if study.calls and study.calls.values.size <= _MAX_CALL_COUNT:
        data |= _build_locus_plot_data(study, order)
    if study.nearest_genes:
        data |= _build_gene_data(study.nearest_genes, loci, order)
    section.blocks.append(Widget("look-up", data))


def _encode_memberships(group_set: GroupSet, genome_ranks: IntArray) -> dict[str, Any]:
    deltas = [np.diff(np.sort(genome_ranks[rows]), prepend=0) for rows in group_set.grouping.rows.values()]
    return {
        "key": group_set.key,
        "title": group_set.title,
        "names": group_set.names,
        "labels": group_set.labels,
        "sizes": group_set.sizes,
        "steps": np.concatenate(deltas),
    }


def _build_locus_plot_data(study: ReportStudy, order: IntArray) -> dict[str, Any]:
    """Return the calls and levels of every locus, and the rows and colours that assets/locus_plot.js draws."""
    assert study.calls is not None
    cell_types = study.sort_cell_types(study.calls.cell_types)
    data: dict[str, Any] = {
        "cellTypes": cell_types,
        "calls": np.packbits(study.calls.select_cell_types(cell_types).values, axis=1)[order],
        "nodes": _list_tree_nodes(study, cell_types),
        "style": {
            "font": FONT_FAMILY,
            "ink": FOREGROUND_COLOR,
            "muted": MUTED_COLOR,
            "line": LINE_COLOR,
            "gained": GAIN_COLOR,
            "lost": LOSS_COLOR,
        },
        "callColors": CALL_PALETTE.fills,
    }
    available_levels = (result.levels for result in study.get_results(LevelsResult) if result.levels)
    if study.calls.values.size <= _MAX_LEVEL_COUNT and (levels := next(available_levels, None)):
        data["levels"] = _encode_levels(levels, study.calls.select_cell_types(cell_types), order)
    return data


def _encode_levels(levels: Levels, calls: Matrix, order: IntArray) -> dict[str, Any]:
    """Encode the levels as integer codes, with each code's value and colour. Missing levels get the last code."""
    values = align_matrix(cell_type_levels(fit_levels(levels)), calls, "the levels").values[order]
    if is_ranked := levels.evidence == "peaks":  # a cell type's minimum means no peak
        values = np.where(values > values.min(axis=0), values, np.nan)
    finite_values = values[np.isfinite(values)]
    low, high = np.quantile(finite_values, _COLOR_RANGE_QUANTILES) if len(finite_values) else (0, 1)
    ramp = ColorRamp("Level (log2)", _LEVEL_COLORS, math.floor(low), math.ceil(high))
    quantized = np.rint(values / _LEVEL_STEP)
    unique_steps, codes = np.unique(quantized, return_inverse=True)
    colors = [*ramp.colors[:-1], CALL_PALETTE.fills[0] if is_ranked else MISSING_COLOR]
    return {
        "codes": codes,
        "values": unique_steps * _LEVEL_STEP,
        "colors": [colors[code] for code in ramp.get_color_indices(unique_steps * _LEVEL_STEP)],
        "key": ramp.colors[:-1],
        "title": ramp.title,
        "low": ramp.low,
        "high": ramp.high,
    }


def _list_tree_nodes(study: ReportStudy, cell_types: Sequence[str]) -> list[dict[str, Any]]:
    """List the nodes of the tree of `branches`, or else the lineage's sampled nodes, then all other `cell_types`."""
    branch_results = [result for result in study.get_results(BranchesResult) if not result.branches.empty]
    lineage = build_branch_lineage(branch_results[0]) if branch_results else study.lineage
    parents: dict[str, str | None] = {}
    for node, name in enumerate(lineage.names if lineage else ()):
        if lineage and (branch_results or name in cell_types):
            ancestor = lineage.parents[node]
            while ancestor >= 0 and lineage.names[ancestor] not in parents:
                ancestor = lineage.parents[ancestor]
            parents[name] = lineage.names[ancestor] if ancestor >= 0 else None
    parents |= {name: None for name in cell_types if name not in parents}
    return [{"name": name, "label": truncate_label(name), "parent": parent} for name, parent in parents.items()]


def _build_gene_data(nearest_genes: NearestGenes, loci: Loci, order: IntArray) -> dict[str, Any]:
    data = {
        "genes": nearest_genes.names,
        "geneCodes": nearest_genes.codes[order],
        "distances": nearest_genes.distances[order],
    }
    if not (tss_table := nearest_genes.tss_table).empty:
        chromosome_codes = {name: code for code, name in enumerate(loci.chromosomes)}
        data["geneChrom"] = tss_table["chrom"].map(chromosome_codes).fillna(-1).to_numpy(np.int64)
        data["geneStarts"] = tss_table["position"].to_numpy(np.int64)
        data["isReverse"] = (tss_table["strand"] == "-").to_numpy()
    return data | {"decay": DECAY_LENGTH}
