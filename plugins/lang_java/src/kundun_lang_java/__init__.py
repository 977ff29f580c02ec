"""Java support."""
