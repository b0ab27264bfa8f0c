// Written by `python -m generator` from the tools' declarations.
// A workflow for each step of the tool quantify. It takes and emits one item per study, as ../sources.nf describes.

include { QUANTIFY_STUDY } from '../tracks'
include { addOutputs ; collectResults ; isCountAbove ; isNonzero ; listOutputs ; overrideOptions ; selectJobs } from '../sources'

workflow QUANTIFY {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            samples: sources.check?.samples,
            loci: sources.check?.loci ?: sources.master_list?.loci,
        ]
        [meta, sources, inputs.loci && sources.check?.has_tracks ? inputs : null]
    }
    ch_outputs = QUANTIFY_STUDY(selectJobs(ch_studies), settings)

    emit:
    addOutputs(ch_studies, 'quantify', ch_outputs)
}
