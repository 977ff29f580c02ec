"""Symbols, references, impact and the repository map."""
