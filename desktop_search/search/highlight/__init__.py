"""Match positions and snippets."""
