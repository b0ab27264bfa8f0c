"""Reassign loci among index sets by their signal, correct their calls, and merge the sets into meta sets."""

from dataclasses import replace

import numpy as np
import pandas as pd

from chromlineage.analyses.qda_rescue.kmeans_comparison import cluster_by_kmeans, tabulate_set_overlaps
from chromlineage.analyses.qda_rescue.rescue import RescueOutcome, rescue_study
from chromlineage.analyses.qda_rescue.rescued_loci import group_rescued_loci
from chromlineage.analyses.qda_rescue.result import QdaRescueResult
from chromlineage.analyses.qda_rescue.spec import QdaRescueSpec
from chromlineage.analyses.snapshot_index.index_sets import find_indexed_columns, parse_indices
from chromlineage.analyses.tool import tool
from chromlineage.core.arrays import Array
from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.grouping import NO_GROUP, NO_GROUP_NAME, Grouping, format_index_set_labels
from chromlineage.core.limits import MAX_SETS
from chromlineage.core.loci import Loci
from chromlineage.core.log import log
from chromlineage.core.matrix import Matrix
from chromlineage.core.names import sort_naturally
from chromlineage.io.parsing.table import describe_source
from chromlineage.io.tables.groups import read_groups
from chromlineage.io.tables.matrix import align_matrix, read_calls, read_signal

LOW_AGREEMENT_THRESHOLD = 0.6


@tool(QdaRescueSpec)
def qda_rescue(options: QdaRescueSpec) -> QdaRescueResult:
    """Reclassify every locus by quadratic discriminant analysis (QDA) of its signal, with one Gaussian per index set.

    `groups` must be the index sets of `calls`. A reassigned locus takes the calls of its new set.
    """
    normalization = (
        ("depth" if options.form == "default" else "none") if options.normalize == "auto" else options.normalize
    )
    calls = read_calls(options.calls, options.cell_types)
    original_sets = read_groups(options.groups, calls.loci)
    cell_types = _find_indexed_cell_types(calls, original_sets, describe_source(options.groups, "groups"))
    signal = _read_aligned_signal(options, calls.loci, cell_types)
    indexed_calls = calls.select_cell_types(cell_types)
    outcome, standardized_signal = rescue_study(
        indexed_calls,
        signal,
        original_sets,
        form=options.form,
        round_count=options.rounds,
        normalization=normalization,
        meta_set_count=options.meta_sets,
        source=describe_source(options.signal, "signal"),
    )
    kmeans_clusters = cluster_by_kmeans(standardized_signal, calls.loci, options.kmeans) if options.kmeans else None
    del signal, standardized_signal  # free the largest array before the calls are copied
    columns = np.array([calls.cell_types.index(name) for name in indexed_calls.cell_types])
    corrected_calls = calls.values.copy()
    corrected_calls[outcome.changed_calls[0], columns[outcome.changed_calls[1]]] ^= True
    call_changes = _tabulate_call_changes(indexed_calls, outcome)
    if options.rounds and (
        discordant_cell_types := call_changes["cell_type"][call_changes["agreement"] < LOW_AGREEMENT_THRESHOLD].tolist()
    ):
        log.warning(
            "the signal agrees poorly with the calls of %s (agreement below %g); "
            "check that --signal and --calls come from the same samples",
            format_name_list(discordant_cell_types),
            LOW_AGREEMENT_THRESHOLD,
        )

    has_moved = outcome.codes != original_sets.codes
    details = {
        "original_group": original_sets.to_frame()["group"].array,
        "posterior": outcome.posterior.round(4).astype("f4"),
    }
    rescued_sets = Grouping(calls.loci, original_sets.names, outcome.codes, details)
    meta_set_names = tuple(f"M{index + 1}" for index in range(outcome.meta_set_codes.max(initial=-1) + 1))
    counts = {
        "loci": len(calls.loci),
        "sets": np.count_nonzero(rescued_sets.sizes()),
        "moved": has_moved.sum(),
        "moved_share": has_moved.mean(),
        "rare_before": np.count_nonzero(original_sets.codes == NO_GROUP),
        "rescued": np.count_nonzero(has_moved & (original_sets.codes == NO_GROUP)),
        "incomplete_loci": outcome.incomplete_locus_count,
        "calls_gained": call_changes["gained"].sum(),
        "calls_lost": call_changes["lost"].sum(),
        "meta_sets": len(meta_set_names),
        "meta_variance_kept": round(outcome.meta_explained_variance, 4),
    }
    log.info(
        "Reassigned %s loci (%.1f%%); the index sets form %d meta sets",
        f"{has_moved.sum():,}",
        100 * has_moved.mean(),
        len(meta_set_names),
    )
    return QdaRescueResult(
        counts=counts,
        parameters={"normalize": normalization},
        groups=rescued_sets,
        calls=replace(calls, values=corrected_calls),
        meta_groups=Grouping(calls.loci, meta_set_names, np.append(outcome.meta_set_codes, NO_GROUP)[outcome.codes]),
        sets=_tabulate_set_changes(
            original_sets, rescued_sets, np.array([*meta_set_names, NO_GROUP_NAME])[outcome.meta_set_codes]
        ),
        cell_types=call_changes,
        rescued_loci=group_rescued_loci(original_sets, rescued_sets, calls.cell_types, calls.values, corrected_calls),
        kmeans_groups=kmeans_clusters,
        kmeans=None if kmeans_clusters is None else tabulate_set_overlaps(rescued_sets, kmeans_clusters),
    )


