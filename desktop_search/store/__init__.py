"""The index file: the only SQL, with its segments and snapshots."""
