"""Background threads, the state of the search, and the index's status."""
