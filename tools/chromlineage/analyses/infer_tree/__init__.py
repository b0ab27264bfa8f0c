"""Lineage inference from the calls."""
