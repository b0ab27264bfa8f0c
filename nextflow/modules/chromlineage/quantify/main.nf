// Written by `python -m generator` from the tools' declarations.
include { image ; options ; quoted ; sampleInputs ; writeSheet } from '../shell'

process CHROMLINEAGE_QUANTIFY {
    tag "${meta.id}"
    label 'process_low'

    conda "${moduleDir}/environment.yml"
    container "${image('chromlineage-quantify:0.1.0', task.ext.registry)}"

    input:
    tuple(
        val(meta),
        val(samples),
        path(sample_files, stageAs: 'in/sample_files/?/*', arity: '0..*'),
        path(loci, stageAs: 'in/loci/*'),
        path(parts, stageAs: 'in/parts/?/*', arity: '0..*')
    )
    val settings

    output:
    tuple val(meta), path("${prefix}"), emit: results
    tuple val(meta), path("${prefix}/signal.tsv"), emit: signal, optional: true
    tuple val(meta), path("${prefix}/sample_signal.tsv"), emit: sample_signal, optional: true
    tuple val(meta), path("${prefix}/states.tsv"), emit: states, optional: true
    tuple val(meta), path("${prefix}/samples.tsv"), emit: samples, optional: true
    tuple val(meta), path("${prefix}/part.tsv"), emit: part, optional: true
    tuple val("${task.process}"), val('chromlineage'), eval('chromlineage --version | cut -d " " -f 2'), emit: versions_chromlineage, topic: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    prefix = task.ext.prefix ?: meta.id
    def arguments = [
        '--samples': samples ? 'samples.tsv' : null,
        '--loci': loci,
        '--parts': parts,
        '--threads': task.cpus,
        '--output': prefix,
    ]
    """
    ${writeSheet(samples)}
    chromlineage quantify ${options(arguments)} ${settings} ${task.ext.args ?: ''}
    """

    stub:
    prefix = task.ext.prefix ?: meta.id
    """
    mkdir ${quoted(prefix)}
    touch ${quoted(prefix)}/signal.tsv
    touch ${quoted(prefix)}/sample_signal.tsv
    touch ${quoted(prefix)}/states.tsv
    touch ${quoted(prefix)}/samples.tsv
    touch ${quoted(prefix)}/part.tsv
    echo '{}' > ${quoted(prefix)}/summary.json
    """
}

// The input tuple from a map of inputs by name. Those that the map lacks are absent, and others are ignored.
def quantifyTuple(meta, inputs) {
    return [
        [meta],
        sampleInputs(inputs.samples ?: []),
        [inputs.loci ?: []],
        [inputs.parts ?: []],
    ].collectMany { part -> part }
}
