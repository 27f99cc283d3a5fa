"""Turns documents into segments, and commits and merges them."""
