"""From a file's bytes to its language, role, facts and chunks."""
