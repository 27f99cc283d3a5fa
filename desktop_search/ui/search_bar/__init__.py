"""The search box, its history and the filters."""
