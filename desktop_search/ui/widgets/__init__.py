"""Reusable controls that know nothing of the index."""
