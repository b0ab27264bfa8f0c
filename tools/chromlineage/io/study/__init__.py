"""Readers of a study's sample sheet and of its per-sample peaks, counts and signal."""
