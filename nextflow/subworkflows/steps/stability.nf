// Written by `python -m generator` from the tools' declarations.
// A workflow for each step of the tool stability. It takes and emits one item per study, as ../sources.nf describes.

include { CHROMLINEAGE_STABILITY ; stabilityTuple } from '../../modules/chromlineage/stability'
include { options } from '../../modules/chromlineage/shell'
include { addOutputs ; collectResults ; isCountAbove ; isNonzero ; listOutputs ; overrideOptions ; selectJobs } from '../sources'

workflow STABILITY {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            calls: sources.binarize?.calls ?: sources.check?.calls ?: sources.levels?.calls,
            groups: sources.locus_cluster?.groups,
            tree: sources.infer_tree?.tree ?: sources.check?.tree,
            cell_clusters: sources.tree_cocluster?.cell_clusters,
            levels: !settings.run?.get('--no-comparable') ? sources.levels?.levels : [],
        ]
        [meta, sources, inputs.calls && inputs.groups && isNonzero(settings.stability?.get('--resamples'), 0) ? inputs : null]
    }
    CHROMLINEAGE_STABILITY(
        selectJobs(ch_studies).map { meta, inputs -> stabilityTuple(meta, inputs) },
        options(settings.stability),
    )
    ch_outputs = CHROMLINEAGE_STABILITY.out.results.map { meta, results -> [meta, listOutputs(results)] }

    emit:
    addOutputs(ch_studies, 'stability', ch_outputs)
}
