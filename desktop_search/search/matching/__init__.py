"""Terms, expansions, phrases and boolean conditions."""
