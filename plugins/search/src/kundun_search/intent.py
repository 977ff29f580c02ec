"""Which kind of file a question is after."""

import re

from kundun.api import Role

ROLE_WEIGHTS: dict[Role, float] = {
    "source": 1.0,
    "config": 0.5,
    "test": 0.3,
    "doc": 0.3,
    "example": 0.3,
    "vendored": 0.3,
    "generated": 0.2,
    "data": 0.2,
    "translation": 0.2,
}
PASSED_OVER = 0.3  # source, when the question asks for something else
MENTIONED = 0.5  # "test client" may be a test or the code behind one
CONFIG_MENTIONED = 0.8

OPENING = r"^(?:(?:the|an?|any|find|show|me|which|what|unit|integration|regression|usage) )*"
ABOUT = r"(?= (?:on|of|about|for|that|says?|covering|checking|verifying|explaining|showing)\b)"
SHORT_SUBJECT = r"^(?!how|where)(?:\S+ ){1,3}(?<!\bin )(?<!\bfor )"

# For each role: the wording that asks for it, and all the words that mention it. A project may
# well have code that runs tests or builds docs, so the word alone does not ask.
WORDING = {
    "test": (
        rf"{OPENING}(?:tests\b|(?:test|specs?)(?= (?:cases?|which|where|covers?|checks?)\b))"
        rf"|\btests?(?: cases?)?{ABOUT}|\btested\b|{SHORT_SUBJECT}tests$",
        r"\b(?:tests?|tested|specs?|fixtures?)\b",
    ),
    "doc": (
        rf"\b(?:docs|documentation|guide|tutorial){ABOUT}|\bdocumented\b|\bin the docs\b"
        rf"|\b(?=readme|changelog|release notes)|{SHORT_SUBJECT}(?:docs|documentation|guide)$",
        r"\b(?:docs|documentation|documented|guide|tutorial|readme|changelog|release notes"
        r"|manual|licen[sc]e|install|installation)\b",
    ),
    "example": (
        rf"(?<!\bfor )\b(?:examples?|demo){ABOUT}|{SHORT_SUBJECT}examples?$",
        r"\b(?:examples?|demo|samples?)\b",
    ),
}
ROLE_WORDS = r"(?i)\b(?:tests?|tested|specs?|docs|documentation|documented|guide|examples?|demo)\b"
TEST_NAME = r"\b(?:test_|[Tt]est[A-Z])"
CONFIG_WORDS = r"(?i)\b(?:config\w*|settings?|dependenc\w+|workflow|docker\w*|json|ya?ml|toml)\b"


def read_intent(text: str) -> tuple[dict[str, float], str]:
    """The weight of each role, and the question without the words that asked for one."""
    weights, asked = {str(role): weight for role, weight in ROLE_WEIGHTS.items()}, False
    plain = text.strip().rstrip("?.").lower()
    for role, (asks, mentions) in WORDING.items():
        if re.search(mentions, plain):
            is_asked = "\n" not in plain and bool(re.search(asks, plain))
            weights[role], asked = 1.0 if is_asked else MENTIONED, asked or is_asked
    if re.search(TEST_NAME, text):
        weights["test"] = 1.0
    if asked:
        weights["source"] = weights["config"] = PASSED_OVER
    elif re.search(CONFIG_WORDS, plain):
        weights["config"] = CONFIG_MENTIONED
    return weights, re.sub(ROLE_WORDS, " ", text) if asked else text
