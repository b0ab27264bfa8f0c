// Written by `python -m generator` from the tools' declarations.
// The steps of `chromlineage run`, each as a job. A channel carries the outputs of its step and of all that it waits for.

include { joinSources } from '../subworkflows/sources'
include { BINARIZE } from '../subworkflows/steps/binarize'
include { BRANCHES } from '../subworkflows/steps/branches'
include { CHECK } from '../subworkflows/steps/check'
include { COMPARE } from '../subworkflows/steps/compare'
include { ENRICHMENT_RESCUED ; ENRICHMENT_INDEX_SETS ; ENRICHMENT_BRANCHES ; ENRICHMENT_COMPARE ; ENRICHMENT_COMPARE_BRANCHES ; ENRICHMENT } from '../subworkflows/steps/enrichment'
include { EXPORT_ANNDATA } from '../subworkflows/steps/export_anndata'
include { EXPRESSION_BRANCHES ; EXPRESSION } from '../subworkflows/steps/expression'
include { INFER_TREE } from '../subworkflows/steps/infer_tree'
include { LEVELS } from '../subworkflows/steps/levels'
include { LOCUS_CLUSTER } from '../subworkflows/steps/locus_cluster'
include { MASTER_LIST } from '../subworkflows/steps/master_list'
include { MOTIF_SCAN } from '../subworkflows/steps/motif_scan'
include { PSEUDOBULK } from '../subworkflows/steps/pseudobulk'
include { QDA_RESCUE } from '../subworkflows/steps/qda_rescue'
include { QUANTIFY } from '../subworkflows/steps/quantify'
include { REPORT } from '../subworkflows/steps/report'
include { SNAPSHOT_INDEX } from '../subworkflows/steps/snapshot_index'
include { STABILITY } from '../subworkflows/steps/stability'
include { SUMMARIZE_RESCUED ; SUMMARIZE_INDEX_SETS ; SUMMARIZE_BRANCHES ; SUMMARIZE_COMPARE ; SUMMARIZE_COMPARE_BRANCHES ; SUMMARIZE } from '../subworkflows/steps/summarize'
include { TREE_COCLUSTER } from '../subworkflows/steps/tree_cocluster'

workflow CHROMLINEAGE {
    take:
    inputs // map: each input file by name, or []
    settings // map: tool -> flag -> value

    main:
    ch_options = channel.of([[id: 'study'], [option: inputs]])
    ch_pseudobulk = PSEUDOBULK(ch_options, settings)
    ch_check = CHECK(ch_pseudobulk, settings)
    ch_master_list = MASTER_LIST(ch_check, settings)
    ch_binarize = BINARIZE(ch_master_list, settings)
    ch_quantify = QUANTIFY(ch_master_list, settings)
    ch_levels = LEVELS(ch_quantify, settings)
    ch_infer_tree = INFER_TREE(joinSources([ch_binarize, ch_levels]), settings)
    ch_motif_scan = MOTIF_SCAN(ch_master_list, settings)
    ch_snapshot_index = SNAPSHOT_INDEX(ch_infer_tree, settings)
    ch_qda_rescue = QDA_RESCUE(ch_snapshot_index, settings)
    ch_summarize_rescued = SUMMARIZE_RESCUED(ch_qda_rescue, settings)
    ch_enrichment_rescued = ENRICHMENT_RESCUED(joinSources([ch_motif_scan, ch_qda_rescue]), settings)
    ch_summarize_index_sets = SUMMARIZE_INDEX_SETS(ch_qda_rescue, settings)
    ch_enrichment_index_sets = ENRICHMENT_INDEX_SETS(joinSources([ch_motif_scan, ch_qda_rescue]), settings)
    ch_branches = BRANCHES(ch_infer_tree, settings)
    ch_summarize_branches = SUMMARIZE_BRANCHES(ch_branches, settings)
    ch_enrichment_branches = ENRICHMENT_BRANCHES(joinSources([ch_motif_scan, ch_branches]), settings)
    ch_expression_branches = EXPRESSION_BRANCHES(ch_enrichment_branches, settings)
    ch_compare = COMPARE(ch_infer_tree, settings)
    ch_summarize_compare = SUMMARIZE_COMPARE(ch_compare, settings)
    ch_enrichment_compare = ENRICHMENT_COMPARE(joinSources([ch_motif_scan, ch_compare]), settings)
    ch_summarize_compare_branches = SUMMARIZE_COMPARE_BRANCHES(ch_compare, settings)
    ch_enrichment_compare_branches = ENRICHMENT_COMPARE_BRANCHES(joinSources([ch_motif_scan, ch_compare]), settings)
    ch_locus_cluster = LOCUS_CLUSTER(ch_infer_tree, settings)
    ch_summarize = SUMMARIZE(ch_locus_cluster, settings)
    ch_tree_cocluster = TREE_COCLUSTER(ch_locus_cluster, settings)
    ch_stability = STABILITY(ch_tree_cocluster, settings)
    ch_enrichment = ENRICHMENT(joinSources([ch_motif_scan, ch_tree_cocluster]), settings)
    ch_expression = EXPRESSION(ch_enrichment, settings)
    ch_report = REPORT(joinSources([ch_summarize_rescued, ch_enrichment_rescued, ch_summarize_index_sets, ch_enrichment_index_sets, ch_summarize_branches, ch_expression_branches, ch_summarize_compare, ch_enrichment_compare, ch_summarize_compare_branches, ch_enrichment_compare_branches, ch_summarize, ch_stability, ch_expression]), settings)
    ch_export_anndata = EXPORT_ANNDATA(joinSources([ch_qda_rescue, ch_branches, ch_locus_cluster]), settings)

    calls = joinSources([ch_binarize, ch_levels]).map { meta, sources -> [meta, sources.binarize?.calls ?: sources.check?.calls ?: sources.levels?.calls] }
    outputs = joinSources([ch_report, ch_export_anndata])

    emit:
    calls // [meta, the calls that the steps use]
    outputs // [meta, map: step -> output name -> file]
}
