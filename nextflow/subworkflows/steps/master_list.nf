// Written by `python -m generator` from the tools' declarations.
// A workflow for each step of the tool master-list. It takes and emits one item per study, as ../sources.nf describes.

include { CHROMLINEAGE_MASTER_LIST ; masterListTuple } from '../../modules/chromlineage/master_list'
include { options } from '../../modules/chromlineage/shell'
include { addOutputs ; collectResults ; isCountAbove ; isNonzero ; listOutputs ; overrideOptions ; selectJobs } from '../sources'

workflow MASTER_LIST {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            samples: sources.check?.peak_samples,
            blacklist: sources.check?.blacklist,
            chrom_sizes: sources.check?.chrom_sizes,
        ]
        [meta, sources, !sources.check?.loci ? inputs : null]
    }
    CHROMLINEAGE_MASTER_LIST(
        selectJobs(ch_studies).map { meta, inputs -> masterListTuple(meta, inputs) },
        options(settings.master_list),
    )
    ch_outputs = CHROMLINEAGE_MASTER_LIST.out.results
        .join(CHROMLINEAGE_MASTER_LIST.out.loci)
        .map { meta, results, main_output -> [meta, listOutputs(results) + [loci: main_output]] }

    emit:
    addOutputs(ch_studies, 'master_list', ch_outputs)
}
