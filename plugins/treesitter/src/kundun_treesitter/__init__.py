"""What the tree-sitter language packs share."""
