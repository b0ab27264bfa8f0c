// Snapshot: index sets, and their rescue where there is signal.

include { selectOutput } from '../sources'
include { QDA_RESCUE } from '../steps/qda_rescue'
include { SNAPSHOT_INDEX } from '../steps/snapshot_index'

workflow SNAPSHOT {
    take:
    ch_input // [meta, calls, tree or [], signal or []]
    settings // map: step -> flag -> value

    main:
    ch_sources = ch_input.map { meta, calls, tree, signal -> [meta, [check: [calls: calls, tree: tree, signal: signal]]] }
    ch_snapshot_index = SNAPSHOT_INDEX(ch_sources, settings)
    ch_qda_rescue = QDA_RESCUE(ch_snapshot_index, settings)

    groups = ch_qda_rescue.map { meta, sources -> [meta, sources.qda_rescue.groups ?: sources.snapshot_index.groups] }
    rescued = selectOutput(ch_qda_rescue, 'qda_rescue', 'rescued_loci')
    results = selectOutput(ch_snapshot_index, 'snapshot_index', 'results').mix(selectOutput(ch_qda_rescue, 'qda_rescue', 'results'))

    emit:
    groups // [meta, groups]
    rescued // [meta, the original and the added loci as groups], if any locus moved
    results // [meta, directory]
}
