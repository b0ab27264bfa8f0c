"""Display names of groups, from the cell types in which each is open, as in "B lineage" or "all but Ery"."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from chromlineage.core.arrays import BoolArray, FloatArray
from chromlineage.core.grouping import DISPLAY_NAME_COLUMN, NO_GROUP_NAME
from chromlineage.core.lineage import NO_COLUMN, UNNAMED_PREFIX, Lineage
from chromlineage.core.names import sort_naturally

MIN_RELATIVE_OPEN_FRACTION = 0.5  # relative to the group's maximum, so that a group of weak loci is named too
WEAK_OPEN_FRACTION = 0.5  # a group is weak if its open fraction is below this in every cell type
MAX_LIST_LENGTH = 36  # characters; the width of a heatmap's row label


@dataclass(frozen=True, eq=False)
class _CellTypeTerm:
    """A label for a set of cell types. `members` are their column indices."""

    text: str
    members: frozenset[int]

    def __len__(self) -> int:
        return len(self.members)


def name_groups(
    open_fractions: FloatArray,
    cell_types: Sequence[str],
    lineage: Lineage | None = None,
    raw_open_fractions: FloatArray | None = None,
) -> tuple[str, ...]:
    """Name each row of `open_fractions`, the fraction of a group's loci that is open in each cell type.

    Duplicate names get the group's mean fraction in its open cell types as a suffix. If `open_fractions` come from
    depth-normalized calls, "only" must also hold for `raw_open_fractions`, which come from the original calls.
    """
    sorted_cell_types = sort_naturally(cell_types)
    columns = [list(cell_types).index(name) for name in sorted_cell_types]
    has_open_loci = (open_fractions if raw_open_fractions is None else open_fractions + raw_open_fractions)[
        :, columns
    ] > 0
    open_fractions = open_fractions[:, columns]
    terms = _build_terms(sorted_cell_types, lineage)
    is_open = binarize_open_fractions(open_fractions)
    names = [_name_group(*group, terms) for group in zip(is_open, has_open_loci, open_fractions, strict=True)]
    name_counts = Counter(names)
    return tuple(
        f"{name} ({fractions[open_mask].mean():.0%} open)" if name_counts[name] > 1 and open_mask.any() else name
        for name, fractions, open_mask in zip(names, open_fractions, is_open, strict=True)
    )


def binarize_open_fractions(open_fractions: FloatArray) -> BoolArray:
    """Return a mask of groups × cell types: true where the fraction is positive and at least half the row's maximum."""
    max_fractions = open_fractions.max(axis=1, keepdims=True)
    return (open_fractions >= MIN_RELATIVE_OPEN_FRACTION * max_fractions) & (open_fractions > 0)


def add_group_names(table: pd.DataFrame, titles: Mapping[str, str]) -> pd.DataFrame:
    """Return `table` with the group's display name as a last column; unchanged without `titles` or a group column."""
    if not titles or "group" not in table:
        return table
    return table.assign(
        **{DISPLAY_NAME_COLUMN: [titles.get(group, NO_GROUP_NAME) for group in table["group"].tolist()]}
    )


def _build_terms(cell_types: Sequence[str], lineage: Lineage | None) -> list[_CellTypeTerm]:
    """Return terms for all cell types, each clade and each cell type, largest first.

    A clade is named after its most recent common ancestor.
    """
    cell_type_terms = [_CellTypeTerm(name, frozenset([column])) for column, name in enumerate(cell_types)]
    all_term = _CellTypeTerm("all", frozenset(range(len(cell_types))))
    clade_terms = [] if lineage is None else _iter_clade_terms(lineage, cell_types)
    return sorted([all_term, *clade_terms, *cell_type_terms], key=len, reverse=True)


def _iter_clade_terms(lineage: Lineage, cell_types: Sequence[str]) -> Iterator[_CellTypeTerm]:
    subtree_columns = [
        frozenset([column]) - {NO_COLUMN} for column in lineage.map_nodes_to_columns(cell_types).tolist()
    ]
    for node in reversed(range(len(lineage))):
        column_sets = [subtree_columns[member] for member in (node, *lineage.children[node]) if subtree_columns[member]]
        subtree_columns[node] = frozenset().union(*column_sets)
        if len(column_sets) > 1 and not lineage.names[node].startswith(UNNAMED_PREFIX):
            yield _CellTypeTerm(f"{lineage.names[node]} lineage", subtree_columns[node])


def _name_group(
    is_open: BoolArray, has_open_loci: BoolArray, open_fractions: FloatArray, terms: list[_CellTypeTerm]
) -> str:
    if not is_open.any():
        return "closed everywhere"
    description = _describe_open_cell_types(is_open, has_open_loci, open_fractions, terms)
    return f"weak in {description}" if open_fractions.max() < WEAK_OPEN_FRACTION else description


def _describe_open_cell_types(
    is_open: BoolArray, has_open_loci: BoolArray, open_fractions: FloatArray, terms: list[_CellTypeTerm]
) -> str:
    """List the open cell types, or name a clade and its exceptions if that takes fewer terms."""
    if is_open.all():
        return "all cell types"
    open_columns = frozenset(np.flatnonzero(is_open).tolist())
    open_terms = _find_minimal_cover(open_columns, terms)
    enclosing_term = min((term for term in terms if open_columns <= term.members), key=len)
    if len(open_columns) < len(enclosing_term) < 2 * len(open_columns):
        excluded_terms = _find_minimal_cover(enclosing_term.members - open_columns, terms)
        if len(enclosing_term) == len(is_open) and len(excluded_terms) < len(open_terms):
            return f"all but {_join_terms(excluded_terms, -open_fractions)}"
        if len(excluded_terms) + 1 < len(open_terms):
            return f"{enclosing_term.text} except {_join_terms(excluded_terms, -open_fractions)}"
    return _join_terms(open_terms, open_fractions) + ("" if has_open_loci[~is_open].any() else " only")


def _find_minimal_cover(columns: frozenset[int], terms: list[_CellTypeTerm]) -> list[_CellTypeTerm]:
    """Return the fewest terms that cover exactly `columns`. Terms are nested or disjoint, so greedy is optimal."""
    cover = []
    for term in terms:
        if term.members <= columns:
            cover.append(term)
            columns -= term.members
    return cover


def _join_terms(terms: list[_CellTypeTerm], priorities: FloatArray) -> str:
    """Join as many terms as fit in `MAX_LIST_LENGTH`, followed by the count of the omitted cell types."""
    if len(", ".join(term.text for term in terms)) > MAX_LIST_LENGTH:
        terms = sorted(terms, key=lambda term: (-len(term), -max(priorities[column] for column in term.members)))
    lengths = np.cumsum([len(term.text) + len(", ") for term in terms]) - len(", ")
    displayed_count = max(1, int((lengths <= MAX_LIST_LENGTH).sum()))
    labels = [term.text for term in terms[:displayed_count]]
    if omitted_count := sum(map(len, terms[displayed_count:])):
        labels.append(terms[-1].text if omitted_count == 1 else f"{omitted_count} more")
    return f"{', '.join(labels[:-1])} and {labels[-1]}" if len(labels) > 1 else labels[0]
