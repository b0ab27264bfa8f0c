// Written by `python -m generator` from the tools' declarations.
// A workflow for each step of the tool summarize. It takes and emits one item per study, as ../sources.nf describes.

include { CHROMLINEAGE_SUMMARIZE ; summarizeTuple } from '../../modules/chromlineage/summarize'
include { options } from '../../modules/chromlineage/shell'
include { addOutputs ; collectResults ; isCountAbove ; isNonzero ; listOutputs ; overrideOptions ; selectJobs } from '../sources'

workflow SUMMARIZE_RESCUED {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            groups: sources.qda_rescue?.rescued_loci ? sources.qda_rescue?.rescued_loci : [],
            calls: sources.binarize?.calls ?: sources.check?.calls ?: sources.levels?.calls,
            signal: (sources.check?.signal ?: (sources.check?.signal_samples ? sources.quantify?.signal : [])) ?: sources.levels?.signal,
            states: sources.check?.states ?: (sources.check?.state_samples ? sources.quantify?.states : []),
        ]
        [meta, sources, inputs.groups ? inputs : null]
    }
    CHROMLINEAGE_SUMMARIZE(
        selectJobs(ch_studies).map { meta, inputs -> summarizeTuple(meta, inputs) },
        options(settings.summarize),
    )
    ch_outputs = CHROMLINEAGE_SUMMARIZE.out.results.map { meta, results -> [meta, listOutputs(results)] }

    emit:
    addOutputs(ch_studies, 'summarize_rescued', ch_outputs)
}

workflow SUMMARIZE_INDEX_SETS {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            groups: sources.qda_rescue?.groups ?: sources.snapshot_index?.groups,
            calls: sources.binarize?.calls ?: sources.check?.calls ?: sources.levels?.calls,
            signal: (sources.check?.signal ?: (sources.check?.signal_samples ? sources.quantify?.signal : [])) ?: sources.levels?.signal,
            states: sources.check?.states ?: (sources.check?.state_samples ? sources.quantify?.states : []),
        ]
        [meta, sources, inputs.groups ? inputs : null]
    }
    CHROMLINEAGE_SUMMARIZE(
        selectJobs(ch_studies).map { meta, inputs -> summarizeTuple(meta, inputs) },
        options(settings.summarize),
    )
    ch_outputs = CHROMLINEAGE_SUMMARIZE.out.results.map { meta, results -> [meta, listOutputs(results)] }

    emit:
    addOutputs(ch_studies, 'summarize_index_sets', ch_outputs)
}

workflow SUMMARIZE_BRANCHES {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            groups: sources.branches?.changes,
            calls: sources.binarize?.calls ?: sources.check?.calls ?: sources.levels?.calls,
            signal: (sources.check?.signal ?: (sources.check?.signal_samples ? sources.quantify?.signal : [])) ?: sources.levels?.signal,
            states: sources.check?.states ?: (sources.check?.state_samples ? sources.quantify?.states : []),
        ]
        [meta, sources, inputs.groups ? inputs : null]
    }
    CHROMLINEAGE_SUMMARIZE(
        selectJobs(ch_studies).map { meta, inputs -> summarizeTuple(meta, inputs) },
        options(settings.summarize),
    )
    ch_outputs = CHROMLINEAGE_SUMMARIZE.out.results.map { meta, results -> [meta, listOutputs(results)] }

    emit:
    addOutputs(ch_studies, 'summarize_branches', ch_outputs)
}

workflow SUMMARIZE_COMPARE {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            groups: sources.compare?.differences,
            calls: sources.binarize?.calls ?: sources.check?.calls ?: sources.levels?.calls,
        ]
        [meta, sources, inputs.groups ? inputs : null]
    }
    CHROMLINEAGE_SUMMARIZE(
        selectJobs(ch_studies).map { meta, inputs -> summarizeTuple(meta, inputs) },
        options(settings.summarize),
    )
    ch_outputs = CHROMLINEAGE_SUMMARIZE.out.results.map { meta, results -> [meta, listOutputs(results)] }

    emit:
    addOutputs(ch_studies, 'summarize_compare', ch_outputs)
}

workflow SUMMARIZE_COMPARE_BRANCHES {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            groups: sources.compare?.changes,
            calls: sources.binarize?.calls ?: sources.check?.calls ?: sources.levels?.calls,
        ]
        [meta, sources, inputs.groups ? inputs : null]
    }
    CHROMLINEAGE_SUMMARIZE(
        selectJobs(ch_studies).map { meta, inputs -> summarizeTuple(meta, inputs) },
        options(settings.summarize),
    )
    ch_outputs = CHROMLINEAGE_SUMMARIZE.out.results.map { meta, results -> [meta, listOutputs(results)] }

    emit:
    addOutputs(ch_studies, 'summarize_compare_branches', ch_outputs)
}

workflow SUMMARIZE {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            groups: sources.locus_cluster?.groups,
            calls: sources.binarize?.calls ?: sources.check?.calls ?: sources.levels?.calls,
            signal: (sources.check?.signal ?: (sources.check?.signal_samples ? sources.quantify?.signal : [])) ?: sources.levels?.signal,
            states: sources.check?.states ?: (sources.check?.state_samples ? sources.quantify?.states : []),
        ]
        [meta, sources, inputs.groups ? inputs : null]
    }
    CHROMLINEAGE_SUMMARIZE(
        selectJobs(ch_studies).map { meta, inputs -> summarizeTuple(meta, inputs) },
        options(settings.summarize),
    )
    ch_outputs = CHROMLINEAGE_SUMMARIZE.out.results.map { meta, results -> [meta, listOutputs(results)] }

    emit:
    addOutputs(ch_studies, 'summarize', ch_outputs)
}
