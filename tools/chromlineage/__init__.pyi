# Written by `python -m generator` from the tools' declarations.
from chromlineage.analyses.binarize.api import binarize as binarize
from chromlineage.analyses.branches.api import branches as branches
from chromlineage.analyses.check.api import check as check
from chromlineage.analyses.compare.api import compare as compare
from chromlineage.analyses.enrichment.api import enrichment as enrichment
from chromlineage.analyses.export_anndata.api import export_anndata as export_anndata
from chromlineage.analyses.expression.api import expression as expression
from chromlineage.analyses.infer_tree.api import infer_tree as infer_tree
from chromlineage.analyses.levels.api import levels as levels
from chromlineage.analyses.locus_cluster.api import locus_cluster as locus_cluster
from chromlineage.analyses.master_list.api import master_list as master_list
from chromlineage.analyses.motif_scan.api import motif_scan as motif_scan
from chromlineage.analyses.pseudobulk.api import pseudobulk as pseudobulk
from chromlineage.analyses.qda_rescue.api import qda_rescue as qda_rescue
from chromlineage.analyses.quantify.api import quantify as quantify
from chromlineage.analyses.result import Result as Result
from chromlineage.analyses.snapshot_index.api import snapshot_index as snapshot_index
from chromlineage.analyses.stability.api import stability as stability
from chromlineage.analyses.summarize.api import summarize as summarize
from chromlineage.analyses.tree_cocluster.api import tree_cocluster as tree_cocluster
from chromlineage.core.errors import InputError as InputError
from chromlineage.core.errors import SettingError as SettingError
from chromlineage.core.grouping import Grouping as Grouping
from chromlineage.core.levels import Levels as Levels
from chromlineage.core.lineage import Lineage as Lineage
from chromlineage.core.loci import Loci as Loci
from chromlineage.core.matrix import Matrix as Matrix
from chromlineage.io.intervals.genes import read_genes as read_genes
from chromlineage.io.intervals.loci import read_loci as read_loci
from chromlineage.io.sequence.motifs import read_motifs as read_motifs
from chromlineage.io.tables.groups import read_groups as read_groups
from chromlineage.io.tables.levels import read_levels as read_levels
from chromlineage.io.tables.matrix import read_calls as read_calls
from chromlineage.io.tables.matrix import read_signal as read_signal
from chromlineage.io.tables.matrix import read_states as read_states
from chromlineage.io.trees.lineage import read_lineage as read_lineage
from chromlineage.pipeline.demo.api import demo as demo
from chromlineage.pipeline.run.api import run as run
from chromlineage.reporting.api import report as report

__version__: str
TOOLS: tuple[str, ...]
