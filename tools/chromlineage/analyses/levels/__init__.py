"""Normalization: size factors and normalized log2 accessibility."""
