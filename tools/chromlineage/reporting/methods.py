"""A methods paragraph with the parameters that were used, and its citations."""

from typing import Any

import pandas as pd

from chromlineage.analyses.sections import ReportStudy, Section, TableBlock, get_tool_report, join_names

# The two papers that the package implements, which several tools cite.
_CITATIONS = {
    "George et al. 2021": "George, Strawn and Leviyang (2021). Tree-based co-clustering identifies chromatin "
    "accessibility patterns associated with hematopoietic lineage structure. Frontiers in Genetics. "
    "doi:10.3389/fgene.2021.707117",
    "Xiang et al. 2023": "Xiang et al. (2023). Snapshot: a package for clustering and visualizing epigenetic history "
    "during cell differentiation. BMC Bioinformatics. doi:10.1186/s12859-023-05223-1",
}
_EXCLUDED_TOOLS = ("run", "demo", "summarize", "export-anndata")


def build_methods_section(study: ReportStudy) -> Section:
    results = [result for result in study.results if result.tool not in _EXCLUDED_TOOLS]
    versions = join_names(sorted({str(result.summary().get("version")) for result in results}))
    sentences = dict.fromkeys(get_tool_report(result).describe_methods(result) for result in results)
    paragraph = " ".join([f"The analysis used chromlineage {versions}.", *filter(None, sentences)])
    references = _CITATIONS | dict(item for result in results for item in get_tool_report(result).citations.items())
    citations = [citation for short_citation, citation in references.items() if short_citation in paragraph]
    parameter_rows = dict.fromkeys(
        (result.tool, name.replace("_", "-"), _format_cli_value(value))
        for result in results
        if result.tool != "check"  # a pipeline runs `check` twice
        for name, value in {**result.parameters, "seed": result.seed}.items()
        if value is not None
    )
    table = TableBlock("Parameters", pd.DataFrame(list(parameter_rows), columns=["Tool", "Parameter", "Value"]))
    return Section("methods", "Methods", [paragraph, table, *citations] if results else [], is_detail=True)


def _format_cli_value(value: Any) -> str:
    return (
        ",".join(map(str, value))
        if isinstance(value, list)
        else str(value).lower()
        if isinstance(value, bool)
        else str(value)
    )
