"""The result of `infer_tree`."""

from dataclasses import dataclass

import pandas as pd

from chromlineage.analyses.result import Result, SummaryField
from chromlineage.core.lineage import Lineage
from chromlineage.io.parsing.lines import is_blank_or_comment
from chromlineage.io.writing.writers import Content, render_content


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class InferTreeResult(Result):
    """The inferred lineage.

    Attributes
    ----------
    tree
        The lineage, which any tool takes as its `tree`.
    edges
        A row per edge, with its bootstrap support and the next most frequent parent.
    """

    tree: Lineage
    edges: pd.DataFrame

    root = SummaryField[str]("counts", "root")
    uses_comparable_calls = SummaryField[bool]("counts", "comparable", default=False)  # absent in release 0.1.0

    def files(self) -> dict[str, Content]:
        return {"tree.csv": _format_tree_csv(self.tree), "edges.tsv": self.edges}


def _format_tree_csv(tree: Lineage) -> str:
    rows = [line.split("\t") for line in b"".join(render_content(tree)).decode().split("\n")[:-1]]
    lines = [",".join(map(_quote_field, row)) + "\n" for row in rows]
    if any(map(is_blank_or_comment, lines)):  # a parent such as "#1" would turn its row into a comment
        lines = [f"{line_index or 'edge'},{line}" for line_index, line in enumerate(lines)]
    return "".join(lines)


def _quote_field(field: str) -> str:
    """Quote a field that contains a possible delimiter. A field that starts with a quote is already quoted."""
    needs_quotes = not field.startswith('"') and any(character in field for character in ',;|"')
    return '"' + field.replace('"', '""') + '"' if needs_quotes else field
