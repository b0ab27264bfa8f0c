def readSchema() {
    return new groovy.json.JsonSlurper().parseText(file("${moduleDir}/../nextflow_schema.json").getText('UTF-8'))
}

// Why a path cannot be an input, or null.
def findFileError(label, path) {
    if (!path.exists()) {
        return "${label}: there is no file ${path.toUriString()}"
    }
    return path.isDirectory() ? "${label}: ${path.toUriString()} is a directory" : null
}
