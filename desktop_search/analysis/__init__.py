"""Text to words, spellings and positions."""
