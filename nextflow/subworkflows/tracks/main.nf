// Signal and states: one job for each sample, and one that joins them.

include { CHROMLINEAGE_QUANTIFY ; CHROMLINEAGE_QUANTIFY as CHROMLINEAGE_QUANTIFY_SAMPLE ; quantifyTuple } from '../../modules/chromlineage/quantify'
include { options } from '../../modules/chromlineage/shell'
include { listOutputs } from '../sources'

workflow QUANTIFY_TRACKS {
    take:
    ch_input // [meta, samples, loci]
    settings // map: step -> flag -> value

    main:
    ch_samples = ch_input.flatMap { meta, samples, loci ->
        samples
            .findAll { sample -> sample.signal || sample.states }
            .collect { sample ->
                // The id ends up in file and job names.
                def id = [sample.cell_type, sample.replicate].findAll { part -> part }.join('_').replaceAll(/[^A-Za-z0-9_]+/, '_').take(60)
                quantifyTuple([id: "sample_${id}".toString(), study: meta], [samples: [sample + [peaks: null]], loci: loci])
            }
    }
    CHROMLINEAGE_QUANTIFY_SAMPLE(ch_samples, "${options(settings.quantify)} --raw".toString())

    ch_parts = CHROMLINEAGE_QUANTIFY_SAMPLE.out.results.map { meta, part -> [meta.study, part] }.groupTuple(sort: true)
    CHROMLINEAGE_QUANTIFY(ch_input.join(ch_parts).map { meta, _samples, loci, parts -> quantifyTuple(meta, [loci: loci, parts: parts]) }, options(settings.quantify))

    signal = CHROMLINEAGE_QUANTIFY.out.signal
    sample_signal = CHROMLINEAGE_QUANTIFY.out.sample_signal
    states = CHROMLINEAGE_QUANTIFY.out.states
    results = CHROMLINEAGE_QUANTIFY.out.results

    emit:
    signal // [meta, matrix], if any sample has signal
    sample_signal // [meta, matrix], if there are replicates or conditions
    states // [meta, matrix], if any sample has states
    results // [meta, directory]
}

// The step quantify of the table of steps.
workflow QUANTIFY_STUDY {
    take:
    ch_jobs // [meta, map of inputs]
    settings // map: step -> flag -> value

    main:
    QUANTIFY_TRACKS(ch_jobs.map { meta, inputs -> [meta, inputs.samples, inputs.loci] }, settings)

    emit:
    QUANTIFY_TRACKS.out.results.map { meta, results -> [meta, listOutputs(results)] }
}
