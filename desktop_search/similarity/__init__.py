"""Documents that are like one another, and related words."""
