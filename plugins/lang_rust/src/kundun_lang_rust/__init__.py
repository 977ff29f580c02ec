"""Rust support."""
