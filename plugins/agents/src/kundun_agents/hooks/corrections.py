"""Prompts that lay down a rule for later conversations too, which the agent is asked to record."""

import hashlib
import re

from kundun_agents.hooks.conversation import Conversation

REQUEST = (
    "The user may just have stated a lasting rule or fact about this project. If so, and it is "
    "not only for this task, save it with Kundun's `add_memory`: in their words, with the reason, "
    "and with its code in `about`. If a regular expression can spot a breach, give it as `forbid`. "
    "If it corrects a memory, use `update_memory`."
)
ENDS_CHARACTERS = 2_000  # the middle of a longer prompt is pasted text
# Code, quotations and pasted lines are not the user's own statement. Inline code leaves a word.
PASTED = re.compile(r"(?s:```.*?(?:```|\Z))|^(?:>|\t|    ).*", re.MULTILINE)
QUOTED = re.compile(r"""`[^`\n]*`|"[^"\n]*"|“[^”\n]*”|(?<!\w)'[^'\n]*'(?!\w)""")
SENTENCE = re.compile(r"(?:[^\n.!?;]|[.!?;](?=\S))+\??")
LEAD_IN = r"""
    \W*(?:(?:no|nope|ok|okay|wrong|stop|and|but|also|so|oh|btw|again|please|just|note|important
    |rule|reminder|in\ general|as\ a\ rule|por\ favor|n[ãa]o
    |(?:in|for|on)\ (?:this|our|the)\ (?:\w+\ )?(?:project|repo|repository|codebase|team))\b\W*)*
"""
# After these, `never` and `always` report what happens or has happened.
OBSERVED = r"""
    (?!mind\b|(?:get|got|see|saw|seen|had|been|did|was|were|knew|heard|said|thought|seem|end\ up
    |the|a|an|on|off|true|false|null|empty)\b|\w+[^e\W]ed\b|\w+[^su\W]s\b)\w
"""
RULE = re.compile(
    rf"""{LEAD_IN}(?:
        (?:remember|memori[sz]e|keep\ in\ mind|lembre(?:-se)?)
            (?:\s*[:,—–]|\ -|\ (?:that|this|to|we|our|i|you|never|always|not|que|de)\b)
      | (?:from\ now\ on|going\ forward|in\ (?:the\ )?future|for\ future\ reference
            |de\ agora\ em\ diante)\b
      | (?:(?:we|you)\ (?:(?:should|must|can)\ )?|make\ sure\ (?:to|you|we)\ |i\ told\ you\ to\ )?
            (?:never|always|(?:don['’]?t|do\ not)\ ever|nunca|sempre),?\ {OBSERVED}
    )
    | .*?\b(?:must\ (?:never|always)\ \w|remember\ (?:that|this)(?:\W*$|\ for\b))
    | .*?(?:,|\ [-—–])\ (?:we\ )?(?:never|always)\ (?:use|do|call|edit|commit|run|touch)\b
    """,
    re.IGNORECASE | re.VERBOSE,
)


def stated_rule(words: str) -> str | None:
    """Return the first sentence that sounds like a standing instruction. No question does."""
    own = PASTED.sub("", words)
    if len(own) > 2 * ENDS_CHARACTERS:
        own = f"{own[:ENDS_CHARACTERS]}\nx{own[-ENDS_CHARACTERS:]}"
    sentences = SENTENCE.findall(QUOTED.sub("it", own))
    return next((text for text in sentences if RULE.match(text) and text[-1] != "?"), None)


def request_to_record(conversation: Conversation, words: str) -> str:
    """Return the request, once for each such prompt. Nothing of the prompt is kept but a hash."""
    key = "rule " + hashlib.sha256(ascii(words).encode()).hexdigest()[:16]
    if stated_rule(words) is None or key in conversation.told():
        return ""
    conversation.tell([key])
    return REQUEST
