"""Summary statistics per group of loci."""
