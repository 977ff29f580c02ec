"""The scanner, the indexer, and the view that plugins read."""
