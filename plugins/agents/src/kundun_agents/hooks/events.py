"""Hook events and their replies, in the formats of the clients that send them."""

import json
import re
from typing import Any, Literal, NamedTuple

Kind = Literal[
    "start", "subagent", "prompt", "read", "before_edit", "after_tool", "compact", "stop", "end"
]
Client = Literal["claude", "codex", "copilot", "cursor", "gemini"]

KINDS: dict[str, Kind] = {
    **dict.fromkeys(("SessionStart", "sessionStart"), "start"),
    "SubagentStart": "subagent",
    **dict.fromkeys(("UserPromptSubmit", "beforeSubmitPrompt", "BeforeAgent"), "prompt"),
    **dict.fromkeys(("PreToolUse", "preToolUse", "BeforeTool"), "before_edit"),
    **dict.fromkeys(("PostToolUse", "postToolUse", "AfterTool"), "after_tool"),
    **dict.fromkeys(("PreCompact", "PreCompress"), "compact"),
    **dict.fromkeys(("Stop", "stop", "AfterAgent"), "stop"),
    **dict.fromkeys(("SessionEnd", "sessionEnd"), "end"),
}
EDITING_TOOL = re.compile(r"edit|write|replace|patch|create|insert", re.IGNORECASE)
READING_TOOL = re.compile(r"read|^view$", re.IGNORECASE)
COPILOT_ENDINGS = ("complete", "error", "abort", "timeout", "user_exit")
ID_CHARACTERS = 200


class Answer(NamedTuple):
    """Text to add to the conversation, or a `refusal` of the edit or of stopping."""

    context: str = ""
    refusal: str = ""

    @property
    def text(self) -> str:
        return self.refusal or self.context


class HookEvent(NamedTuple):
    """Only a sub-agent has an `agent`. `folders` are the working folder and the workspace's."""

    name: str
    kind: Kind
    client: Client
    conversation: str
    agent: str
    folders: list[str]
    source: str
    prompt: str
    last_message: str
    tool_input: object
    is_forced_turn: bool  # the turn follows from a hook's refusal to stop, or the user broke it off
    may_drop_context: bool  # whether the agent sees added text depends on the client's version

    @property
    def takes_context(self) -> bool:
        """Gemini CLI drops added text after `/clear` and before a tool, as some Cursors do."""
        if self.kind == "start":
            return (self.client, self.source) != ("gemini", "clear")
        return self.kind != "before_edit" or self.client not in ("gemini", "cursor")

    def reply(self, answer: Answer) -> dict[str, Any]:
        """Return the JSON for an answer. None approves a tool: that stays the user's to do."""
        context, refusal = answer
        if self.client == "cursor":
            if self.kind == "stop":
                return {"followup_message": refusal}
            denial = {"permission": "deny", "user_message": refusal, "agent_message": refusal}
            return denial if refusal else {"additional_context": context}
        specific = {"additionalContext": context}
        if self.kind == "stop" and self.client == "claude":
            # This too has the agent go on, and is not shown as a hook's error.
            specific = {"additionalContext": refusal}
        elif refusal and (self.kind == "stop" or self.client == "gemini"):
            specific = {"decision": "deny" if self.client == "gemini" else "block"}
            specific["reason"] = refusal
            if self.client != "copilot":
                return specific
        elif refusal:
            specific = {"permissionDecision": "deny", "permissionDecisionReason": refusal}
        nested = {"hookSpecificOutput": {"hookEventName": self.name, **specific}}
        # VS Code reads the nested keys and Copilot CLI the top ones. Codex refuses unknown keys.
        return nested | specific if self.client == "copilot" else nested


def parse_event(raw: bytes) -> HookEvent | None:
    """Return the event, or None if it needs no answer. Raises ValueError for other input."""
    message = json.loads(raw)
    if not isinstance(message, dict):
        raise ValueError("the event is not a JSON object")

    def text(*keys: str) -> str:
        return next(
            (value for key in keys if isinstance(value := message.get(key), str) and value), ""
        )

    name, tool = text("hook_event_name", "hookEventName"), text("tool_name")
    kind = KINDS.get(name)
    if kind in ("before_edit", "after_tool") and not EDITING_TOOL.search(tool):
        kind = "read" if kind == "after_tool" and READING_TOOL.search(tool) else None
    if kind is None:
        return None
    # Gemini CLI announces automatic compression before it knows whether there will be any.
    if name == "PreCompress" and text("trigger") != "manual":
        return None
    client = _client(name, message)
    is_copilot_cli = client == "copilot" and "tool_use_id" not in message  # VS Code sends one
    roots = message.get("workspace_roots")
    folders = [message.get("cwd"), *(roots if isinstance(roots, list) else ())]
    return HookEvent(
        name=name,
        kind=kind,
        client=client,
        conversation=text("session_id", "sessionId", "conversation_id")[:ID_CHARACTERS],
        agent=text("agent_id")[:ID_CHARACTERS],
        folders=[folder for folder in folders if folder and isinstance(folder, str)],
        source=text("source"),
        prompt=text("prompt"),
        last_message=text("last_assistant_message", "prompt_response"),
        tool_input=message.get("tool_input"),
        is_forced_turn=bool(message.get("stop_hook_active") or message.get("loop_count"))
        or text("status") in ("aborted", "error"),
        may_drop_context=is_copilot_cli and kind == "before_edit",
    )


def _client(name: str, message: dict[str, Any]) -> Client:
    """Tell the client by its message, since several of them load `.claude/settings.json`."""
    if name[0].islower():
        return "cursor"
    if name.startswith(("Before", "After", "PreCompress")):
        return "gemini"
    if "turn_id" in message:
        return "codex"
    if "timestamp" in message:
        return "gemini" if _is_geminis(name, message) else "copilot"
    # Outside a turn, Codex shows only in its transcript: a rollout file, or null for none.
    transcript = message.get("transcript_path", "")
    is_rollout = transcript is None or re.search(r"[\\/]rollout-[^\\/]*$", str(transcript))
    return "codex" if is_rollout else "claude"


def _is_geminis(name: str, message: dict[str, Any]) -> bool:
    """Tell Gemini CLI's start and end from those of Copilot, which have the same names."""
    if name == "SessionEnd":
        return message.get("reason") not in COPILOT_ENDINGS
    # VS Code's source is always `new`, and Copilot CLI names no transcript at the start.
    source = message.get("source") if name == "SessionStart" else "new"
    return source == "clear" or (source != "new" and "transcript_path" in message)
