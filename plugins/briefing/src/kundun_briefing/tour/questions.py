"""Tell a question about the whole project from one about a part of it."""

import re

WHOLE = r"project|code ?base|repo|repository|app|application|system|code|source tree"
ASPECTS = (
    r"overview|architecture|structure|layout|organi[sz]ation|tour|big picture|introduction"
    r"|entry ?points?|main (?:folders|directories|components|modules|parts|packages)"
)
ARRANGED = r"structured|organi[sz]ed|laid out|architected|put together"
RUNNING_TESTS = r"(?:run|execute) (?:all )?(?:the |its )?(?:unit )?test(?:s| suite)|tests are run"
CHANGE = re.compile(
    r"(?i)\s*(?:please )?(?:add|fix|change|update|remove|rename|refactor|implement|create|move)\b"
)
PLAIN_WORDS = """
    a about all an and are as can could describe do does explain general get give here high how i in
    is it its level list m me my new of on overall please quick s short should show tell the this to
    us we what whats where which whole you
"""


def is_asked_for(task: str, project_name: str) -> bool:
    """Return whether a task is about the whole project, and not about some part or change."""
    text = " ".join(task.lower().split())
    name = re.escape(project_name.lower())
    whole = rf"(?:(?:this|the|our) (?:whole |entire )?(?:{WHOLE}|{name})|{name})"
    ends = (
        r"(?=\W*$|[.,:;?!(]| -| —| and\b| for\b| so\b| before\b| as a whole| overall| in\b| at\b)"
    )
    questions = (
        rf"(?:{ASPECTS}) (?:of|in|to) {whole}{ends}",
        rf"{whole}(?:'s)? (?:overall |high.level )?(?:{ASPECTS}){ends}",
        rf"{whole} (?:is )?(?:{ARRANGED})",
        rf"(?:what|how) (?:does|is) {whole}(?: do| about| for| work)?{ends}",
        rf"(?:explain|describe|summari[sz]e|understand|new to|walk me through) {whole}{ends}",
    )
    if CHANGE.match(text):
        return False
    if any(re.search(question, text) for question in questions):
        return True
    rest, cues = re.subn(rf"\b(?:{ASPECTS}|{RUNNING_TESTS}|new here)\b", "", text)
    others = re.findall(r"\w+", re.sub(rf"\b(?:{WHOLE}|{name})\b", "", rest))
    return bool(cues) and set(others) <= set(PLAIN_WORDS.split())
