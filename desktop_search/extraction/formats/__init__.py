"""One module per format, each with a `read(source)` that yields a document, then its members."""
