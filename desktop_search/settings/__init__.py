"""The user's settings and folders, and the files that store them."""
