"""The levels that a tool is given beside its calls."""

from dataclasses import replace

from chromlineage.analyses.levels.changes import fit_levels
from chromlineage.analyses.levels.fit import Fit
from chromlineage.analyses.levels.rank_scores import comparable_evidence
from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.log import log
from chromlineage.core.matrix import Matrix
from chromlineage.core.names import sort_naturally
from chromlineage.core.normalized_calls import NormalizedCalls
from chromlineage.io.parsing.table import describe_source
from chromlineage.io.tables.levels import LevelsSource, read_levels
from chromlineage.io.tables.matrix import reindex_loci


def read_fit(source: LevelsSource, calls: Matrix) -> Fit:
    """Fitted on the loci of the calls, in their order."""
    levels, name = read_levels(source), describe_source(source, "levels")
    if absent := sort_naturally(set(calls.cell_types) - set(levels.cell_types)):
        raise InputError(
            f"has no sample of {format_name_list(absent)}; it has {format_name_list(levels.cell_types)}", name
        )
    if levels.loci is not calls.loci:
        levels = replace(levels, loci=calls.loci, values=reindex_loci(levels.to_matrix(), calls.loci, name).values)
    return fit_levels(levels)


def read_comparable(source: LevelsSource | None, calls: Matrix) -> NormalizedCalls | None:
    return None if source is None else comparable_evidence(read_fit(source, calls), calls.cell_types)


def warn_if_confounded(fit: Fit, groups: tuple[int, int], one: str, other: str) -> None:
    if fit.design.is_confounded(*groups):
        log.warning("No batch links %r and %r, so what differs between them includes the batches' effect", one, other)
