"""Motif matches in the sequences of the loci."""
