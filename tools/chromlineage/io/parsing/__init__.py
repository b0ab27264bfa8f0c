"""Parsing of delimited text into typed columns, shared by all readers."""
