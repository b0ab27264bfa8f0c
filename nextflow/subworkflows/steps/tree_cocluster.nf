// Written by `python -m generator` from the tools' declarations.
// A workflow for each step of the tool tree-cocluster. It takes and emits one item per study, as ../sources.nf describes.

include { CHROMLINEAGE_TREE_COCLUSTER ; treeCoclusterTuple } from '../../modules/chromlineage/tree_cocluster'
include { options } from '../../modules/chromlineage/shell'
include { addOutputs ; collectResults ; isCountAbove ; isNonzero ; listOutputs ; overrideOptions ; selectJobs } from '../sources'

workflow TREE_COCLUSTER {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            calls: sources.binarize?.calls ?: sources.check?.calls ?: sources.levels?.calls,
            groups: sources.locus_cluster?.groups,
            tree: sources.infer_tree?.tree ?: sources.check?.tree,
            levels: !settings.run?.get('--no-comparable') ? sources.levels?.levels : [],
        ]
        [meta, sources, inputs.calls && inputs.groups && inputs.tree && isCountAbove(sources.locus_cluster, 'groups', 0) ? inputs : null]
    }
    CHROMLINEAGE_TREE_COCLUSTER(
        selectJobs(ch_studies).map { meta, inputs -> treeCoclusterTuple(meta, inputs) },
        options(settings.tree_cocluster),
    )
    ch_outputs = CHROMLINEAGE_TREE_COCLUSTER.out.results.map { meta, results -> [meta, listOutputs(results)] }

    emit:
    addOutputs(ch_studies, 'tree_cocluster', ch_outputs)
}
