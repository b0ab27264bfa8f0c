// Written by `python -m generator` from the tools' declarations.
// A workflow for each step of the tool levels. It takes and emits one item per study, as ../sources.nf describes.

include { CHROMLINEAGE_LEVELS ; levelsTuple } from '../../modules/chromlineage/levels'
include { options } from '../../modules/chromlineage/shell'
include { addOutputs ; collectResults ; isCountAbove ; isNonzero ; listOutputs ; overrideOptions ; selectJobs } from '../sources'

workflow LEVELS {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            samples: sources.check?.table_samples ?: sources.check?.signal_samples ?: sources.check?.peak_samples,
            loci: sources.check?.loci ?: sources.master_list?.loci,
            counts: sources.check?.counts,
            signal: !sources.check?.counts ? (sources.check?.sample_signal ?: (sources.check?.signal_samples ? (sources.quantify?.sample_signal ?: sources.quantify?.signal) : [])) : [],
        ]
        [meta, sources, (sources.check?.counts || sources.check?.signal || sources.check?.signal_samples || sources.check?.peak_samples) ? inputs : null]
    }
    CHROMLINEAGE_LEVELS(
        selectJobs(ch_studies).map { meta, inputs -> levelsTuple(meta, inputs) },
        options(settings.levels),
    )
    ch_outputs = CHROMLINEAGE_LEVELS.out.results.map { meta, results -> [meta, listOutputs(results)] }

    emit:
    addOutputs(ch_studies, 'levels', ch_outputs)
}
