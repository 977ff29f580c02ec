"""Go support."""
