#!/usr/bin/env nextflow

include { CHROMLINEAGE } from './workflows/chromlineage'
include { formatHelp ; isTrue ; validateParameters ; collectInputs ; collectToolOptions } from './subworkflows/parameters'
include { readSchema } from './subworkflows/files'
include { listStepDirectories } from './subworkflows/outdir'

workflow {
    if (isTrue(params.help)) {
        log.info(formatHelp())
        exit(0)
    }
    def errors = validateParameters(params)
    if (errors) {
        error(errors.join('\n'))
    }

    CHROMLINEAGE(collectInputs(params), collectToolOptions(params))

    // conf/modules.config publishes calls from any other step as calls.tsv. These also stay in their own directory.
    CHROMLINEAGE.out.calls
        .filter { _meta, calls -> calls.parent.name == 'levels' }
        .subscribe { _meta, calls -> calls.copyTo(file(params.outdir.toString(), glob: false).resolve('calls.tsv')) }

    CHROMLINEAGE.out.outputs.subscribe { _meta, sources ->
        def stale = listStepDirectories(file(params.outdir.toString(), glob: false), readSchema()['x-directories'])*.name.findAll { name -> !sources[name.replace('-', '_')] }
        if (stale) {
            log.warn("${params.outdir} still holds ${stale.sort().join(', ')} from an earlier run; they do not belong to these results")
        }
    }

    channel
        .topic('versions')
        .map { process, program, version -> "${process.tokenize(':').last()}\t${program}\t${version}".toString() }
        .unique()
        .collectFile(name: 'versions.tsv', seed: 'process\tprogram\tversion', newLine: true, sort: true, storeDir: "${params.outdir}/pipeline_info")
}
