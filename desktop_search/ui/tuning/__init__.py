"""The sliders, marking results as good or bad, and the tuning dialog."""
