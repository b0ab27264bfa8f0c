"""Differential accessibility between conditions."""