def _find_indexed_cell_types(calls: Matrix, groups: Grouping, source: str) -> tuple[str, ...]:
    """Return the cell types of the index, sorted by name. The index of a sub-lineage covers only some of `calls`."""
    if len(groups.names) > MAX_SETS:
        raise InputError(f"has {len(groups.names):,} groups; the limit is {MAX_SETS:,}", source)
    patterns = parse_indices(groups.names)
    if not groups.names:
        log.warning("no locus has a group in --groups, so none can be rescued; lower --min-size of snapshot-index")
    elif (
        patterns is not None
        and (columns := find_indexed_columns(patterns, groups.compute_means(calls.values))) is not None
    ):
        return sort_naturally(calls.cell_types[column] for column in columns)
    elif patterns is not None and patterns.shape[1] > 1:
        raise InputError(
            "the indices in --groups do not match --calls; pass the calls from which the index sets were made", source
        )
    else:
        log.warning("--groups are not index sets, so a reassigned locus takes the majority calls of its new group")
    return sort_naturally(calls.cell_types)


def _read_aligned_signal(options: QdaRescueSpec, loci: Loci, cell_types: tuple[str, ...]) -> Matrix:
    """Read the signal with its rows aligned to `loci`. Columns keep the file's order: sorting would copy gigabytes."""
    signal = read_signal(options.signal, options.cell_types)
    column_indices = {name: column for column, name in enumerate(signal.cell_types)}
    ordered_cell_types = tuple(sorted(cell_types, key=lambda name: column_indices.get(name, len(column_indices))))
    template = Matrix(loci, ordered_cell_types, np.broadcast_to(False, (len(loci), len(cell_types))))
    return align_matrix(signal, template, describe_source(options.signal, "signal"))


def _tabulate_call_changes(calls: Matrix, outcome: RescueOutcome) -> pd.DataFrame:
    rows, columns = outcome.changed_calls
    was_open = calls.values[rows, columns]
    gained, lost = (np.bincount(columns[mask], minlength=len(calls.cell_types)) for mask in (~was_open, was_open))
    open_counts = calls.values.sum(axis=0)
    return pd.DataFrame(
        {
            "cell_type": calls.cell_types,
            "open_before": open_counts,
            "gained": gained,
            "lost": lost,
            "open_after": open_counts + gained - lost,
            "agreement": outcome.agreement.round(3),
            "trust": outcome.trust.round(3),
        }
    )


def _tabulate_set_changes(original_sets: Grouping, rescued_sets: Grouping, meta_set_names: Array) -> pd.DataFrame:
    retained_counts = replace(
        original_sets, codes=np.where(original_sets.codes == rescued_sets.codes, original_sets.codes, NO_GROUP)
    ).sizes()
    return pd.DataFrame(
        {
            "group": original_sets.names,
            "size_before": original_sets.sizes(),
            "size_after": rescued_sets.sizes(),
            "moved_in": rescued_sets.sizes() - retained_counts,
            "moved_out": original_sets.sizes() - retained_counts,
            "meta_group": meta_set_names,
            "label": format_index_set_labels(original_sets.names),
        }
    )
