"""Data types, errors, limits, threads and provenance."""
