"""The quick search: a small window that a key brings up over any program."""
