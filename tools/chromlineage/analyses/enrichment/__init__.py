"""Motif, region set and gene set enrichment."""
