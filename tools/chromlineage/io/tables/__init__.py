"""Readers of matrices, groups and the intermediate tables that tools exchange."""
