"""Shares memories with a team over git."""
