// Written by `python -m generator` from the tools' declarations.
include { image ; options ; quoted ; sampleInputs ; writeSheet ; regionInputs ; linkRegions } from '../shell'

process CHROMLINEAGE_CHECK {
    tag "${meta.id}"
    label 'process_low'

    conda "${moduleDir}/environment.yml"
    container "${image('chromlineage-check:0.1.0', task.ext.registry)}"

    input:
    tuple(
        val(meta),
        val(samples),
        path(sample_files, stageAs: 'in/sample_files/?/*', arity: '0..*'),
        path(tree, stageAs: 'in/tree/*'),
        path(loci, stageAs: 'in/loci/*'),
        path(calls, stageAs: 'in/calls/*'),
        path(signal, stageAs: 'in/signal/*'),
        path(states, stageAs: 'in/states/*'),
        path(blacklist, stageAs: 'in/blacklist/?/*', arity: '0..*'),
        path(chrom_sizes, stageAs: 'in/chrom_sizes/*'),
        path(colors, stageAs: 'in/colors/*'),
        path(motifs, stageAs: 'in/motifs/*'),
        path(genome, stageAs: 'in/genome/*'),
        path(genome_index, stageAs: 'in/genome/*'),
        path(sequences, stageAs: 'in/sequences/*'),
        val(regions),
        path(region_files, stageAs: 'in/region_files/?/*', arity: '0..*'),
        path(genes, stageAs: 'in/genes/*'),
        path(gene_sets, stageAs: 'in/gene_sets/?/*', arity: '0..*'),
        path(promoters, stageAs: 'in/promoters/*'),
        path(enhancers, stageAs: 'in/enhancers/*'),
        path(counts, stageAs: 'in/counts/*'),
        path(expression, stageAs: 'in/expression/*')
    )
    val settings

    output:
    tuple val(meta), path("${prefix}/*"), emit: results
    tuple val(meta), path("${prefix}/summary.json"), emit: summary
    tuple val(meta), path("${prefix}/samples.tsv"), emit: samples
    tuple val(meta), path("${prefix}/sample_quality.tsv"), emit: sample_quality, optional: true
    tuple val(meta), path("${prefix}/loci.bed"), emit: loci, optional: true
    tuple val(meta), path("${prefix}/calls.tsv"), emit: calls, optional: true
    tuple val(meta), path("${prefix}/signal.tsv"), emit: signal, optional: true
    tuple val(meta), path("${prefix}/sample_signal.tsv"), emit: sample_signal, optional: true
    tuple val(meta), path("${prefix}/columns.tsv"), emit: columns, optional: true
    tuple val(meta), path("${prefix}/counts.tsv"), emit: counts, optional: true
    tuple val(meta), path("${prefix}/states.tsv"), emit: states, optional: true
    tuple val(meta), path("${prefix}/expression.tsv"), emit: expression, optional: true
    tuple val("${task.process}"), val('chromlineage'), eval('chromlineage --version | cut -d " " -f 2'), emit: versions_chromlineage, topic: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    prefix = task.ext.prefix ?: meta.id
    def arguments = [
        '--samples': samples ? 'samples.tsv' : null,
        '--tree': tree,
        '--loci': loci,
        '--calls': calls,
        '--signal': signal,
        '--states': states,
        '--blacklist': blacklist,
        '--chrom-sizes': chrom_sizes,
        '--colors': colors,
        '--motifs': motifs,
        '--genome': genome,
        '--sequences': sequences,
        '--regions': regions*.join(''),
        '--genes': genes,
        '--gene-sets': gene_sets,
        '--promoters': promoters,
        '--enhancers': enhancers,
        '--counts': counts,
        '--expression': expression,
        '--threads': task.cpus,
        '--output': prefix,
    ]
    """
    ${writeSheet(samples)}
    ${linkRegions(regions, region_files)}
    chromlineage check ${options(arguments)} ${settings} ${task.ext.args ?: ''}
    """

    stub:
    prefix = task.ext.prefix ?: meta.id
    """
    mkdir ${quoted(prefix)}
    touch ${quoted(prefix)}/samples.tsv
    touch ${quoted(prefix)}/sample_quality.tsv
    touch ${quoted(prefix)}/loci.bed
    touch ${quoted(prefix)}/calls.tsv
    touch ${quoted(prefix)}/signal.tsv
    touch ${quoted(prefix)}/sample_signal.tsv
    touch ${quoted(prefix)}/columns.tsv
    touch ${quoted(prefix)}/counts.tsv
    touch ${quoted(prefix)}/states.tsv
    touch ${quoted(prefix)}/expression.tsv
    echo '{}' > ${quoted(prefix)}/summary.json
    """
}

// The input tuple from a map of inputs by name. Those that the map lacks are absent, and others are ignored.
def checkTuple(meta, inputs) {
    return [
        [meta],
        sampleInputs(inputs.samples ?: []),
        [inputs.tree ?: []],
        [inputs.loci ?: []],
        [inputs.calls ?: []],
        [inputs.signal ?: []],
        [inputs.states ?: []],
        [inputs.blacklist ?: []],
        [inputs.chrom_sizes ?: []],
        [inputs.colors ?: []],
        [inputs.motifs ?: []],
        [inputs.genome ?: []],
        [inputs.genome_index ?: []],
        [inputs.sequences ?: []],
        regionInputs(inputs.regions ?: []),
        [inputs.genes ?: []],
        [inputs.gene_sets ?: []],
        [inputs.promoters ?: []],
        [inputs.enhancers ?: []],
        [inputs.counts ?: []],
        [inputs.expression ?: []],
    ].collectMany { part -> part }
}
