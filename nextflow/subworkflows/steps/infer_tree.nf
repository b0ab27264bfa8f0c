// Written by `python -m generator` from the tools' declarations.
// A workflow for each step of the tool infer-tree. It takes and emits one item per study, as ../sources.nf describes.

include { CHROMLINEAGE_INFER_TREE ; inferTreeTuple } from '../../modules/chromlineage/infer_tree'
include { options } from '../../modules/chromlineage/shell'
include { addOutputs ; collectResults ; isCountAbove ; isNonzero ; listOutputs ; overrideOptions ; selectJobs } from '../sources'

workflow INFER_TREE {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            calls: sources.binarize?.calls ?: sources.check?.calls ?: sources.levels?.calls,
            levels: !settings.run?.get('--no-comparable') ? sources.levels?.levels : [],
        ]
        [meta, sources, inputs.calls && settings.infer_tree?.get('--root') ? inputs : null]
    }
    CHROMLINEAGE_INFER_TREE(
        selectJobs(ch_studies).map { meta, inputs -> inferTreeTuple(meta, inputs) },
        options(settings.infer_tree),
    )
    ch_outputs = CHROMLINEAGE_INFER_TREE.out.results.map { meta, results -> [meta, listOutputs(results)] }

    emit:
    addOutputs(ch_studies, 'infer_tree', ch_outputs)
}
