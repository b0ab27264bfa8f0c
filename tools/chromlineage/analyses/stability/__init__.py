"""Cluster stability under resampling."""
