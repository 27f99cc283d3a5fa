"""The Folders, Problems and Settings dialogs."""
