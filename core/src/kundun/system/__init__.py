"""What lies outside Python's own memory: paths, files, git, processes and installed plugins."""
