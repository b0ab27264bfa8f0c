// Written by `python -m generator` from the tools' declarations.
// A workflow for each step of the tool qda-rescue. It takes and emits one item per study, as ../sources.nf describes.

include { CHROMLINEAGE_QDA_RESCUE ; qdaRescueTuple } from '../../modules/chromlineage/qda_rescue'
include { options } from '../../modules/chromlineage/shell'
include { addOutputs ; collectResults ; isCountAbove ; isNonzero ; listOutputs ; overrideOptions ; selectJobs } from '../sources'

workflow QDA_RESCUE {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            calls: sources.binarize?.calls ?: sources.check?.calls ?: sources.levels?.calls,
            signal: sources.check?.signal ?: (sources.check?.signal_samples ? sources.quantify?.signal : []),
            groups: sources.snapshot_index?.groups,
        ]
        [meta, sources, inputs.calls && inputs.signal && inputs.groups ? inputs : null]
    }
    CHROMLINEAGE_QDA_RESCUE(
        selectJobs(ch_studies).map { meta, inputs -> qdaRescueTuple(meta, inputs) },
        options(settings.qda_rescue),
    )
    ch_outputs = CHROMLINEAGE_QDA_RESCUE.out.results.map { meta, results -> [meta, listOutputs(results)] }

    emit:
    addOutputs(ch_studies, 'qda_rescue', ch_outputs)
}
