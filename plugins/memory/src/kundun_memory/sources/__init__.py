"""Other tools' knowledge: a small reader for each tool, and one importer for all."""
