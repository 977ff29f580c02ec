"""Change checks and alerts against known mistakes."""
