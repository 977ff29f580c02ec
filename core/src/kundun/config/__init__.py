"""`kundun.config.json`, and the user's consent to its risky values."""
