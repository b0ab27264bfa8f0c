"""Aggregation of single cells into pseudobulk samples."""
