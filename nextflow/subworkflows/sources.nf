// What the generated steps share. Every channel between steps has one item per study, [meta, sources].
// `sources` maps the name of each finished step to its outputs, which are an empty map if the step was skipped.
// This file must include no other: the strict parser of Nextflow 25.04 would then let only one script include it.

// One channel with the sources of all `channels`.
def joinSources(channels) {
    return channels.inject { ch_left, ch_right -> ch_left.join(ch_right).map { meta, left, right -> [meta, left + right] } }
}

// [meta, inputs] of the studies that a step runs for. `ch_studies` has [meta, sources, inputs or null].
def selectJobs(ch_studies) {
    return ch_studies.filter { _meta, _sources, inputs -> inputs }.map { meta, _sources, inputs -> [meta, inputs] }
}

// [meta, sources] of every study, with the outputs of `step`. A job that is ignored or disabled counts as skipped.
def addOutputs(ch_studies, step, ch_outputs) {
    def ch_skipped = ch_studies.filter { _meta, _sources, inputs -> !inputs }.map { meta, sources, _inputs -> [meta, sources, null] }
    return ch_studies
        .filter { _meta, _sources, inputs -> inputs }
        .map { meta, sources, _inputs -> [meta, sources] }
        .join(ch_outputs, remainder: true)
        .mix(ch_skipped)
        .map { meta, sources, outputs -> [meta, sources + [(step): outputs ?: [:]]] }
}

// A job's files by their names without extension, and as `results` what its module emits: their directory, or their list.
def listOutputs(results) {
    def paths = (results instanceof Collection) ? results : results.listFiles().toList()
    return paths.collectEntries { path -> [(path.baseName): path] } + [results: results]
}

// The output directories of those `steps` that ran.
def collectResults(sources, steps) {
    return steps.collect { step -> sources[step].results }.findAll { results -> results }.collectMany { results -> (results instanceof Collection) ? results : [results] }
}

// [meta, file] of the studies for which `step` has the output `name`.
def selectOutput(ch_sources, step, name) {
    return ch_sources.map { meta, sources -> [meta, sources[step][name]] }.filter { _meta, output -> output }
}

// The summary statistics of a step, from its summary.json.
def readCounts(outputs) {
    return new groovy.json.JsonSlurper().parseText(outputs.summary.getText('UTF-8')).counts
}

// A stub writes no counts, so every step that tests them runs.
def isCountAbove(outputs, name, threshold) {
    return outputs && (workflow.stubRun || (readCounts(outputs)[name] ?: 0) > threshold)
}

def isNonzero(value, fallback) {
    return (value == null ? fallback : value).toString().toBigDecimal() != 0
}

def overrideOptions(settings, tool, overrides) {
    return settings + [(tool): (settings[tool] ?: [:]) + overrides]
}

// The samples that have a file of `role`, with only the files of `stagedRoles`: a job stages every file that it is given.
def selectSamples(samples, role, stagedRoles) {
    def unstaged = ['peaks', 'signal', 'states'] - stagedRoles
    return samples.findAll { sample -> sample[role] }.collect { sample -> sample.findAll { column, _value -> !(column in unstaged) } }
}
