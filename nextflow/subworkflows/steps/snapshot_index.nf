// Written by `python -m generator` from the tools' declarations.
// A workflow for each step of the tool snapshot-index. It takes and emits one item per study, as ../sources.nf describes.

include { CHROMLINEAGE_SNAPSHOT_INDEX ; snapshotIndexTuple } from '../../modules/chromlineage/snapshot_index'
include { options } from '../../modules/chromlineage/shell'
include { addOutputs ; collectResults ; isCountAbove ; isNonzero ; listOutputs ; overrideOptions ; selectJobs } from '../sources'

workflow SNAPSHOT_INDEX {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            calls: sources.binarize?.calls ?: sources.check?.calls ?: sources.levels?.calls,
            tree: sources.infer_tree?.tree ?: sources.check?.tree,
        ]
        [meta, sources, inputs.calls ? inputs : null]
    }
    CHROMLINEAGE_SNAPSHOT_INDEX(
        selectJobs(ch_studies).map { meta, inputs -> snapshotIndexTuple(meta, inputs) },
        options(settings.snapshot_index),
    )
    ch_outputs = CHROMLINEAGE_SNAPSHOT_INDEX.out.results.map { meta, results -> [meta, listOutputs(results)] }

    emit:
    addOutputs(ch_studies, 'snapshot_index', ch_outputs)
}
