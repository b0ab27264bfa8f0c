// From the peaks of all samples to loci and their calls.

include { selectOutput ; selectSamples } from '../sources'
include { BINARIZE } from '../steps/binarize'
include { MASTER_LIST } from '../steps/master_list'

workflow CALL_LOCI {
    take:
    ch_input // [meta, samples, loci or [], blacklist or [], chrom_sizes or []]
    settings // map: step -> flag -> value

    main:
    ch_sources = ch_input.map { meta, samples, loci, blacklist, chrom_sizes ->
        [meta, [check: [peak_samples: selectSamples(samples, 'peaks', ['peaks']), loci: loci, blacklist: blacklist, chrom_sizes: chrom_sizes]]]
    }
    ch_master_list = MASTER_LIST(ch_sources, settings)
    ch_binarize = BINARIZE(ch_master_list, settings)

    loci = selectOutput(ch_sources, 'check', 'loci').mix(selectOutput(ch_master_list, 'master_list', 'loci'))
    calls = selectOutput(ch_binarize, 'binarize', 'calls')
    results = selectOutput(ch_master_list, 'master_list', 'results').mix(selectOutput(ch_binarize, 'binarize', 'results'))

    emit:
    loci // [meta, loci]
    calls // [meta, calls]
    results // [meta, directory]
}
