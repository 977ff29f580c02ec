"""Applying a scan to the index's tables."""
