// The motif scan: one job for each chunk of the loci, and one that joins them.

include { CHROMLINEAGE_MOTIF_SCAN ; CHROMLINEAGE_MOTIF_SCAN as CHROMLINEAGE_MOTIF_SCAN_CHUNK ; motifScanTuple } from '../../modules/chromlineage/motif_scan'
include { options } from '../../modules/chromlineage/shell'
include { listOutputs } from '../sources'

workflow SCAN_MOTIFS {
    take:
    ch_input // [meta, loci, motifs, genome or [], genome_index or [], sequences or []]
    chunks // integer
    settings // map: step -> flag -> value

    main:
    ch_chunks = ch_input.flatMap { meta, loci, motifs, genome, genome_index, sequences ->
        def inputs = [loci: loci, motifs: motifs, genome: genome, genome_index: genome_index, sequences: sequences]
        (1..chunks).collect { chunk -> motifScanTuple([id: "chunk_${chunk}".toString(), study: meta], inputs + [chunk: "${chunk}/${chunks}".toString()]) }
    }
    CHROMLINEAGE_MOTIF_SCAN_CHUNK(ch_chunks, options(settings.motif_scan))

    ch_parts = CHROMLINEAGE_MOTIF_SCAN_CHUNK.out.hits.map { meta, hits -> [meta.study, hits] }.groupTuple(size: chunks, sort: true)
    CHROMLINEAGE_MOTIF_SCAN(ch_input.map { row -> row.take(2) }.join(ch_parts).map { meta, loci, parts -> motifScanTuple(meta, [loci: loci, parts: parts]) }, options(settings.motif_scan))

    hits = CHROMLINEAGE_MOTIF_SCAN.out.hits
    results = CHROMLINEAGE_MOTIF_SCAN.out.results

    emit:
    hits // [meta, hits]
    results // [meta, directory]
}

// The step motif-scan of the table of steps.
workflow SCAN_STUDY {
    take:
    ch_jobs // [meta, map of inputs]
    settings // map: step -> flag -> value, and `motif_chunks`

    main:
    ch_input = ch_jobs.map { meta, inputs -> [meta, inputs.loci, inputs.motifs, inputs.genome, inputs.genome_index, inputs.sequences] }
    SCAN_MOTIFS(ch_input, settings.motif_chunks, settings)

    emit:
    SCAN_MOTIFS.out.results.join(SCAN_MOTIFS.out.hits).map { meta, results, hits -> [meta, listOutputs(results) + [hits: hits]] }
}
