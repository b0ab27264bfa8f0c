"""Clustering of loci by their accessibility profile."""
