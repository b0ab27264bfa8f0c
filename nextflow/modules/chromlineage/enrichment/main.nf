// Written by `python -m generator` from the tools' declarations.
include { image ; options ; quoted ; regionInputs ; linkRegions } from '../shell'

process CHROMLINEAGE_ENRICHMENT {
    tag "${meta.id}"
    label 'process_low'

    conda "${moduleDir}/environment.yml"
    container "${image('chromlineage-enrichment:0.1.0', task.ext.registry)}"

    input:
    tuple(
        val(meta),
        path(calls, stageAs: 'in/calls/*'),
        path(groups, stageAs: 'in/groups/*'),
        path(coclusters, stageAs: 'in/coclusters/*'),
        path(hits, stageAs: 'in/hits/?/*', arity: '0..*'),
        path(motifs, stageAs: 'in/motifs/*'),
        path(genome, stageAs: 'in/genome/*'),
        path(genome_index, stageAs: 'in/genome/*'),
        path(sequences, stageAs: 'in/sequences/*'),
        val(regions),
        path(region_files, stageAs: 'in/region_files/?/*', arity: '0..*'),
        path(genes, stageAs: 'in/genes/*'),
        path(gene_sets, stageAs: 'in/gene_sets/?/*', arity: '0..*'),
        path(promoters, stageAs: 'in/promoters/*'),
        path(enhancers, stageAs: 'in/enhancers/*')
    )
    val settings

    output:
    tuple val(meta), path("${prefix}"), emit: results
    tuple val(meta), path("${prefix}/motifs.tsv"), emit: motifs, optional: true
    tuple val(meta), path("${prefix}/regions.tsv"), emit: regions, optional: true
    tuple val(meta), path("${prefix}/variants.tsv"), emit: variants, optional: true
    tuple val(meta), path("${prefix}/nearest_genes.tsv"), emit: nearest_genes, optional: true
    tuple val(meta), path("${prefix}/gene_sets.tsv"), emit: gene_sets, optional: true
    tuple val(meta), path("${prefix}/motif_matrices.tsv"), emit: motif_matrices, optional: true
    tuple val(meta), path("${prefix}/region_cell_types.tsv"), emit: region_cell_types, optional: true
    tuple val(meta), path("${prefix}/annotation.tsv"), emit: annotation, optional: true
    tuple val(meta), path("${prefix}/gene_starts.tsv"), emit: gene_starts, optional: true
    tuple val("${task.process}"), val('chromlineage'), eval('chromlineage --version | cut -d " " -f 2'), emit: versions_chromlineage, topic: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    prefix = task.ext.prefix ?: meta.id
    def arguments = [
        '--calls': calls,
        '--groups': groups,
        '--coclusters': coclusters,
        '--hits': hits,
        '--motifs': motifs,
        '--genome': genome,
        '--sequences': sequences,
        '--regions': regions*.join(''),
        '--genes': genes,
        '--gene-sets': gene_sets,
        '--promoters': promoters,
        '--enhancers': enhancers,
        '--threads': task.cpus,
        '--output': prefix,
    ]
    """
    ${linkRegions(regions, region_files)}
    chromlineage enrichment ${options(arguments)} ${settings} ${task.ext.args ?: ''}
    """

    stub:
    prefix = task.ext.prefix ?: meta.id
    """
    mkdir ${quoted(prefix)}
    touch ${quoted(prefix)}/motifs.tsv
    touch ${quoted(prefix)}/regions.tsv
    touch ${quoted(prefix)}/variants.tsv
    touch ${quoted(prefix)}/nearest_genes.tsv
    touch ${quoted(prefix)}/gene_sets.tsv
    touch ${quoted(prefix)}/motif_matrices.tsv
    touch ${quoted(prefix)}/region_cell_types.tsv
    touch ${quoted(prefix)}/annotation.tsv
    touch ${quoted(prefix)}/gene_starts.tsv
    echo '{}' > ${quoted(prefix)}/summary.json
    """
}

// The input tuple from a map of inputs by name. Those that the map lacks are absent, and others are ignored.
def enrichmentTuple(meta, inputs) {
    return [
        [meta],
        [inputs.calls ?: []],
        [inputs.groups ?: []],
        [inputs.coclusters ?: []],
        [inputs.hits ?: []],
        [inputs.motifs ?: []],
        [inputs.genome ?: []],
        [inputs.genome_index ?: []],
        [inputs.sequences ?: []],
        regionInputs(inputs.regions ?: []),
        [inputs.genes ?: []],
        [inputs.gene_sets ?: []],
        [inputs.promoters ?: []],
        [inputs.enhancers ?: []],
    ].collectMany { part -> part }
}
