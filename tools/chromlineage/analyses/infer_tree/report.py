"""The report on `infer-tree`: the lineage, and the support of its edges."""

from chromlineage.analyses.branches.report.tree_fit import TREE_FIT_SECTION
from chromlineage.analyses.infer_tree.result import InferTreeResult
from chromlineage.analyses.sections import (
    Plot,
    ReportStudy,
    Section,
    SectionPart,
    TableBlock,
    ToolReport,
    format_count,
    select_display_columns,
)
from chromlineage.core.lineage import Lineage
from chromlineage.plotting.trees import WEAK_SUPPORT_THRESHOLD, DisplayTree, plot_support_tree


def _add_inferred_tree(section: Section, study: ReportStudy, result: InferTreeResult) -> None:
    if (edges := result.edges).empty:
        return
    lineage = Lineage.from_edges(zip(edges["parent"], edges["child"], strict=True))
    support = edges.set_index("child")["support"].reindex(list(lineage.names)).to_numpy(float)
    weak_edge_count = int((support < WEAK_SUPPORT_THRESHOLD).sum())
    is_used = study.lineage is None or study.lineage.edges() == lineage.edges()
    sentence = (
        f"from the calls, with {lineage.names[0]} as its root; "
        f"{weak_edge_count} of its {format_count(len(edges), 'edge')} "
        f"{'has' if weak_edge_count == 1 else 'have'} less than {WEAK_SUPPORT_THRESHOLD:.0%} support."
    )
    if is_used:
        section.warnings.append(
            f"The tree is inferred, not given. It was built {sentence} "
            "It shows which cell types are alike, and does not prove descent."
        )
    else:
        section.findings.append(f"Apart from the given tree, one was inferred {sentence}")
    caption = "The lineage as inferred from the calls. The number in a node is the support for the edge into it."
    figure = plot_support_tree(DisplayTree(lineage, study.calls.cell_types if study.calls else lineage.names), support)
    columns = {"parent": "Parent", "child": "Child", "support": "Support", "correlation": "Correlation"}
    columns |= {"alternative": "Next best parent", "alternative_support": "Its support"}
    section.blocks += [
        Plot("inferred_tree", "The inferred tree", caption, figure),
        TableBlock("Inferred edges", select_display_columns(edges, columns)),
    ]


REPORT = ToolReport[InferTreeResult](
    position=60,
    sections=[SectionPart(800, TREE_FIT_SECTION, _add_inferred_tree)],
    describe_methods=lambda result: (
        f"The lineage was not given, but inferred from the {'comparable ' * result.uses_comparable_calls}calls "
        f"with {result.root} as its root."
    ),
)
