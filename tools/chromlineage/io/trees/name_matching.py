"""Fuzzy matching of a cell type that the tree lacks to the tree's unsampled nodes.

Real cell types often differ in one letter or number (CMP and GMP, P1 and P2), so that alone is never an error.
"""

import re
from collections.abc import Collection
from difflib import SequenceMatcher

from chromlineage.core.names import normalize_name

MIN_SIMILARITY = 0.85  # difflib's ratio: one deletion in four letters, or one substitution in seven
_MIN_TRANSPOSITION_LENGTH = 4  # in a shorter name, a transposition may give another cell type: MEP and EMP
_REPLICATE_NAME = re.compile(r"(.+?)[_. -]+(?:r|rep|replicate)[_. -]?[0-9]+", re.IGNORECASE)
_NUMBERED_NAME = re.compile(r"(.+?)[_. -]+[0-9]+")


def find_misspelled_node(name: str, nodes: Collection[str]) -> str | None:
    """Return the node that differs from `name` only in case, punctuation, or a transposition of adjacent letters."""
    key = normalize_name(name)
    transpositions = [key[:i] + key[i + 1] + key[i] + key[i + 2 :] for i in range(len(key) - 1)]
    variants = {key, *transpositions} if len(key) >= _MIN_TRANSPOSITION_LENGTH else {key}
    matches = (node for node in nodes if normalize_name(node) in variants and not _has_different_markers(name, node))
    return min(matches, key=lambda node: (normalize_name(node) != key, node), default=None)


def find_replicate_node(name: str, nodes: Collection[str]) -> str | None:
    """Return the node `B` for a `name` like `B_R1`."""
    return _find_node_by_stem(_REPLICATE_NAME, name, nodes)


def find_similar_node(name: str, nodes: Collection[str]) -> str | None:
    """Return a node to suggest: the stem of a `name` like `B_1`, or the most similar node with the same markers."""
    similarity = {
        node: SequenceMatcher(None, normalize_name(name), normalize_name(node)).ratio()
        for node in sorted(nodes)
        if not _has_different_markers(name, node)
    }
    similar_nodes = (node for node in similarity if similarity[node] >= MIN_SIMILARITY)
    return _find_node_by_stem(_NUMBERED_NAME, name, nodes) or max(
        similar_nodes, key=similarity.__getitem__, default=None
    )


def _find_node_by_stem(pattern: re.Pattern[str], name: str, nodes: Collection[str]) -> str | None:
    match = pattern.fullmatch(name)
    return find_misspelled_node(match[1], nodes) if match else None


def _has_different_markers(first: str, second: str) -> bool:
    """Digits and signs distinguish cell types: CD4 from CD8, CD34+ from CD34-. An unpaired dash may be punctuation."""
    first_signs, second_signs = (re.findall(r"[+-]", name) for name in (first, second))
    first_digits, second_digits = (re.findall(r"\d", name) for name in (first, second))
    has_different_signs = len(first_signs) == len(second_signs) and first_signs != second_signs
    return has_different_signs or bool(first_digits and second_digits and first_digits != second_digits)
