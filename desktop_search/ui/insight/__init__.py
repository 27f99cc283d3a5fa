"""The views that answer a "why": compare, models, similar, a missing file, and tuning."""
