// Written by `python -m generator` from the tools' declarations.
include { image ; options ; quoted } from '../shell'

process CHROMLINEAGE_TREE_COCLUSTER {
    tag "${meta.id}"
    label 'process_low'

    conda "${moduleDir}/environment.yml"
    container "${image('chromlineage-tree-cocluster:0.1.0', task.ext.registry)}"

    input:
    tuple(
        val(meta),
        path(calls, stageAs: 'in/calls/*'),
        path(groups, stageAs: 'in/groups/*'),
        path(tree, stageAs: 'in/tree/*'),
        path(levels, stageAs: 'in/levels/*')
    )
    val settings

    output:
    tuple val(meta), path("${prefix}"), emit: results
    tuple val(meta), path("${prefix}/cell_clusters.tsv"), emit: cell_clusters
    tuple val(meta), path("${prefix}/fit.tsv"), emit: fit
    tuple val(meta), path("${prefix}/coclusters.tsv"), emit: coclusters
    tuple val(meta), path("${prefix}/accessibility.tsv"), emit: accessibility
    tuple val(meta), path("${prefix}/group_means.tsv"), emit: group_means
    tuple val(meta), path("${prefix}/unsampled.tsv"), emit: unsampled
    tuple val(meta), path("${prefix}/projected.tsv"), emit: projected
    tuple val(meta), path("${prefix}/baselines.tsv"), emit: baselines
    tuple val(meta), path("${prefix}/baseline_clusters.tsv"), emit: baseline_clusters
    tuple val("${task.process}"), val('chromlineage'), eval('chromlineage --version | cut -d " " -f 2'), emit: versions_chromlineage, topic: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    prefix = task.ext.prefix ?: meta.id
    def arguments = [
        '--calls': calls,
        '--groups': groups,
        '--tree': tree,
        '--levels': levels,
        '--threads': task.cpus,
        '--output': prefix,
    ]
    """
    chromlineage tree-cocluster ${options(arguments)} ${settings} ${task.ext.args ?: ''}
    """

    stub:
    prefix = task.ext.prefix ?: meta.id
    """
    mkdir ${quoted(prefix)}
    touch ${quoted(prefix)}/cell_clusters.tsv
    touch ${quoted(prefix)}/fit.tsv
    touch ${quoted(prefix)}/coclusters.tsv
    touch ${quoted(prefix)}/accessibility.tsv
    touch ${quoted(prefix)}/group_means.tsv
    touch ${quoted(prefix)}/unsampled.tsv
    touch ${quoted(prefix)}/projected.tsv
    touch ${quoted(prefix)}/baselines.tsv
    touch ${quoted(prefix)}/baseline_clusters.tsv
    echo '{}' > ${quoted(prefix)}/summary.json
    """
}

// The input tuple from a map of inputs by name. Those that the map lacks are absent, and others are ignored.
def treeCoclusterTuple(meta, inputs) {
    return [
        [meta],
        [inputs.calls ?: []],
        [inputs.groups ?: []],
        [inputs.tree ?: []],
        [inputs.levels ?: []],
    ].collectMany { part -> part }
}
