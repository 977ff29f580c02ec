"""Ruby support."""
