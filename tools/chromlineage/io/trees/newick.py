"""Newick and Nexus parsers. They are iterative, so the recursion limit does not bound the tree depth."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from chromlineage.core.errors import InputError
from chromlineage.core.limits import MAX_TREE_NODES
from chromlineage.core.lineage import UNNAMED_PREFIX
from chromlineage.io.parsing.fields import clean_name

_QUOTED = r"'(?:[^']|'')*'"
# One support value, or several joined by `/` as IQ-TREE writes them.
_SUPPORT_VALUE = re.compile(r"(?!0[0-9])([0-9]*\.?[0-9]+([eE]-?[0-9]+)?)?(/(NA|-?[0-9.]*([eE]-?[0-9]+)?))*")
_TOKEN = re.compile(r"""\s*(?:\[[^\]]*\]|:[^(),;\[]*|('(?:[^']|'')*'|"[^"]*"|[(),;]|[^(),;:\[\s][^(),;:\[]*))""")


def is_newick(text: str) -> bool:
    return bool(re.match(r"\s*(?:\[[^\]]*\]\s*)*\(", text))


def is_nexus(text: str) -> bool:
    return bool(re.match(r"(?i)\s*#NEXUS", text))


def parse_nexus_edges(text: str, cell_types: Sequence[str] | None, source: object) -> list[tuple[str, str]]:
    """Return the edges of the single tree in a Nexus file. A `translate` command may map leaf numbers to names."""
    uncommented_text = re.sub(rf"({_QUOTED})|\[[^\]]*\]", lambda match: match[1] or " ", text)
    commands = [statement.strip() for statement in re.findall(rf"(?:{_QUOTED}|[^;])+", uncommented_text)]
    trees = [
        match[1] for command in commands if (match := re.match(rf"(?is)u?tree\s(?:{_QUOTED}|[^='])*+=(.*)", command))
    ]
    if len(trees) != 1:
        raise InputError(f"this Nexus file contains {len(trees)} trees, but a lineage is one tree", source)
    translate_text = " ".join(
        command[len("translate") :] for command in commands if re.match(r"(?i)translate\s", command)
    )
    translation = {
        key: _parse_label(label) for key, label in re.findall(rf"([^\s,]+)\s+({_QUOTED}|[^\s,]+)", translate_text)
    }
    return parse_newick_edges(trees[0], cell_types, source, translation)


def parse_newick_edges(
    text: str, cell_types: Sequence[str] | None, source: object, translation: Mapping[str, str] | None = None
) -> list[tuple[str, str]]:
    """Return the (parent, child) pairs. Branch lengths, support values and comments are ignored."""
    names, parents = _parse_nodes(text.rstrip(), source)
    internal_nodes = set(parents)
    names = [name if node in internal_nodes else (translation or {}).get(name, name) for node, name in enumerate(names)]
    # Newick writes a space as an underscore.
    underscored_counts = Counter(name.replace(" ", "_") for name in cell_types or ())
    cell_type_by_key = {
        key: name for name in cell_types or () if underscored_counts[key := name.replace(" ", "_")] == 1
    }
    names = [cell_type_by_key.get(name, name) for name in names]
    counts = Counter(names)
    has_numbered_leaves = any(name.isdecimal() for node, name in enumerate(names) if node not in internal_nodes)
    for node in internal_nodes - {-1}:
        is_cell_type = has_numbered_leaves if cell_types is None else names[node] in cell_types
        if _SUPPORT_VALUE.fullmatch(names[node]) and (counts[names[node]] > 1 or not is_cell_type):
            names[node] = ""
    if any(not name and node not in internal_nodes for node, name in enumerate(names)):
        raise InputError("a leaf of the Newick tree has no name", source)
    if duplicates := [name for name, count in Counter(names).items() if name and count > 1]:
        raise InputError(f"the Newick tree names {duplicates[0]!r} more than once", source)
    _label_unnamed_nodes(names, parents)
    return [(names[parents[node]], names[node]) for node in range(1, len(names))]


def _parse_nodes(text: str, source: object) -> tuple[list[str], list[int]]:
    names, parents = [""], [-1]
    node = position = 0
    previous = ""
    while position < len(text):
        match = _TOKEN.match(text, position)
        token = match and match[1]
        if not match or (token and not _is_valid_next_token(token, previous, node)):
            cause = f"the Newick tree has a syntax error at {text[position : position + 20].strip()!r}"
            cause = (
                "contains more than one tree, but a lineage is one tree" if (previous, token) == (";", "(") else cause
            )
            raise InputError(cause, source, text.count("\n", 0, position) + 1)
        position = match.end()
        if not token:
            continue
        if token in ("(", ","):
            parents.append(node if token == "(" else parents[node])
            names.append("")
            node = len(names) - 1
            if node >= MAX_TREE_NODES:
                raise InputError(f"has more nodes than the limit of {MAX_TREE_NODES:,}", source)
        elif token == ")":
            node = parents[node]
        elif token != ";":
            names[node] = _parse_label(token)
        previous = token
    if node != 0:
        raise InputError("the Newick tree has a '(' that is never closed", source)
    return names, parents


def _parse_label(token: str) -> str:
    is_quoted = token[0] in "'\"" and token[-1] == token[0]
    label = token[1:-1].replace("''", "'") if is_quoted else token
    return clean_name(label.replace("\n", ""))  # some programs wrap lines within a name


def _is_valid_next_token(token: str, previous: str, node: int) -> bool:
    if previous == ";":
        return False
    if token == "(":
        return previous in ("", "(", ",")
    if token in (",", ")", ";"):
        return (node == 0) == (token == ";")
    return previous in ("(", ",", ")")


def _label_unnamed_nodes(names: list[str], parents: list[int]) -> None:
    """Number unnamed nodes by subtree size, then by the smallest name in the subtree, regardless of sibling order."""
    min_leaf_names = [[name] if name else [] for name in names]
    subtree_sizes = [1] * len(names)
    for node in range(len(names) - 1, 0, -1):
        min_leaf_names[parents[node]] = [min(min_leaf_names[parents[node]] + min_leaf_names[node])]
        subtree_sizes[parents[node]] += subtree_sizes[node]
    unnamed = sorted(
        (node for node, name in enumerate(names) if not name),
        key=lambda index: (-subtree_sizes[index], min_leaf_names[index]),
    )
    used_names = set(names)
    unused_names = (
        name for number in range(1, 2 * len(names) + 1) if (name := f"{UNNAMED_PREFIX}{number}") not in used_names
    )
    for node, name in zip(unnamed, unused_names, strict=False):
        names[node] = name
