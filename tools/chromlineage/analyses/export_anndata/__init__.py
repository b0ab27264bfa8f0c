"""Export of results as an AnnData."""
