"""Target genes and transcription factors from RNA-seq."""
