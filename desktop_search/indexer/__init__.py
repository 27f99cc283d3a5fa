"""The background process that keeps the index equal to the disk."""
