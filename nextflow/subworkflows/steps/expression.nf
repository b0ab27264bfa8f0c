// Written by `python -m generator` from the tools' declarations.
// A workflow for each step of the tool expression. It takes and emits one item per study, as ../sources.nf describes.

include { CHROMLINEAGE_EXPRESSION ; expressionTuple } from '../../modules/chromlineage/expression'
include { options } from '../../modules/chromlineage/shell'
include { addOutputs ; collectResults ; isCountAbove ; isNonzero ; listOutputs ; overrideOptions ; selectJobs } from '../sources'

workflow EXPRESSION_BRANCHES {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            groups: sources.branches?.changes,
            tree: sources.infer_tree?.tree ?: sources.check?.tree,
            motif_tests: sources.enrichment_branches?.motifs,
            calls: sources.levels?.calls ?: (sources.binarize?.calls ?: sources.check?.calls ?: sources.levels?.calls),
            expression: sources.check?.expression,
            genes: sources.check?.genes,
        ]
        [meta, sources, inputs.calls && inputs.groups && inputs.expression && inputs.genes ? inputs : null]
    }
    CHROMLINEAGE_EXPRESSION(
        selectJobs(ch_studies).map { meta, inputs -> expressionTuple(meta, inputs) },
        options(settings.expression),
    )
    ch_outputs = CHROMLINEAGE_EXPRESSION.out.results.map { meta, results -> [meta, listOutputs(results)] }

    emit:
    addOutputs(ch_studies, 'expression_branches', ch_outputs)
}

workflow EXPRESSION {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            groups: sources.locus_cluster?.groups,
            motif_tests: sources.enrichment?.motifs,
            calls: sources.levels?.calls ?: (sources.binarize?.calls ?: sources.check?.calls ?: sources.levels?.calls),
            expression: sources.check?.expression,
            genes: sources.check?.genes,
        ]
        [meta, sources, inputs.calls && inputs.groups && inputs.expression && inputs.genes ? inputs : null]
    }
    CHROMLINEAGE_EXPRESSION(
        selectJobs(ch_studies).map { meta, inputs -> expressionTuple(meta, inputs) },
        options(settings.expression),
    )
    ch_outputs = CHROMLINEAGE_EXPRESSION.out.results.map { meta, results -> [meta, listOutputs(results)] }

    emit:
    addOutputs(ch_studies, 'expression', ch_outputs)
}
