// Written by `python -m generator` from the tools' declarations.
// A workflow for each step of the tool report. It takes and emits one item per study, as ../sources.nf describes.

include { CHROMLINEAGE_REPORT ; reportTuple } from '../../modules/chromlineage/report'
include { options } from '../../modules/chromlineage/shell'
include { addOutputs ; collectResults ; isCountAbove ; isNonzero ; listOutputs ; overrideOptions ; selectJobs } from '../sources'

workflow REPORT {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            results: collectResults(sources, ['pseudobulk', 'check', 'master_list', 'binarize', 'quantify', 'levels', 'infer_tree', 'motif_scan', 'snapshot_index', 'qda_rescue', 'summarize_rescued', 'enrichment_rescued', 'summarize_index_sets', 'enrichment_index_sets', 'branches', 'summarize_branches', 'enrichment_branches', 'expression_branches', 'compare', 'summarize_compare', 'enrichment_compare', 'summarize_compare_branches', 'enrichment_compare_branches', 'locus_cluster', 'summarize', 'tree_cocluster', 'stability', 'enrichment', 'expression']),
            calls: sources.binarize?.calls ?: sources.check?.calls ?: sources.levels?.calls,
            tree: sources.infer_tree?.tree ?: sources.check?.tree,
            signal: !sources.levels?.signal ? (sources.check?.signal ?: (sources.check?.signal_samples ? sources.quantify?.signal : [])) : [],
            states: sources.check?.states ?: (sources.check?.state_samples ? sources.quantify?.states : []),
            samples: isNonzero(settings.report?.get('--profiles'), 0) ? sources.check?.reference_samples : [],
            colors: sources.check?.colors,
        ]
        [meta, sources, inputs]
    }
    CHROMLINEAGE_REPORT(
        selectJobs(ch_studies).map { meta, inputs -> reportTuple(meta, inputs) },
        options(settings.report),
    )
    ch_outputs = CHROMLINEAGE_REPORT.out.results.map { meta, results -> [meta, listOutputs(results)] }

    emit:
    addOutputs(ch_studies, 'report', ch_outputs)
}
