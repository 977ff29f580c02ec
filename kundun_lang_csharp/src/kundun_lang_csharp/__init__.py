"""C# support."""
