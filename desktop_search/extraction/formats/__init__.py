"""One module per format. A reader yields its document, and then its members."""
