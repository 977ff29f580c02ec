"""Why a path is left out of the index, in words."""

REASONS = {
    "binary_file": "it is binary",
    "excluded": "`exclude` names {it}",
    "ignored": "an ignore rule matches {it}",
    "linked_worktree": "{it} is a linked worktree, which is a project of its own",
    "missing": "there is no such file or folder",
    "not_included": "nothing in `include` matches {it}",
    "not_scanned": "no scan has reached it yet",
    "reserved": "{it} is git's or Kundun's own",
    "sensitive_file": "it may hold secrets",
    "special_file": "it is not a plain file",
    "symlink": "{it} is a symbolic link, and those are never followed",
    "too_large": "it is larger than `maxFileSizeKb`",
    "undecodable_name": "the name of {it} is not valid text",
    "unreadable": "{it} cannot be read",
    "virtual_environment": "{it} is a virtual environment",
}


def reason_in_words(reason: str, subject: str = "it") -> str:
    """Return a clause about `subject`, which is the path itself or a folder above it."""
    return REASONS.get(reason, reason).format(it=subject)
