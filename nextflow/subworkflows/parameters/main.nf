// Parameters as nextflow_schema.json describes them: help, validation, and the options of each tool.
// Nextflow gives a parameter as a number, a flag or text depending on its version, so all are read as text.

include { findImageError ; makeStageable } from '../../modules/chromlineage/shell'
include { findFileError ; readSchema } from '../files'
include { validateOutdir } from '../outdir'

def listSections() {
    return readSchema()['$defs'].values().toList()
}

def getDefinitions() {
    return listSections().collectEntries { section -> section['properties'] }
}

def isTrue(value) {
    return value.toString().toLowerCase() == 'true'
}

def selectSetParameters(parameters) {
    return parameters.findAll { name, value -> value != null && !name.startsWith('config_profile_') }
}

def formatHelp() {
    def blocks = listSections().collect { section ->
        def lines = section['properties'].collect { name, rule ->
            def value_type = rule['enum']?.join('|') ?: (rule.format ?: rule.type)
            def fallback = rule['default'] == null ? '' : " [default: ${rule['default']}]"
            "  --${name} <${value_type}>\n      ${rule.description}${fallback}"
        }
        "${section.title}\n${lines.join('\n')}"
    }
    return (['Usage: nextflow run chromlineage -profile docker --samples samples.tsv --tree tree.csv --outdir out'] + blocks).join('\n\n')
}

def validateParameters(parameters) {
    def definitions = getDefinitions()
    def values = selectSetParameters(parameters)
    def errors = values.collect { name, value -> definitions[name] ? findValueError(name, value, definitions[name]) : describeUnknownParameter(name, definitions.keySet()) }
    if (values.outdir == null) {
        errors << 'specify the output directory with --outdir'
    }
    else {
        def inputs = values.findAll { name, _value -> definitions[name]?.format in ['file-path', 'path'] }.collect { _name, value -> file(value.toString(), glob: false) }
        errors += validateOutdir(file(values.outdir.toString(), glob: false), readSchema()['x-directories'], inputs + expandFileLists(values).values().collectMany { paths -> paths } + parseRegionSets(values.regions)*.file)
    }
    if (['samples', 'calls', 'counts', 'signal', 'cells'].every { name -> values[name] == null }) {
        errors << 'give a sample sheet with --samples, a count table with --counts, single cells with --cells, or a matrix of calls with --calls'
    }
    if (values.cells != null ? ['samples', 'counts', 'calls'].any { name -> values[name] != null } : values.by != null || values.barcodes != null) {
        errors << '--cells replaces --samples, --counts and --calls, and --by and --barcodes need it'
    }
    if (values.tree != null && values.root != null) {
        errors << 'give either --tree, or a --root from which to infer one'
    }
    errors += readSchema()['x-tools'].collect { tool -> findImageError("chromlineage-${tool}:${workflow.manifest.version}", values.registry) }.unique()
    errors += expandFileLists(values).collectMany { name, paths -> paths.collect { path -> findFileError("--${name}", path) } }
    return (errors + parseRegionSets(values.regions).collect { region -> findFileError('--regions', region.file) }).findAll { message -> message }
}

def describeUnknownParameter(name, valid_names) {
    def suggestion = valid_names.find { other -> other.replace('_', '') == name.toLowerCase().replaceAll(/^no|[-_]/, '') }
    return "there is no parameter --${name}; ${suggestion ? "did you mean --${suggestion}?" : '--help lists them'}"
}

def findValueError(name, value, rule) {
    def text = value.toString()
    if (rule.type == 'boolean') {
        return text.toLowerCase() in ['true', 'false'] ? null : "--${name} must be true or false, not ${text}"
    }
    if (text in ['true', '']) {
        return "--${name} needs a value"
    }
    if (rule['enum'] && !(text in rule['enum'])) {
        return "--${name} must be one of ${rule['enum'].join(', ')}, not ${text}"
    }
    if (rule.type in ['integer', 'number']) {
        return findNumberError(name, text, rule)
    }
    def is_directory = rule.format == 'path' && file(text, glob: false).isDirectory()
    return rule.format in ['file-path', 'path'] && !is_directory ? findFileError("--${name}", file(text, glob: false)) : null
}

