"""The ties between memories and code."""
