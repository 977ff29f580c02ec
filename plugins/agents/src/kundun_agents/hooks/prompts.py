"""Tell a user's words from what a client puts in their place: both come as a prompt."""

import re

from kundun_agents.hooks.stopping import HEADING as LOOSE_ENDS

# What a client puts around a user's words, such as the file that is open.
ATTACHMENT = re.compile(
    r"""<(system[-_]reminder|ide_\w+|command-(?:name|message)|local-command-\w+
        |environment_context|hook_context|user-prompt-submit-hook)(?:\s[^<>]*)?>.*?(?:</\1>|\Z)""",
    re.DOTALL | re.VERBOSE,
)
# These open a turn that nobody asked for: a task has ended, or an agent or a hook has spoken.
ENVELOPE = re.compile(
    r"""<(?:[\w-]+[-_](?:notification|message)|bash-(?:input|stdout|stderr)|user_shell_command
        |hook_prompt|turn_aborted|scheduled-task|github-webhook-activity|channel|tick|wake)[\s>]""",
    re.VERBOSE,
)
ANNOUNCEMENTS = (
    "[SYSTEM NOTIFICATION",
    "[Request interrupted",
    "Another Claude session sent a message",
    "Caveat: The messages below were generated",
    "Stop hook feedback:",
    "System: Please continue",
    "This session is being continued from a previous conversation",
    LOOSE_ENDS,  # Cursor and Gemini CLI send the answer to a stop back as a prompt
)


def typed_words(prompt: str) -> str:
    """Return the part of a prompt that the user wrote, which may be none."""
    words = ATTACHMENT.sub("", prompt).strip()
    return "" if ENVELOPE.match(words) or words.startswith(ANNOUNCEMENTS) else words
