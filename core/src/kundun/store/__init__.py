"""The three SQLite databases: knowledge, activity and the index."""
