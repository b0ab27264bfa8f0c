"""Rendering of figures from arrays and labels. This package computes no statistics and reads no input files."""
