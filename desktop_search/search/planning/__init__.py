"""From a query's text to its `Plan`. `planner` has the steps, and `rules` the expansions."""
