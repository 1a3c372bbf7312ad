"""A season: its dates and ranking, the running totals of its games, and its standings."""
