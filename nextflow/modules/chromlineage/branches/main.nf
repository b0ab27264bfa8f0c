// Written by `python -m generator` from the tools' declarations.
include { image ; options ; quoted } from '../shell'

process CHROMLINEAGE_BRANCHES {
    tag "${meta.id}"
    label 'process_low'

    conda "${moduleDir}/environment.yml"
    container "${image('chromlineage-branches:0.1.0', task.ext.registry)}"

    input:
    tuple(
        val(meta),
        path(calls, stageAs: 'in/calls/*'),
        path(tree, stageAs: 'in/tree/*'),
        path(levels, stageAs: 'in/levels/*'),
        path(genes, stageAs: 'in/genes/*')
    )
    val settings

    output:
    tuple val(meta), path("${prefix}"), emit: results
    tuple val(meta), path("${prefix}/branches.tsv"), emit: branches
    tuple val(meta), path("${prefix}/changes.tsv"), emit: changes
    tuple val(meta), path("${prefix}/cell_types.tsv"), emit: cell_types
    tuple val(meta), path("${prefix}/calls.tsv"), emit: calls
    tuple val(meta), path("${prefix}/progenitors.tsv"), emit: progenitors, optional: true
    tuple val(meta), path("${prefix}/tree_test.tsv"), emit: tree_test, optional: true
    tuple val("${task.process}"), val('chromlineage'), eval('chromlineage --version | cut -d " " -f 2'), emit: versions_chromlineage, topic: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    prefix = task.ext.prefix ?: meta.id
    def arguments = [
        '--calls': calls,
        '--tree': tree,
        '--levels': levels,
        '--genes': genes,
        '--threads': task.cpus,
        '--output': prefix,
    ]
    """
    chromlineage branches ${options(arguments)} ${settings} ${task.ext.args ?: ''}
    """

    stub:
    prefix = task.ext.prefix ?: meta.id
    """
    mkdir ${quoted(prefix)}
    touch ${quoted(prefix)}/branches.tsv
    touch ${quoted(prefix)}/changes.tsv
    touch ${quoted(prefix)}/cell_types.tsv
    touch ${quoted(prefix)}/calls.tsv
    touch ${quoted(prefix)}/progenitors.tsv
    touch ${quoted(prefix)}/tree_test.tsv
    echo '{}' > ${quoted(prefix)}/summary.json
    """
}

// The input tuple from a map of inputs by name. Those that the map lacks are absent, and others are ignored.
def branchesTuple(meta, inputs) {
    return [
        [meta],
        [inputs.calls ?: []],
        [inputs.tree ?: []],
        [inputs.levels ?: []],
        [inputs.genes ?: []],
    ].collectMany { part -> part }
}
