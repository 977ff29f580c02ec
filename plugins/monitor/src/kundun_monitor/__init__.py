"""Client sessions, health, metrics and logs."""
