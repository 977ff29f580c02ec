"""Runs diagnostics rules and stores their findings."""