def findNumberError(name, text, rule) {
    if (rule.type == 'integer' ? !text.isBigInteger() : !text.isBigDecimal()) {
        return "--${name} must be ${rule.type == 'integer' ? 'an integer' : 'a number'}, not ${text}"
    }
    def number = text.toBigDecimal()
    def violated_bound = [
        rule.minimum != null && number < rule.minimum ? "at least ${rule.minimum}" : null,
        rule.maximum != null && number > rule.maximum ? "at most ${rule.maximum}" : null,
        rule.exclusiveMinimum != null && number <= rule.exclusiveMinimum ? "above ${rule.exclusiveMinimum}" : null,
        rule.exclusiveMaximum != null && number >= rule.exclusiveMaximum ? "below ${rule.exclusiveMaximum}" : null,
    ].find { bound -> bound }
    return violated_bound ? "--${name} must be ${violated_bound}, not ${text}" : null
}

// The entries of a parameter that is a list, or text separated by commas. The path of an existing file is one entry.
def splitEntries(value) {
    if (value instanceof Collection) {
        return value.collect { entry -> entry.toString().trim() }
    }
    def text = (value ?: '').toString()
    return text && file(text, glob: false).exists() ? [text] : text.tokenize(',')*.trim()
}

// The file itself if it exists or nothing matches, otherwise the matches of its wildcards.
def expandPattern(text) {
    def literal = file(text, glob: false)
    return literal.exists() ? [literal] : (files(text).sort() ?: [literal])
}

// The files of each parameter that takes several, such as --blacklist, by its name.
def expandFileLists(values) {
    return getDefinitions()
        .findAll { _name, rule -> rule.format == 'file-path-pattern' }
        .collectEntries { name, _rule -> [(name): splitEntries(values[name]).collectMany { entry -> expandPattern(entry) }] }
}

// Each entry is FILE, which may have wildcards, or NAME=FILE.
def parseRegionSets(value) {
    return splitEntries(value).collectMany { entry ->
        if (entry ==~ '[^=/]+=.+' && !file(entry, glob: false).exists()) {
            return [[name: entry.split('=', 2)[0], file: file(entry.split('=', 2)[1], glob: false)]]
        }
        expandPattern(entry).collect { match -> [file: match] }
    }
}

// Each input file by its parameter's name, and [] for one that was not given.
def collectInputs(parameters) {
    def values = selectSetParameters(parameters)
    def inputs = getDefinitions()
        .findAll { _name, rule -> rule.format in ['file-path', 'path'] }
        .collectEntries { name, _rule -> [(name): values[name] == null ? [] : file(values[name].toString(), glob: false)] }
    def indexes = inputs.genome ? ['fai', 'gzi'].collect { suffix -> inputs.genome.resolveSibling("${inputs.genome.name}.${suffix}") } : []
    def lists = expandFileLists(values).collectEntries { name, paths -> [(name): paths.collect { path -> makeStageable(path) }] }
    return inputs.collectEntries { name, path -> [(name): path && name != 'samples' ? makeStageable(path) : path] } + lists + [
        regions: parseRegionSets(values.regions),
        genome_index: indexes.findAll { index -> index.exists() }.collect { index -> makeStageable(index) },
    ]
}

// For each step's tool, the flags and values of the parameters that were set and that it receives; and `motif_chunks`.
def collectToolOptions(parameters) {
    def values = selectSetParameters(parameters)
    def rules = getDefinitions().findAll { _name, rule -> rule['x-steps'] }
    def tools = rules.values().collectMany { rule -> rule['x-steps'] }.unique()
    def flags = tools.collectEntries { tool ->
        def received = rules.findAll { name, rule -> tool in rule['x-steps'] && values[name] != null }
        [(tool): received.collectEntries { name, rule -> buildFlagEntry(values[name], rule) }]
    }
    return flags + [motif_chunks: (values.motif_chunks ?: getDefinitions().motif_chunks['default']).toString().toInteger()]
}

def buildFlagEntry(value, rule) {
    if (rule.type != 'boolean') {
        return [(rule['x-flag']): (value instanceof Collection) ? value.join(',') : value.toString()]
    }
    def flag = isTrue(value) ? rule['x-flag'] : rule['x-negation']
    return flag ? [(flag): true] : [:]
}
