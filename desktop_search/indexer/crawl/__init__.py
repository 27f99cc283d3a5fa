"""Watches and scans the disk, and classifies what changed."""
