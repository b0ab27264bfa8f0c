"""Readers of genomic intervals: loci, peaks, regions, variants and genes."""
