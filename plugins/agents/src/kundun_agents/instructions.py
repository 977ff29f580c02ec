"""What `install` tells an agent in its instruction file."""

INSTRUCTIONS = """\
## Kundun

The `kundun` MCP server answers what grep cannot. For a literal text or a rare name, grep will do.

- Unless you know the place, start with `context_for` and the whole task or question.
- `find_references` lists a definition's uses without its namesakes'. `source` adds their functions,
  and `to` gives the chain of calls to other code. `read_symbol` reads many `targets` at once.
- Rename with `rename_symbol`. After editing, `check_changes` says what broke or was left out.
- Save a decision, a risk or a failed approach with `add_memory`, and name its code in `about`.
- A memory marked stale describes code that has changed: check it, then `update_memory`.
- Resume with `get_session_brief`. Before you stop, call `end_session`.
"""
