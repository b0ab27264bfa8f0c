// Written by `python -m generator` from the tools' declarations.
// A workflow for each step of the tool pseudobulk. It takes and emits one item per study, as ../sources.nf describes.

include { CHROMLINEAGE_PSEUDOBULK ; pseudobulkTuple } from '../../modules/chromlineage/pseudobulk'
include { options } from '../../modules/chromlineage/shell'
include { addOutputs ; collectResults ; isCountAbove ; isNonzero ; listOutputs ; overrideOptions ; selectJobs } from '../sources'

workflow PSEUDOBULK {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            cells: sources.option?.cells,
            barcodes: sources.option?.barcodes,
        ]
        [meta, sources, sources.option?.cells ? inputs : null]
    }
    CHROMLINEAGE_PSEUDOBULK(
        selectJobs(ch_studies).map { meta, inputs -> pseudobulkTuple(meta, inputs) },
        options(settings.pseudobulk),
    )
    ch_outputs = CHROMLINEAGE_PSEUDOBULK.out.results.map { meta, results -> [meta, listOutputs(results)] }

    emit:
    addOutputs(ch_studies, 'pseudobulk', ch_outputs)
}
