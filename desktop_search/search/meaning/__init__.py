"""Search by meaning: the vectors in memory, closeness to a query, and what that adds."""
