"""English plurals, as far as Rails' conventions need them."""

import re

IRREGULAR = {"person": "people", "child": "children"}


def plural(word: str) -> str:
    if re.search("(?:s|x|ch|sh)$", word):
        return word if re.search("[^su]s$", word) else f"{word}es"
    return IRREGULAR.get(word) or re.sub("(?<=[^aeiou])y$", "ie", word) + "s"


def singular(word: str) -> str:
    irregular = next((key for key, value in IRREGULAR.items() if value == word), None)
    return irregular or re.sub(
        "(?<=ss|us|ch|sh)es$|(?<=x)es$|(?<!s)s$", "", re.sub("ies$", "y", word)
    )


def class_name(path: str) -> str:
    """Return `Admin.UserNotes` for `admin/user_notes`."""
    return path.title().replace("_", "").replace("/", ".")
