"""The exit codes that do not come from a `KundunError`."""

INTERRUPTED = 130
PIPE_CLOSED = 141
