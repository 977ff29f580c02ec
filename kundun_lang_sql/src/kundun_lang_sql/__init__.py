"""SQL support."""
