"""The report's methods text for normalization, and for the differential test of `branches` and `compare`."""

from chromlineage.analyses.levels.result import LevelsResult
from chromlineage.analyses.sections import ToolReport
from chromlineage.stats.multiple_testing import DEFAULT_FDR

TEST_CITATIONS = {
    "Stephens 2017": "Stephens (2017). False discovery rates: a new deal. Biostatistics 18, 275-294. "
    "doi:10.1093/biostatistics/kxw041"
}


def describe_test(input_type: str, has_replicates: bool) -> str:
    """Return the clause that ends a methods sentence by naming the differential accessibility test."""
    if input_type == "peaks":
        return "listed where the change in rank exceeds the noise (p < 0.05) and is more likely real than not."
    if has_replicates:
        test_name = "a negative binomial quasi-likelihood test" if input_type == "counts" else "a t-test"
        return f"by {test_name} with moderated variance (q < {DEFAULT_FDR})."
    return (
        "listed at a posterior probability of 0.95 (adaptive shrinkage; Stephens 2017). "
        "There were no replicates, so biological variation was not measured."
    )


def _describe_methods(result: LevelsResult) -> str:
    batch_clause = f", and adjusted for {result.batch_count} batches" if result.batch_count else ""
    normalization_clause = (
        f"were divided by robust size factors and put on a log2 scale{batch_clause}; "
        "comparable calls follow from one threshold for all cell types."
    )
    return {
        "calls": "",
        "peaks": "To compare samples, peaks were ranked by their score within each sample.",
        "counts": f"Counts {normalization_clause}",
        "tracks": f"Tracks {normalization_clause}",
    }[result.input_type]


REPORT = ToolReport[LevelsResult](position=50, describe_methods=_describe_methods)
