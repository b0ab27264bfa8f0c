// Written by `python -m generator` from the tools' declarations.
include { image ; options ; quoted ; sampleInputs ; writeSheet } from '../shell'

process CHROMLINEAGE_MASTER_LIST {
    tag "${meta.id}"
    label 'process_low'

    conda "${moduleDir}/environment.yml"
    container "${image('chromlineage-master-list:0.1.0', task.ext.registry)}"

    input:
    tuple(
        val(meta),
        val(samples),
        path(sample_files, stageAs: 'in/sample_files/?/*', arity: '0..*'),
        path(blacklist, stageAs: 'in/blacklist/?/*', arity: '0..*'),
        path(chrom_sizes, stageAs: 'in/chrom_sizes/*')
    )
    val settings

    output:
    tuple val(meta), path("${prefix}"), emit: results
    tuple val(meta), path("${prefix}.bed"), emit: loci
    tuple val(meta), path("${prefix}/samples.tsv"), emit: samples
    tuple val("${task.process}"), val('chromlineage'), eval('chromlineage --version | cut -d " " -f 2'), emit: versions_chromlineage, topic: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    prefix = task.ext.prefix ?: meta.id
    def arguments = [
        '--samples': samples ? 'samples.tsv' : null,
        '--blacklist': blacklist,
        '--chrom-sizes': chrom_sizes,
        '--threads': task.cpus,
        '--output': "${prefix}.bed",
        '--details': prefix,
    ]
    """
    ${writeSheet(samples)}
    chromlineage master-list ${options(arguments)} ${settings} ${task.ext.args ?: ''}
    """

    stub:
    prefix = task.ext.prefix ?: meta.id
    """
    mkdir ${quoted(prefix)}
    touch ${quoted(prefix)}.bed
    touch ${quoted(prefix)}/samples.tsv
    echo '{}' > ${quoted(prefix)}/summary.json
    """
}

// The input tuple from a map of inputs by name. Those that the map lacks are absent, and others are ignored.
def masterListTuple(meta, inputs) {
    return [
        [meta],
        sampleInputs(inputs.samples ?: []),
        [inputs.blacklist ?: []],
        [inputs.chrom_sizes ?: []],
    ].collectMany { part -> part }
}
