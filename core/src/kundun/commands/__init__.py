"""The operations and commands that the core itself offers."""
