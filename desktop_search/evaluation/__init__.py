"""Relevance judgments, nDCG, tuning, and BEIR import and export."""
