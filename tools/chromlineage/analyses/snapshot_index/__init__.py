"""Snapshot's index sets."""
