"""What `install` tells an agent in its instruction file."""

INSTRUCTIONS = """\
## Kundun

The `kundun` MCP server indexes this project and keeps its memories and tasks.

- Start any task with `context_for`, before searching or opening files.
- Read one definition with `read_symbol`. Check `find_references` before changing it.
- Save a decision, a risk or a failed approach with `add_memory`, and name its code in `about`.
- A memory marked stale describes code that has changed: check it, then `update_memory`.
- Resume with `get_session_brief`. Before you stop, call `end_session`.
"""
