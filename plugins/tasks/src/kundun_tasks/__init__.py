"""Tasks, blockers and claims."""
