"""Text to vectors, with a model that the user asks for. Its libraries load on first use."""
