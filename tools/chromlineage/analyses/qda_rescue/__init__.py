"""Snapshot's rescue of index sets by quadratic discriminant analysis."""
