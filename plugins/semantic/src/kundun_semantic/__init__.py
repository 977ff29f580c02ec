"""Semantic search with embeddings."""
