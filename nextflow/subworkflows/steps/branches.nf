// Written by `python -m generator` from the tools' declarations.
// A workflow for each step of the tool branches. It takes and emits one item per study, as ../sources.nf describes.

include { CHROMLINEAGE_BRANCHES ; branchesTuple } from '../../modules/chromlineage/branches'
include { options } from '../../modules/chromlineage/shell'
include { addOutputs ; collectResults ; isCountAbove ; isNonzero ; listOutputs ; overrideOptions ; selectJobs } from '../sources'

workflow BRANCHES {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            calls: sources.binarize?.calls ?: sources.check?.calls ?: sources.levels?.calls,
            tree: sources.infer_tree?.tree ?: sources.check?.tree,
            levels: sources.levels?.levels,
            genes: sources.check?.genes,
        ]
        [meta, sources, inputs.calls && inputs.tree ? inputs : null]
    }
    CHROMLINEAGE_BRANCHES(
        selectJobs(ch_studies).map { meta, inputs -> branchesTuple(meta, inputs) },
        options(overrideOptions(settings, 'branches', settings.infer_tree?.get('--root') ? ['--permutations': 0] : [:]).branches),
    )
    ch_outputs = CHROMLINEAGE_BRANCHES.out.results.map { meta, results -> [meta, listOutputs(results)] }

    emit:
    addOutputs(ch_studies, 'branches', ch_outputs)
}
