"""Readers and writers, including all validation of user input."""
