"""Quantification of signal and chromatin states per locus."""
