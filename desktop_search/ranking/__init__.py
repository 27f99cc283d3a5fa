"""The ranking formulas and their parts. No I/O."""
