// The step check of the table of steps: read the sample sheet, and validate every input before any long job.

include { CHROMLINEAGE_CHECK ; checkTuple } from '../../modules/chromlineage/check'
include { CHROMLINEAGE_READ_SHEET ; readSheetTuple } from '../../modules/chromlineage/read_sheet'
include { options ; makeStageable } from '../../modules/chromlineage/shell'
include { findFileError } from '../files'
include { listOutputs ; readCounts ; selectSamples } from '../sources'

workflow CHECK_STUDY {
    take:
    ch_jobs // [meta, map of inputs], in which `samples` is the sheet
    settings // map: step -> flag -> value

    main:
    // A job sees only the files that were staged for it, so the sheet is read first and its files are checked next.
    ch_with_sheet = ch_jobs.filter { _meta, inputs -> inputs.samples }
    CHROMLINEAGE_READ_SHEET(ch_with_sheet.map { meta, inputs -> readSheetTuple(meta, inputs + [sheet: makeStageable(inputs.samples)]) }, options(settings.check))
    ch_inputs = ch_with_sheet
        .join(CHROMLINEAGE_READ_SHEET.out.results)
        .map { meta, inputs, sheet_results ->
            def samples = readSamples(workflow.stubRun ? inputs.samples : sheet_results.resolve('samples.tsv'), inputs.samples)
            def errors = validateSamples(samples, inputs.samples)
            if (errors) {
                error(errors.join('\n'))
            }
            [meta, inputs + [samples: samples], [sheet_results]]
        }
        .mix(ch_jobs.filter { _meta, inputs -> !inputs.samples }.map { meta, inputs -> [meta, inputs + [samples: []], []] })

    CHROMLINEAGE_CHECK(ch_inputs.map { meta, inputs, _sheet_results -> checkTuple(meta, inputs) }, options(settings.check))

    // The summary of READ_SHEET has the warnings about the sheet, so the report gets it too.
    ch_outputs = ch_inputs.join(CHROMLINEAGE_CHECK.out.results).map { meta, inputs, sheet_results, files ->
        def results = files.findAll { path -> path.name == 'check' } + sheet_results
        [meta, buildStudy(inputs, listOutputs(files), settings.check['--reference']) + [results: results]]
    }

    emit:
    ch_outputs
}

// The namespace `study` of the table of steps, with the names that tools/chromlineage/pipeline/study.py describes.
def buildStudy(inputs, outputs, reference) {
    def summary = workflow.stubRun ? [left_out: [], complete_tracks: ['signal', 'states']] : readCounts(outputs)
    def samples = inputs.samples.findAll { sample -> !summary.left_out.any { failed -> failed.cell_type == sample.cell_type && failed.replicate == sample.replicate } }
    def peak_samples = inputs.calls ? [] : selectSamples(samples, 'peaks', ['peaks'])
    // Input matrices are passed on as check wrote them: with a header, and in one order.
    def study = inputs + outputs.subMap(['calls', 'counts', 'signal', 'states', 'expression'].findAll { name -> inputs[name] })
    return study + [
        loci: study.calls ?: study.counts ?: (peak_samples ? study.loci : study.signal),
        sample_signal: study.signal ? (outputs.sample_signal ?: study.signal) : [],
        samples: samples,
        has_tracks: samples.any { sample -> sample.signal || sample.states },
        reference_samples: samples.findAll { sample -> !reference || sample.condition == reference },
        peak_samples: peak_samples,
        signal_samples: ('signal' in summary.complete_tracks) ? selectSamples(samples, 'signal', []) : [],
        state_samples: ('states' in summary.complete_tracks) ? selectSamples(samples, 'states', []) : [],
        table_samples: outputs.columns ? readSamples(outputs.columns, outputs.columns) : [],
    ]
}

// `canonical_sheet` is as check writes it: tab-separated, with quotes only around a field that starts with one.
def readSamples(canonical_sheet, sheet) {
    def lines = canonical_sheet.readLines('UTF-8').collect { line ->
        line.split('\t', -1).collect { field -> field.startsWith('"') ? field[1..-2].replace('""', '"') : field }
    }
    return lines.drop(1).collect { fields ->
        def row = [lines.head(), fields].transpose().collectEntries { pair -> [(pair[0]): pair[1]] }
        row.findAll { column, _field -> !(column in getFileColumns()) } + getFileColumns().findAll { role -> row[role] }.collectEntries { role -> [(role): resolveSamplePath(row[role], sheet)] }
    }
}

def validateSamples(samples, sheet) {
    return samples
        .collectMany { sample -> sample.subMap(getFileColumns()).collect { role, path -> findFileError("the ${role} of ${sample.cell_type} in ${sheet.name}", path) } }
        .findAll { message -> message }
}

def getFileColumns() {
    return ['peaks', 'signal', 'states']
}

def resolveSamplePath(path_text, sheet) {
    if (path_text.startsWith('~/')) {
        return file(env('HOME'), glob: false).resolve(path_text.substring(2))
    }
    return path_text.startsWith('/') || path_text ==~ '[a-z0-9]+://.*' ? file(path_text, glob: false) : sheet.resolveSibling(path_text)
}
