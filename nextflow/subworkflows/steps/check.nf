// Written by `python -m generator` from the tools' declarations.
// A workflow for each step of the tool check. It takes and emits one item per study, as ../sources.nf describes.

include { CHECK_STUDY } from '../inputs'
include { addOutputs ; collectResults ; isCountAbove ; isNonzero ; listOutputs ; overrideOptions ; selectJobs } from '../sources'

workflow CHECK {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            samples: sources.pseudobulk?.samples ?: sources.option?.samples,
            tree: sources.option?.tree,
            loci: sources.option?.loci,
            calls: sources.option?.calls,
            signal: sources.option?.signal,
            states: sources.option?.states,
            blacklist: sources.option?.blacklist,
            chrom_sizes: sources.option?.chrom_sizes,
            motifs: sources.option?.motifs,
            genome: sources.option?.genome,
            sequences: sources.option?.sequences,
            regions: sources.option?.regions,
            genes: sources.option?.genes,
            gene_sets: sources.option?.gene_sets,
            promoters: sources.option?.promoters,
            enhancers: sources.option?.enhancers,
            colors: sources.option?.colors,
            counts: sources.pseudobulk?.counts ?: sources.option?.counts,
            expression: sources.option?.expression,
            genome_index: sources.option?.genome_index,
        ]
        [meta, sources, inputs]
    }
    ch_outputs = CHECK_STUDY(selectJobs(ch_studies), settings)

    emit:
    addOutputs(ch_studies, 'check', ch_outputs)
}
