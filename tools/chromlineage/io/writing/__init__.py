"""Serialization of results, and atomic writing of output files."""
