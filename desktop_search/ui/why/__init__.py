"""The "Why this rank" tab."""
