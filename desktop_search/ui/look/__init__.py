"""Theme, style, painting and text formatting."""
