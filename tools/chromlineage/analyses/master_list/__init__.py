"""The consensus peak set."""
