"""A decorator for readers that records digests of their input in the running tool's provenance."""

import functools
from collections.abc import Callable

from chromlineage.core.digests import (
    compute_calls_digest,
    compute_groups_digest,
    compute_levels_digest,
    compute_loci_digest,
    compute_tree_digest,
)
from chromlineage.core.grouping import Grouping
from chromlineage.core.levels import Levels
from chromlineage.core.lineage import Lineage
from chromlineage.core.matrix import Matrix
from chromlineage.core.memberships import Memberships
from chromlineage.core.provenance import record_input_digest


def record_input_provenance[**Arguments, Parsed: (Matrix, Grouping, Memberships, Lineage, Levels)](
    reader: Callable[Arguments, Parsed],
) -> Callable[Arguments, Parsed]:
    """Decorate a reader of calls, levels, groups or a tree, so that it records the digest of its return value."""

    @functools.wraps(reader)
    def read_and_record(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Parsed:
        _record_digests(content := reader(*args, **kwargs))
        return content

    return read_and_record


def _record_digests(content: Matrix | Grouping | Memberships | Lineage | Levels) -> None:
    if isinstance(content, Matrix):
        record_input_digest("loci", lambda: compute_loci_digest(content.loci))
        record_input_digest("calls", lambda: compute_calls_digest(content))
    elif isinstance(content, Levels):
        record_input_digest("loci", lambda: compute_loci_digest(content.loci))
        record_input_digest("levels", lambda: compute_levels_digest(content))
    elif isinstance(content, Lineage):
        record_input_digest("tree", lambda: compute_tree_digest(content))
    else:
        record_input_digest("groups", lambda: compute_groups_digest(content))
