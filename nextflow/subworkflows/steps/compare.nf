// Written by `python -m generator` from the tools' declarations.
// A workflow for each step of the tool compare. It takes and emits one item per study, as ../sources.nf describes.

include { CHROMLINEAGE_COMPARE ; compareTuple } from '../../modules/chromlineage/compare'
include { options } from '../../modules/chromlineage/shell'
include { addOutputs ; collectResults ; isCountAbove ; isNonzero ; listOutputs ; overrideOptions ; selectJobs } from '../sources'

workflow COMPARE {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            levels: sources.levels?.levels,
            tree: sources.infer_tree?.tree ?: sources.check?.tree,
            genes: sources.check?.genes,
        ]
        [meta, sources, inputs.levels && isCountAbove(sources.levels, 'conditions', 1) ? inputs : null]
    }
    CHROMLINEAGE_COMPARE(
        selectJobs(ch_studies).map { meta, inputs -> compareTuple(meta, inputs) },
        options(settings.compare),
    )
    ch_outputs = CHROMLINEAGE_COMPARE.out.results.map { meta, results -> [meta, listOutputs(results)] }

    emit:
    addOutputs(ch_studies, 'compare', ch_outputs)
}
