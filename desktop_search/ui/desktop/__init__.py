"""Life on the desktop: opening files, the dialogs, the tray, and the indexer process."""
