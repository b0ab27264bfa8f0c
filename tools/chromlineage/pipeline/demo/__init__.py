"""The pipeline on a simulated study."""
