"""The view of the index that plugins read."""
