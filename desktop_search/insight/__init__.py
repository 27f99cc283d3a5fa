"""Answers about a ranking: compare, why, similar, evaluation and tuning."""
