// Written by `python -m generator` from the tools' declarations.
include { image ; options ; quoted } from '../shell'

process CHROMLINEAGE_DEMO {
    tag "${meta.id}"
    label 'process_low'

    conda "${moduleDir}/environment.yml"
    container "${image('chromlineage-demo:0.1.0', task.ext.registry)}"

    input:
    val meta
    val settings

    output:
    tuple val(meta), path("${prefix}"), emit: results
    tuple val(meta), path("${prefix}/report.html"), emit: report
    tuple val("${task.process}"), val('chromlineage'), eval('chromlineage --version | cut -d " " -f 2'), emit: versions_chromlineage, topic: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    prefix = task.ext.prefix ?: meta.id
    def arguments = [
        '--threads': task.cpus,
        '--output': prefix,
    ]
    """
    chromlineage demo ${options(arguments)} ${settings} ${task.ext.args ?: ''}
    """

    stub:
    prefix = task.ext.prefix ?: meta.id
    """
    mkdir ${quoted(prefix)}
    touch ${quoted(prefix)}/report.html
    echo '{}' > ${quoted(prefix)}/summary.json
    """
}

// The module takes no files, so its input is `meta` alone: a tuple needs at least two elements.
def demoTuple(meta, _inputs) {
    return meta
}
