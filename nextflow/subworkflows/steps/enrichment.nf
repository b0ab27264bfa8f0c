// Written by `python -m generator` from the tools' declarations.
// A workflow for each step of the tool enrichment. It takes and emits one item per study, as ../sources.nf describes.

include { CHROMLINEAGE_ENRICHMENT ; enrichmentTuple } from '../../modules/chromlineage/enrichment'
include { options } from '../../modules/chromlineage/shell'
include { addOutputs ; collectResults ; isCountAbove ; isNonzero ; listOutputs ; overrideOptions ; selectJobs } from '../sources'

workflow ENRICHMENT_RESCUED {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            groups: sources.qda_rescue?.rescued_loci ? sources.qda_rescue?.rescued_loci : [],
            calls: sources.binarize?.calls ?: sources.check?.calls ?: sources.levels?.calls,
            hits: sources.motif_scan?.hits,
            genome: settings.enrichment?.get('--export') ? sources.check?.genome : [],
            sequences: settings.enrichment?.get('--export') ? sources.check?.sequences : [],
            regions: sources.check?.regions,
            genes: sources.check?.genes,
            gene_sets: sources.check?.gene_sets,
            promoters: sources.check?.promoters,
            enhancers: sources.check?.enhancers,
            genome_index: settings.enrichment?.get('--export') ? sources.check?.genome_index : [],
        ]
        [meta, sources, inputs.calls && inputs.groups && (sources.check?.motifs || sources.check?.regions || sources.check?.genes || settings.enrichment?.get('--export')) ? inputs : null]
    }
    CHROMLINEAGE_ENRICHMENT(
        selectJobs(ch_studies).map { meta, inputs -> enrichmentTuple(meta, inputs) },
        options(settings.enrichment),
    )
    ch_outputs = CHROMLINEAGE_ENRICHMENT.out.results.map { meta, results -> [meta, listOutputs(results)] }

    emit:
    addOutputs(ch_studies, 'enrichment_rescued', ch_outputs)
}

workflow ENRICHMENT_INDEX_SETS {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            groups: sources.qda_rescue?.groups ?: sources.snapshot_index?.groups,
            calls: sources.binarize?.calls ?: sources.check?.calls ?: sources.levels?.calls,
            hits: sources.motif_scan?.hits,
            genome: settings.enrichment?.get('--export') ? sources.check?.genome : [],
            sequences: settings.enrichment?.get('--export') ? sources.check?.sequences : [],
            regions: sources.check?.regions,
            genes: sources.check?.genes,
            gene_sets: sources.check?.gene_sets,
            promoters: sources.check?.promoters,
            enhancers: sources.check?.enhancers,
            genome_index: settings.enrichment?.get('--export') ? sources.check?.genome_index : [],
        ]
        [meta, sources, inputs.calls && inputs.groups && (sources.check?.motifs || sources.check?.regions || sources.check?.genes || settings.enrichment?.get('--export')) ? inputs : null]
    }
    CHROMLINEAGE_ENRICHMENT(
        selectJobs(ch_studies).map { meta, inputs -> enrichmentTuple(meta, inputs) },
        options(settings.enrichment),
    )
    ch_outputs = CHROMLINEAGE_ENRICHMENT.out.results.map { meta, results -> [meta, listOutputs(results)] }

    emit:
    addOutputs(ch_studies, 'enrichment_index_sets', ch_outputs)
}

workflow ENRICHMENT_BRANCHES {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            groups: sources.branches?.changes,
            calls: sources.binarize?.calls ?: sources.check?.calls ?: sources.levels?.calls,
            hits: sources.motif_scan?.hits,
            genome: settings.enrichment?.get('--export') ? sources.check?.genome : [],
            sequences: settings.enrichment?.get('--export') ? sources.check?.sequences : [],
            regions: sources.check?.regions,
            genes: sources.check?.genes,
            gene_sets: sources.check?.gene_sets,
            promoters: sources.check?.promoters,
            enhancers: sources.check?.enhancers,
            genome_index: settings.enrichment?.get('--export') ? sources.check?.genome_index : [],
        ]
        [meta, sources, inputs.calls && inputs.groups && (sources.check?.motifs || sources.check?.regions || sources.check?.genes || settings.enrichment?.get('--export')) ? inputs : null]
    }
    CHROMLINEAGE_ENRICHMENT(
        selectJobs(ch_studies).map { meta, inputs -> enrichmentTuple(meta, inputs) },
        options(settings.enrichment),
    )
    ch_outputs = CHROMLINEAGE_ENRICHMENT.out.results.map { meta, results -> [meta, listOutputs(results)] }

    emit:
    addOutputs(ch_studies, 'enrichment_branches', ch_outputs)
}

