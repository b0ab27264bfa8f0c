"""The inputs, parameters and outputs of `qda-rescue`."""

from typing import TYPE_CHECKING

from chromlineage.core.spec import inputs
from chromlineage.core.spec.options import declare_input, declare_parameter, define_parameters, define_spec
from chromlineage.core.spec.outputs import LOCUS_COLUMNS, ColumnSpec, Output
from chromlineage.core.spec.parameter_types import Choice, Integer
from chromlineage.core.spec.tool import ColumnNameParameters, ToolSpec

if TYPE_CHECKING:
    from chromlineage.io.tables.groups import GroupsSource
    from chromlineage.io.tables.matrix import MatrixSource

FORMS = {
    "default": "change only the calls that the signal contradicts",
    "preprint": "as in Snapshot's preprint",
    "2023": "as in Snapshot's 2023 release",
}


@define_parameters
class QdaRescueParameters:
    rounds: int = declare_parameter(Integer(0), "Rounds of QDA reclassification", "0 reassigns no locus.", default=1)
    form: str = declare_parameter(Choice(FORMS), "Variant of the QDA rescue", default="default")
    normalize: str = declare_parameter(
        Choice(
            {
                "auto": "depth for the default variant, and none for Snapshot's",
                "none": "no normalization",
                "depth": "divide by each cell type's mean signal",
                "quantile": "quantile normalization",
                "s3norm": "power-law normalization, after S3norm",
            }
        ),
        "Signal normalization",
        default="auto",
    )
    meta_sets: int | None = declare_parameter(
        Integer(1), "Number of meta sets", default=None, default_description="chosen from the signal"
    )
    kmeans: int = declare_parameter(
        Integer(0, 200),
        "Number of k-means clusters",
        "The signal is clustered for comparison with the index sets. 0 skips this.",
        default=20,
    )


@define_spec
class QdaRescueSpec(QdaRescueParameters, ColumnNameParameters, ToolSpec):
    """Correct calls and index sets by QDA of the signal, and form meta sets.

    Quadratic discriminant analysis (QDA) reassigns loci among the index sets. Sets with similar mean signal are then
    merged into meta sets.
    """

    calls: MatrixSource = declare_input(inputs.CALLS)
    signal: MatrixSource = declare_input(inputs.SIGNAL)
    groups: GroupsSource = declare_input(
        inputs.GROUPS, label="Index sets", help="From snapshot-index, on the same calls."
    )

    outputs = (
        Output(
            "groups.tsv",
            "Rescued index sets",
            {**LOCUS_COLUMNS, "group": str, "original_group": str, "posterior": float},
            content="grouping",
        ),
        Output("calls.tsv", "Corrected calls", LOCUS_COLUMNS, content="calls"),
        Output("meta_groups.tsv", "Meta sets", {**LOCUS_COLUMNS, "group": str}, content="grouping"),
        Output(
            "sets.tsv",
            "Set sizes before and after rescue",
            {
                "group": str,
                "size_before": int,
                "size_after": int,
                "moved_in": int,
                "moved_out": int,
                "meta_group": str,
                "label": ColumnSpec(str, added=True),
            },
        ),
        Output(
            "cell_types.tsv",
            "Changed calls by cell type",
            {
                "cell_type": str,
                "open_before": int,
                "gained": int,
                "lost": int,
                "open_after": int,
                "agreement": float,
                "trust": ColumnSpec(float, added=True),
            },
        ),
        Output(
            "rescued_loci.tsv",
            "Original and added loci",
            {**LOCUS_COLUMNS, "group": str},
            optional=True,
            content="memberships",
            attribute="_rescued_loci",
        ),
        Output(
            "kmeans_groups.tsv",
            "Signal clusters by k-means",
            {**LOCUS_COLUMNS, "group": str},
            optional=True,
            content="grouping",
        ),
        Output(
            "kmeans.tsv",
            "Overlap of index sets and k-means clusters",
            {"group": str, "cluster": str, "share_of_set": float, "share_of_cluster": float},
            optional=True,
        ),
    )
    libraries = ("scikit-learn", "scipy")
    resources = "medium"
