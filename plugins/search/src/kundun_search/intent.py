"""Which kind of file a question is after."""

import re

ROLE_WEIGHTS = {
    "source": 1.0,
    "config": 0.5,
    "test": 0.3,
    "doc": 0.3,
    "example": 0.3,
    "vendored": 0.3,
    "generated": 0.2,
    "data": 0.2,
}
PASSED_OVER = 0.3  # source, when the question asks for something else
MENTIONED = 0.5  # "test client" may be a test or the code behind one

# For each role: the wording that asks for it, and the words that only mention it.
WORDING = {
    "test": (
        r"^(?:(?:the|a|any|find|show|which|what|unit|integration|regression) )*"
        r"(?:tests\b|(?:test|specs?)(?= (?:cases?|for|of|that|which|where|covers?|checks?)\b))"
        r"|\btests?(?: cases?)?(?= (?:for|that|covering|checking|verifying)\b)"
        r"|\b(?:unit|integration|regression) tests?\b|\btested\b|(?<!\bin )(?<!\bfor )\btests$"
        r"|\b(?=test_|(?-i:Test[A-Z]))",
        r"\b(?:tests?|specs?|fixtures?)\b",
    ),
    "doc": (
        r"\b(?:docs|documentation|documented)\b|\bguide(?= (?:to|for|on|about)\b|$)"
        r"|\b(?=readme|changelog|tutorial|release notes)",
        r"\b(?:guide|manual|licen[sc]e|install(?:ation)?)\b",
    ),
    "example": (r"(?<!\bfor )\b(?:examples?|demo)\b(?!\.)", r"\bsamples?\b"),
}
CONFIG_WORDS = r"\b(?:config\w*|settings?|dependenc\w+|workflow|docker\w*|json|ya?ml|toml)\b"


def read_intent(text: str) -> tuple[dict[str, float], str]:
    """The weight of each role, and the question without the words that asked for one."""
    weights, asked = dict(ROLE_WEIGHTS), False
    plain = text.strip().rstrip("?.")
    for role, (asks, mentions) in WORDING.items():
        rest, count = re.subn(asks, " ", plain, flags=re.IGNORECASE)
        if count and "\n" not in plain:
            weights[role], plain, asked = 1.0, rest, True
        elif re.search(mentions, plain, re.IGNORECASE):
            weights[role] = MENTIONED
    if asked:
        weights["source"] = weights["config"] = PASSED_OVER
    elif re.search(CONFIG_WORDS, plain, re.IGNORECASE):
        weights["config"] = 0.8
    return weights, plain
