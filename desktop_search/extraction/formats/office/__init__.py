"""Microsoft Office, OpenDocument and RTF."""
