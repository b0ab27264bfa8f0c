// Written by `python -m generator` from the tools' declarations.
// A workflow for each step of the tool locus-cluster. It takes and emits one item per study, as ../sources.nf describes.

include { CHROMLINEAGE_LOCUS_CLUSTER ; locusClusterTuple } from '../../modules/chromlineage/locus_cluster'
include { options } from '../../modules/chromlineage/shell'
include { addOutputs ; collectResults ; isCountAbove ; isNonzero ; listOutputs ; overrideOptions ; selectJobs } from '../sources'

workflow LOCUS_CLUSTER {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            calls: sources.binarize?.calls ?: sources.check?.calls ?: sources.levels?.calls,
            tree: sources.infer_tree?.tree ?: sources.check?.tree,
            levels: !settings.run?.get('--no-comparable') ? sources.levels?.levels : [],
        ]
        [meta, sources, inputs.calls ? inputs : null]
    }
    CHROMLINEAGE_LOCUS_CLUSTER(
        selectJobs(ch_studies).map { meta, inputs -> locusClusterTuple(meta, inputs) },
        options(settings.locus_cluster),
    )
    ch_outputs = CHROMLINEAGE_LOCUS_CLUSTER.out.results.map { meta, results -> [meta, listOutputs(results)] }

    emit:
    addOutputs(ch_studies, 'locus_cluster', ch_outputs)
}
