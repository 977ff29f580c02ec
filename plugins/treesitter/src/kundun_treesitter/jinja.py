"""Patterns for the tags that Jinja, Django's templates and Twig have in common."""

TAG = r"\{[{%](?:(?!\{[{%]).)*?[}%]\}"
IN_TAG = r"(?=(?:[^{]|\{(?![{%])){0,500}?[}%]\})"
"""Holds at a place that a tag's end follows."""
FUNCTION_CALL = rf"(?<![\w.|])(?P<name>\w++)\({IN_TAG}"
