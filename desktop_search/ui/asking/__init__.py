"""Saying what to look for: the search box, its history and the filters."""
