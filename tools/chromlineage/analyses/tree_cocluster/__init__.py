"""Clustering of cell types, constrained by the lineage."""
