"""PHP support."""
