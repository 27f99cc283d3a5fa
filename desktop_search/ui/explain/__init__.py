"""The Why, Compare, Models and Similar tabs, and the dialog for a missing file."""
