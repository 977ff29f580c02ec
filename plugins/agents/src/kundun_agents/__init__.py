"""Client set-up and hooks for coding agents."""
