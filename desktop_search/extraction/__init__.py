"""Bytes to text, with a module per format."""
