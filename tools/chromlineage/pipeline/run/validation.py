"""Validate the parameters of `run` against the study, so that an invalid value fails before any analysis."""

from chromlineage.analyses.check.study import Study
from chromlineage.analyses.expression.scaling import resolve_expression_scale
from chromlineage.analyses.infer_tree.api import validate_root
from chromlineage.analyses.locus_cluster.api import validate_min_open
from chromlineage.analyses.snapshot_index.api import resolve_index_order
from chromlineage.analyses.tree_cocluster.api import validate_ks
from chromlineage.core.errors import SettingError
from chromlineage.core.log import log
from chromlineage.io.intervals.loci import require_coordinates
from chromlineage.io.parsing.table import describe_source
from chromlineage.pipeline.run.spec import RunSpec


def validate_parameters(options: RunSpec, study: Study) -> None:
    """Raise the errors that a step would otherwise raise only when it reads the data."""
    cell_types, tree = study.cell_types, study.inputs.tree
    validate_min_open(options, len(cell_types))
    if options.root:
        source = options.samples if options.calls is None else options.calls
        validate_root(options.root, cell_types, describe_source(source, "study"))
    if tree or options.root:
        validate_ks(options, len(set(tree.names) & set(cell_types) if tree else cell_types))
    else:
        log.info("Skipping the clustering of cell types, which requires --tree, or --root to infer a tree")
    if not (options.root and options.sub_lineage):  # snapshot-index validates a sub-lineage of an inferred tree
        resolve_index_order(options, cell_types, tree)
    if study.inputs.expression is not None:
        resolve_expression_scale(study.inputs.expression, options.expression_scale)
    if options.profiles and not any(sample.signal for sample in study.samples):
        raise SettingError("--profiles requires a sample sheet with signal tracks")
    if study.loci is not None and (options.profiles or options.export):
        require_coordinates(study.loci, "profiles" if options.profiles else "export")
