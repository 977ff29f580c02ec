"""C and C++ support."""
