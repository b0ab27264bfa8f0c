"""Readers of genome-wide signal tracks and chromatin state segmentations."""
