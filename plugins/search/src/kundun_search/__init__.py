"""Ranked and exact code search."""
