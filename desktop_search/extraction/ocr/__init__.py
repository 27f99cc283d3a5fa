"""Optical character recognition: the words in a picture, and where they stand."""
