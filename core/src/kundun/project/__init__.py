"""The project that an operation is handed, and the call in progress."""
