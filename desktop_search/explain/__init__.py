"""Why a file ranks where it does, or is missing."""
