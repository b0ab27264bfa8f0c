// Written by `python -m generator` from the tools' declarations.
// A workflow for each step of the tool binarize. It takes and emits one item per study, as ../sources.nf describes.

include { CHROMLINEAGE_BINARIZE ; binarizeTuple } from '../../modules/chromlineage/binarize'
include { options } from '../../modules/chromlineage/shell'
include { addOutputs ; collectResults ; isCountAbove ; isNonzero ; listOutputs ; overrideOptions ; selectJobs } from '../sources'

workflow BINARIZE {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            samples: sources.check?.peak_samples,
            loci: sources.check?.loci ?: sources.master_list?.loci,
        ]
        [meta, sources, sources.check?.peak_samples ? inputs : null]
    }
    CHROMLINEAGE_BINARIZE(
        selectJobs(ch_studies).map { meta, inputs -> binarizeTuple(meta, inputs) },
        options(settings.binarize),
    )
    ch_outputs = CHROMLINEAGE_BINARIZE.out.results
        .join(CHROMLINEAGE_BINARIZE.out.calls)
        .map { meta, results, main_output -> [meta, listOutputs(results) + [calls: main_output]] }

    emit:
    addOutputs(ch_studies, 'binarize', ch_outputs)
}
