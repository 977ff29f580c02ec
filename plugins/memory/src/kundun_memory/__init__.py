"""Memories that are tied to the code they are about."""
