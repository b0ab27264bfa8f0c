// George et al. 2021: cluster the loci, then the cell types along the lineage, and resample both if asked.

include { selectOutput } from '../sources'
include { LOCUS_CLUSTER } from '../steps/locus_cluster'
include { STABILITY } from '../steps/stability'
include { TREE_COCLUSTER } from '../steps/tree_cocluster'

workflow COCLUSTERING {
    take:
    ch_input // [meta, calls, tree or []], and optionally levels
    settings // map: step -> flag -> value

    main:
    ch_sources = ch_input.map { row -> [row[0], [check: [calls: row[1], tree: row[2]], levels: [levels: row[3]]]] }
    ch_locus_cluster = LOCUS_CLUSTER(ch_sources, settings)
    ch_tree_cocluster = TREE_COCLUSTER(ch_locus_cluster, settings)
    ch_stability = STABILITY(ch_tree_cocluster, settings)

    groups = selectOutput(ch_locus_cluster, 'locus_cluster', 'groups')
    coclusters = ch_tree_cocluster.map { meta, sources -> [meta, sources.tree_cocluster.accessibility ?: []] }
    results = selectOutput(ch_locus_cluster, 'locus_cluster', 'results')
        .mix(selectOutput(ch_tree_cocluster, 'tree_cocluster', 'results'), selectOutput(ch_stability, 'stability', 'results'))

    emit:
    groups // [meta, groups]
    coclusters // [meta, table or []]
    results // [meta, directory]
}
