"""The usual names of faults, by which findings are searched for."""

import re

# The name that rules use, and the others that people do.
OTHER_NAMES = {
    "SQL injection": "sql injections?|sqli|nosql injection|cwe-89",
    "XSS": "xss|cross.site.scripting|html injection|cwe-79",
    "command injection": "(?:os )?command injections?|shell injections?|cwe-7[78]",
    "code injection": "code injections?|(?:remote )?code execution|rce|cwe-94",
    "path traversal": "(?:path|directory) traversal|file inclusion|lfi|zip slip|cwe-22",
    "unrestricted upload": "(?:unrestricted|arbitrary)(?: file)? upload|cwe-434",
    "buffer overflow": "buffer over(?:flow|run)s?|cwe-120",
    "data race": "data races?|race conditions?|cwe-362",
}


def with_fault(message: str, fault: str) -> str:
    """Return a finding's message, which names its fault."""
    return f"Possible {fault}. {message}" if fault else message


def usual_name(text: str) -> str:
    """Return what rules call a fault, or else the text as it is."""
    named = (name for name, others in OTHER_NAMES.items() if re.fullmatch(others, text, re.I))
    return next(named, text)


def search_terms(query: str) -> list[str]:
    """Split a query into words. The name of a fault stays one term, as rules spell it."""
    terms = []
    for name, others in OTHER_NAMES.items():
        query, count = re.subn(rf"(?i)(?<![\w/-])(?:{others})(?![\w/-])", " ", query)
        if count:
            terms.append(name)
    return [*terms, *query.split()]