workflow ENRICHMENT_COMPARE {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            groups: sources.compare?.differences,
            calls: sources.binarize?.calls ?: sources.check?.calls ?: sources.levels?.calls,
            hits: sources.motif_scan?.hits,
            genome: settings.enrichment?.get('--export') ? sources.check?.genome : [],
            sequences: settings.enrichment?.get('--export') ? sources.check?.sequences : [],
            regions: sources.check?.regions,
            genes: sources.check?.genes,
            gene_sets: sources.check?.gene_sets,
            promoters: sources.check?.promoters,
            enhancers: sources.check?.enhancers,
            genome_index: settings.enrichment?.get('--export') ? sources.check?.genome_index : [],
        ]
        [meta, sources, inputs.calls && inputs.groups && (sources.check?.motifs || sources.check?.regions || sources.check?.genes || settings.enrichment?.get('--export')) ? inputs : null]
    }
    CHROMLINEAGE_ENRICHMENT(
        selectJobs(ch_studies).map { meta, inputs -> enrichmentTuple(meta, inputs) },
        options(settings.enrichment),
    )
    ch_outputs = CHROMLINEAGE_ENRICHMENT.out.results.map { meta, results -> [meta, listOutputs(results)] }

    emit:
    addOutputs(ch_studies, 'enrichment_compare', ch_outputs)
}

workflow ENRICHMENT_COMPARE_BRANCHES {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            groups: sources.compare?.changes,
            calls: sources.binarize?.calls ?: sources.check?.calls ?: sources.levels?.calls,
            hits: sources.motif_scan?.hits,
            genome: settings.enrichment?.get('--export') ? sources.check?.genome : [],
            sequences: settings.enrichment?.get('--export') ? sources.check?.sequences : [],
            regions: sources.check?.regions,
            genes: sources.check?.genes,
            gene_sets: sources.check?.gene_sets,
            promoters: sources.check?.promoters,
            enhancers: sources.check?.enhancers,
            genome_index: settings.enrichment?.get('--export') ? sources.check?.genome_index : [],
        ]
        [meta, sources, inputs.calls && inputs.groups && (sources.check?.motifs || sources.check?.regions || sources.check?.genes || settings.enrichment?.get('--export')) ? inputs : null]
    }
    CHROMLINEAGE_ENRICHMENT(
        selectJobs(ch_studies).map { meta, inputs -> enrichmentTuple(meta, inputs) },
        options(settings.enrichment),
    )
    ch_outputs = CHROMLINEAGE_ENRICHMENT.out.results.map { meta, results -> [meta, listOutputs(results)] }

    emit:
    addOutputs(ch_studies, 'enrichment_compare_branches', ch_outputs)
}

workflow ENRICHMENT {
    take:
    ch_sources
    settings

    main:
    ch_studies = ch_sources.map { meta, sources ->
        def inputs = [
            groups: sources.locus_cluster?.groups,
            coclusters: sources.tree_cocluster?.accessibility,
            calls: sources.binarize?.calls ?: sources.check?.calls ?: sources.levels?.calls,
            hits: sources.motif_scan?.hits,
            genome: settings.enrichment?.get('--export') ? sources.check?.genome : [],
            sequences: settings.enrichment?.get('--export') ? sources.check?.sequences : [],
            regions: sources.check?.regions,
            genes: sources.check?.genes,
            gene_sets: sources.check?.gene_sets,
            promoters: sources.check?.promoters,
            enhancers: sources.check?.enhancers,
            genome_index: settings.enrichment?.get('--export') ? sources.check?.genome_index : [],
        ]
        [meta, sources, inputs.calls && inputs.groups && (sources.check?.motifs || sources.check?.regions || sources.check?.genes || settings.enrichment?.get('--export')) ? inputs : null]
    }
    CHROMLINEAGE_ENRICHMENT(
        selectJobs(ch_studies).map { meta, inputs -> enrichmentTuple(meta, inputs) },
        options(settings.enrichment),
    )
    ch_outputs = CHROMLINEAGE_ENRICHMENT.out.results.map { meta, results -> [meta, listOutputs(results)] }

    emit:
    addOutputs(ch_studies, 'enrichment', ch_outputs)
}
