"""Input validation and sample QC."""
