"""What users, agents and other plugins can ask of memory."""
