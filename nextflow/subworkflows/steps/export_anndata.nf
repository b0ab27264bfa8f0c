// Written by `python -m generator` from the tools' declarations.
// A workflow for each step of the tool export-anndata. It takes and emits one item per study, as ../sources.nf describes.

include { CHROMLINEAGE_EXPORT_ANNDATA ; exportAnndataTuple } from '../../modules/chromlineage/export_anndata'
include { options } from '../../modules/chromlineage/shell'
include { addOutputs ; collectResults ; isCountAbove ; isNonzero ; listOutputs ; overrideOptions ; selectJobs } from '../sources'

workflow EXPORT_ANNDATA {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            calls: sources.binarize?.calls ?: sources.check?.calls ?: sources.levels?.calls,
            levels: sources.levels?.levels,
            groups: sources.locus_cluster?.groups,
            index_sets: sources.qda_rescue?.groups ?: sources.snapshot_index?.groups,
            changes: sources.branches?.changes,
            tree: sources.infer_tree?.tree ?: sources.check?.tree,
        ]
        [meta, sources, inputs.calls && settings.run?.get('--anndata') ? inputs : null]
    }
    CHROMLINEAGE_EXPORT_ANNDATA(
        selectJobs(ch_studies).map { meta, inputs -> exportAnndataTuple(meta, inputs) },
        options(settings.export_anndata),
    )
    ch_outputs = CHROMLINEAGE_EXPORT_ANNDATA.out.results.map { meta, results -> [meta, listOutputs(results)] }

    emit:
    addOutputs(ch_studies, 'export_anndata', ch_outputs)
}
