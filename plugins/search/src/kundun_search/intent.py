"""Which kind of file a query is after."""

import re

from kundun.api import Role
from kundun_search import weights

QUESTION_CHARACTERS = 200

OPENING = r"^(?:(?:the|an?|any|find|show|me|which|what|unit|integration|regression|usage) )*"
ABOUT = r"(?= (?:on|of|about|for|that|says?|covering|checking|verifying|explaining|showing)\b)"
SHORT_SUBJECT = r"^(?!how|where)(?:\S+ ){1,3}(?<!\bin )(?<!\bfor )"

# For each role: the wording that asks for it, and all the words that mention it. A project may
# well have code that runs tests or builds docs, so the word alone does not ask.
WORDING: dict[Role, tuple[str, str]] = {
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
    "translation": (
        rf"\btranslations?{ABOUT}|{SHORT_SUBJECT}translations?$",
        r"\b(?:translations?|translated|wording)\b",
    ),
    "data": (rf"\bfixtures?{ABOUT}|{SHORT_SUBJECT}fixtures?$", r"\bfixtures?\b"),
    "generated": (
        rf"\block ?files?\b|\bgenerated (?:code|files?){ABOUT}",
        r"\b(?:lock ?files?|snapshots?|minified|generated (?:code|files?))\b",
    ),
}
ROLE_WORDS = (
    r"(?i)\b(?:tests?|tested|specs?|docs|documentation|documented|guide|examples?|demo"
    r"|translations?|fixtures?)\b"
)
# Verbs without their endings. The first kind never says what a task is about. The second may be
# half of a name, as in "delete user".
WORK_VERBS = "adjust|bugfix|chore|ensur|feat|fix|hotfix|implement|improv|refactor|simplif|tweak"
EDIT_VERBS = (
    "add|allow|chang|delet|disabl|drop|enabl|mak|mov|optimi[sz]|prevent|remov|renam|replac|support"
    "|switch|updat|us"
)
ENDING = r"(?:e|es|ed|s|y|ies|ied)?"
LABEL_END = r"(?:\([\w /-]{1,40}\))?!?:"
LEAD_IN = r"(?:(?:please|can you|could you|let's|(?:i|we) (?:need to|want to|should|must)) ){0,2}"
CHANGE = (
    rf"(?i)\w+\([\w /-]+\)!?: |(?:[\w -]{{1,30}}: )?{LEAD_IN}"
    rf"(?:{WORK_VERBS}|{EDIT_VERBS}){ENDING}:? "
    r"|(?!is |are |does |do |how |where |what |which |why |when |find |show )[a-z]+ (?:an?|the) "
)
ADDITION = (
    rf"(?i)\W*feat(?:ure)?\b|(?:[^:\n]{{1,30}}: )?{LEAD_IN}"
    rf"(?:(?:add|allow|implement|introduc|support){ENDING}|new)\b"
)
SUBJECT_LABEL = r"\w+\(([\w /-]+)\)!?: |([\w /-]{1,30}?)(?::| -) "
CLAUSE_START = rf"(?im)(?:^[ *-]{{0,4}}|(?<=[.:\]] )){LEAD_IN}"
NAME_WORDS = 3  # so few words may spell a name
TEST_NAME = r"\b(?:test_|[Tt]est[A-Z])"
CONFIG_WORDS = r"(?i)\b(?:config\w*|settings?|dependenc\w+|workflow|docker\w*|json|ya?ml|toml)\b"


def describes_change(text: str) -> bool:
    """Return whether a text opens as a task or a commit does, and not as a question."""
    return re.match(CHANGE, text) is not None


def describes_addition(text: str) -> bool:
    """Return whether a text opens by asking for something that the project does not have yet."""
    return re.match(ADDITION, text) is not None


def scope_of(text: str) -> str:
    """Return the part of the project that a text opens with, as in `fix(cart): ` or `Cart: `."""
    found = re.match(SUBJECT_LABEL, text)
    return "".join(found.groups("")) if found else ""


def without_task_verbs(text: str) -> str:
    """Return a text without the verbs that open its orders: they say what to do, and not where."""
    may_be_name = len(text.split(maxsplit=NAME_WORDS)) <= NAME_WORDS
    verbs = WORK_VERBS if may_be_name else f"{WORK_VERBS}|{EDIT_VERBS}"
    return re.sub(rf"{CLAUSE_START}(?:{verbs}){ENDING}(?= \w| [`'\"#]|{LABEL_END})", " ", text)


def read_intent(text: str) -> tuple[dict[Role, float], str]:
    """Return the factor for each role, and the query without the words that asked for one."""
    factors, asked = dict(weights.ROLES), False
    plain = text.strip().rstrip("?.").lower()
    if len(plain) > QUESTION_CHARACTERS:  # a report mentions tests and docs without asking
        return factors, text
    may_ask = "\n" not in plain and not describes_change(text)
    for role, (asks, mentions) in WORDING.items():
        if re.search(mentions, plain):
            is_asked = may_ask and bool(re.search(asks, plain))
            factors[role] = 1.0 if is_asked else weights.ROLE_MENTIONED
            asked = asked or is_asked
    if re.search(TEST_NAME, text):
        factors["test"] = 1.0
    if asked:
        factors["source"] = factors["config"] = weights.ROLE_PASSED_OVER
    elif re.search(CONFIG_WORDS, plain):
        factors["config"] = weights.CONFIG_MENTIONED
    return factors, re.sub(ROLE_WORDS, " ", text) if asked else text
