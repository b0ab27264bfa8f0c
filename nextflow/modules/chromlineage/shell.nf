// What the modules share: the names of their images, and shell quoting of users' text.
// Modules take text and not maps, because -resume ignores a map's keys: it would take --no-refine for --refine.

// Why an image cannot be resolved in `registry`, or null. A prefix without a host would be looked up in a public registry.
def findImageError(name, registry) {
    def prefix = normalizeRegistry(registry)
    def needsFile = workflow.containerEngine in ['apptainer', 'singularity']
    if (!workflow.containerEngine || (!prefix && !needsFile)) {
        return null
    }
    if (isLocalDirectory(prefix)) {
        if (!needsFile) {
            return "the registry ${prefix} is a directory, but only Apptainer and Singularity run SIF files"
        }
        return file("${prefix}/${name}", glob: false).exists() ? null : "${prefix} lacks ${name}; write it with containers/build.py --sif"
    }
    if (prefix ==~ '[A-Za-z0-9][^/]*[.:].*') {
        return null
    }
    if (!prefix) {
        return "${workflow.containerEngine} needs SIF files: run `containers/build.py --sif images`, then give --registry images (ext.registry for a module)"
    }
    return "the registry ${prefix} is not a directory of SIF files and has no host, as docker.io/NAME does"
}

// containers/build.py gives local images the prefix chromlineage.invalid: a host to Nextflow, but one that cannot exist.
def resolveImage(name, registry) {
    def message = findImageError(name, registry)
    if (message) {
        error(message)
    }
    def prefix = normalizeRegistry(registry)
    return "${isLocalDirectory(prefix) ? file(prefix, glob: false) : (prefix ?: 'chromlineage.invalid')}/${name}".toString()
}

// Empty for the images that were built on this machine.
def normalizeRegistry(registry) {
    return (registry ?: '').toString().replaceAll('^localhost/*$|/+$', '')
}

def isLocalDirectory(prefix) {
    return prefix && !prefix.contains('://') && file(prefix, glob: false).isDirectory()
}

def quoteForShell(value) {
    return "'" + value.toString().replace("'", "'\\''") + "'"
}

// Options from a map of flag to value. `true` gives the bare flag, a list repeats it, and null or `false` omits it.
def options(values) {
    return (values ?: [:])
        .collectMany { flag, value ->
            ((value instanceof Collection) ? value : [value])
                .findAll { item -> item != null && item != false }
                .collect { item -> (item instanceof Boolean) ? flag : "${flag} ${quoteForShell(item)}" }
        }
        .join(' ')
}

// Nextflow stages a file with a shell command that leaves $ and wildcards unescaped, and would link rep1.bed for
// rep[1].bed. Such a file is copied once into the work directory, under a plain name.
def makeStageable(path) {
    def unsafe = '[$*?\\[{\\p{Cntrl}]'
    if (!path.toString().find(unsafe)) {
        return path
    }
    def identity = "${path.toUriString()} ${path.size()} ${path.lastModified()}".toString().md5()
    def copy = workflow.workDir.resolve("renamed/${identity}/${path.name.replaceAll(unsafe, '_')}")
    if (!copy.exists()) {
        copy.parent.mkdirs()
        def partial = path.copyTo(copy.resolveSibling("partial-${UUID.randomUUID()}"))
        partial.setLastModified(path.lastModified())
        partial.moveTo(copy)
    }
    return copy
}

// The two module inputs for samples such as [cell_type: 'B', replicate: '1', peaks: file('b.bed')]:
// the lines of a sheet that names the staged files, and the files.
def sampleInputs(samples) {
    def paths = samples.collectMany { sample -> [sample.peaks, sample.signal, sample.states] }.findAll { path -> path != null }.toSet().sort { path -> path.toUriString() }
    def inputs = paths.collect { path -> makeStageable(path) }
    def staged = paths.withIndex().collectEntries { path, index -> [(path): "in/sample_files/${index + 1}/${inputs[index].name}"] }
    def labels = (['cell_type', 'replicate'] + samples.collectMany { sample -> sample.keySet().toList() }.sort() - ['peaks', 'signal', 'states']).unique()
    def rows = samples.collect { sample -> [staged[sample.peaks], staged[sample.signal], staged[sample.states]] + labels.collect { label -> sample[label] } }
    def lines = ([['peaks', 'signal', 'states'] + labels] + rows).collect { row ->
        row.collect { field -> '"' + (field == null ? '' : field.toString()).replace('"', '""') + '"' }.join('\t')
    }
    return [samples ? lines : [], inputs]
}

def writeSheet(lines) {
    return lines ? "printf '%s\\n' ${lines.collect { line -> quoteForShell(line) }.join(' ')} > samples.tsv" : ''
}

// The two module inputs for region sets such as [name: 'EBF1', file: file('ebf1.bed')]: each set's label and
// link, and the files. A set without a name is named by its file and directories, so the link repeats the original path.
def regionInputs(regions) {
    def links = regions.collect { region -> [region.name ? "${region.name}=" : '', "regions${region.file}"]*.toString() }
    return [links, regions.collect { region -> makeStageable(region.file) }]
}

def linkRegions(links, staged) {
    return [links*.last(), staged.toList()]
        .transpose()
        .collect { link, copy -> "mkdir -p \"\$(dirname ${quoteForShell(link)})\"; ln -sf \"\$PWD\"/${quoteForShell(copy)} ${quoteForShell(link)}" }
        .join('; ')
}
