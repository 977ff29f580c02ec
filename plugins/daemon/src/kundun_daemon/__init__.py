"""The local HTTP API and its timers."""
