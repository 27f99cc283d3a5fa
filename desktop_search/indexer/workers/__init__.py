"""Runs the processes that read files."""
