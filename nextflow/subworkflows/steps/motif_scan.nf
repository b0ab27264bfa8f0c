// Written by `python -m generator` from the tools' declarations.
// A workflow for each step of the tool motif-scan. It takes and emits one item per study, as ../sources.nf describes.

include { SCAN_STUDY } from '../motifs'
include { addOutputs ; collectResults ; isCountAbove ; isNonzero ; listOutputs ; overrideOptions ; selectJobs } from '../sources'

workflow MOTIF_SCAN {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            loci: sources.check?.loci ?: sources.master_list?.loci,
            motifs: sources.check?.motifs,
            genome: sources.check?.genome,
            sequences: sources.check?.sequences,
            genome_index: sources.check?.genome_index,
        ]
        [meta, sources, inputs.loci && sources.check?.motifs ? inputs : null]
    }
    ch_outputs = SCAN_STUDY(selectJobs(ch_studies), settings)

    emit:
    addOutputs(ch_studies, 'motif_scan', ch_outputs)
}
