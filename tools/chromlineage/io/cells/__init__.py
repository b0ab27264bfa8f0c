"""Readers of single-cell data: count matrices, fragments files and cell labels."""
