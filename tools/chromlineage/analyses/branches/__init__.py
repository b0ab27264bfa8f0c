"""Differential accessibility along each branch of the lineage."""
