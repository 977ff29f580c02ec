"""Which files belong in the index, and which of them changed."""
