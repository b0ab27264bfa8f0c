"""The whole pipeline as one tool."""
