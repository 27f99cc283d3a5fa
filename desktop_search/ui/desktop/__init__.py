"""The tray, the single instance, start and quit, and opening files."""
