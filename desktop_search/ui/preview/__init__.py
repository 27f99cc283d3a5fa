"""The Preview tab: a document as text, as pages or as a picture."""
