// Nextflow replaces a published directory whole and removes nothing, so the existing contents of --outdir are validated first.

def listStepDirectories(outdir, directories) {
    return outdir.isDirectory() ? outdir.listFiles().findAll { path -> path.name in directories } : []
}

// What publishing would destroy: an input, or a file that no earlier run wrote.
def validateOutdir(outdir, directories, inputs) {
    def existing_directories = (listStepDirectories(outdir, directories) + [outdir.resolve('figures')]).findAll { directory -> directory.isDirectory() }
    def summaries = existing_directories.collectEntries { directory -> [(directory.resolve('summary.json')): directory] }
    summaries += [(outdir.resolve('summary.json')): outdir, (outdir.resolve('pipeline_info/report.json')): outdir]
    def generated_files = summaries.collectMany { summary, directory -> [summary] + readFileList(summary).collect { name -> directory.resolve(name) } }.toSet()
    def user_files = existing_directories.collectMany { directory -> listFilesRecursively(directory) }.findAll { path -> path.size() > 0 && !path.name.startsWith('.') && !(path in generated_files) }

    def replaced = existing_directories + ['loci.bed', 'calls.tsv', 'lineage.tsv', 'motif_hits.tsv'].collect { name -> outdir.resolve(name) }
    def replaced_inputs = inputs.findAll { path -> path.exists() && replaced.any { target -> target.exists() && path.toRealPath().startsWith(target.toRealPath()) } }
    return (replaced_inputs + user_files).take(5).collect { path -> "the results would replace ${path.toUriString()}; move it, or choose another --outdir" }
}

def readFileList(summary) {
    def text = summary.exists() ? summary.getText('UTF-8') : ''
    return text.contains('"format_version"') ? new groovy.json.JsonSlurper().parseText(text).files : []
}

def listFilesRecursively(directory) {
    return directory.listFiles().toList().collectMany { path -> path.isDirectory() ? listFilesRecursively(path) : [path] }.findAll { path -> path.exists() }
}
