"""Frozen records, errors, limits and pure functions. They import nothing else of the core."""
