"""The parameters that `run` inherits from its steps.

Written by `python -m generator` from the tools' declarations.
"""

from chromlineage.analyses.binarize.spec import BinarizeSettings
from chromlineage.analyses.branches.spec import BranchesSettings
from chromlineage.analyses.enrichment.spec import EnrichmentSettings
from chromlineage.analyses.expression.spec import ExpressionSettings
from chromlineage.analyses.locus_cluster.spec import LocusClusterSettings
from chromlineage.analyses.master_list.spec import MasterListSettings
from chromlineage.analyses.pseudobulk.spec import PseudobulkSettings
from chromlineage.analyses.qda_rescue.spec import QdaRescueSettings
from chromlineage.analyses.snapshot_index.spec import SnapshotIndexSettings
from chromlineage.analyses.tree_cocluster.spec import TreeCoclusterSettings
from chromlineage.core.spec.read_counting import QuantifySettings
from chromlineage.core.spec.tool import Seeded
from chromlineage.reporting.spec import ReportSettings


class StepParameters(
    PseudobulkSettings,
    MasterListSettings,
    BinarizeSettings,
    QuantifySettings,
    LocusClusterSettings,
    Seeded,
    TreeCoclusterSettings,
    SnapshotIndexSettings,
    QdaRescueSettings,
    BranchesSettings,
    EnrichmentSettings,
    ExpressionSettings,
    ReportSettings,
):
    """Each parameter class that the spec of a step's tool derives from."""
