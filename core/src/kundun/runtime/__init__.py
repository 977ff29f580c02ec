"""The process: it finds declarations, dispatches calls and runs background work."""
