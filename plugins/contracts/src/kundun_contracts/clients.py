"""How code makes HTTP requests. Clients look much the same in every language."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import NamedTuple

from kundun.api import Document, forms
from kundun_contracts.values import Value

VERBS = "get|post|put|patch|delete|head|options"
VERB_CALL = rf"(?i:({VERBS})(?:json|async|(?:as|from)jsonasync|for(?:entity|object)|mapping)?)"
"""The pattern of a name such as `post` or `GetAsync`. Its group is the method."""
PLAIN_CALL = r"\$?fetch|axios|ajax|ky|got|ofetch|use(?:Fetch|SWR)|visit|goto|redirect\w*|Request"
"""The pattern of the names that take a URL and options, and make a GET unless these say more."""
ANY_CALL = r"url|routePath|inject|\w*(?:[aA]pi|[rR]equest|[fF]etch|[hH]ttp)\w*"
REQUEST_CALL = f"{VERB_CALL}|{PLAIN_CALL}|{ANY_CALL}"
BASE_OPTIONS = ("baseURL", "baseUrl", "base_url", "base_uri", "prefixUrl")
MAX_CHAIN = 4


class ClientCall(NamedTuple):
    """What a call asks for.

    url:     a string, or an object with a `url` and other options.
    method:  a string or a library's constant. Empty where the call does not tell.
    options: an object whose `method` or `type` takes the place of `method`.
    """

    url: forms.Expression
    method: forms.Expression = ""
    options: forms.Expression | None = None


def _is_method(argument: forms.Expression) -> bool:
    """Return whether an argument is `"POST"`, `http.MethodPost` or a variable such as `method`."""
    verb = rf"(?i)(?:method)?(?:{VERBS})"
    if isinstance(argument, str):
        return bool(re.fullmatch(verb, argument))
    return bool(re.fullmatch(f"{verb}|(?:http_?)?method|verb", getattr(argument, "name", "")))


def http_request(call: forms.Call) -> ClientCall | None:
    """Return the request that a call of any of the usual clients makes."""
    name = getattr(call.callee, "name", "")
    given = [value for key, value in call.arguments if key in ("", "url", "path", "uri", "value")]
    if not given:
        return None
    if verb := re.fullmatch(VERB_CALL, name):
        return ClientCall(given[0], verb[1])
    for method, url in pairwise(given[:3]):  # Go puts a context first
        if _is_method(method):
            return ClientCall(url, method)
    url, options = given[0], given[1] if len(given) > 1 else None
    if re.fullmatch(PLAIN_CALL, name):
        return ClientCall(url, "GET", None if name.startswith("redirect") else options)
    if name in ("url", "routePath", "request", "inject"):
        return ClientCall(url, "", options)
    return None


def base_url(client: Value) -> Value | None:
    """Return the base URL that a client was made with, as an option or as a keyword."""
    for _ in range(MAX_CHAIN):
        for options in (client, *client.items[:1]):
            entries = {} if options.is_text else options.entries
            if name := next((name for name in BASE_OPTIONS if name in entries), None):
                return entries[name]
        if not (client := client.receiver):
            break
    return None


class Clients(NamedTuple):
    """Reads the requests of some files. `kundun_treesitter.urls.url_reader` makes a `read`.

    read:    returns the calls that may be requests and the strings that look like URLs, each with
             its line. Given some lines, it returns all of their calls: those of a wrapper.
    request: returns what a call of a library asks for, if it is a request.
    base_of: returns the base URL of what a call is made on.
    marks:   is found in each line that holds a request, which spares most files a parse.
    """

    files: str
    read: Callable[[Document, range | None], Iterable[tuple[int, forms.Expression]]]
    request: Callable[[forms.Call], ClientCall | None] = http_request
    base_of: Callable[[Value], Value | None] = base_url
    marks: str = rf"""/|(?:url|path)\(|(?:{VERBS}|api|fetch|request)\w*(?:<.*>)?[( ]["'`]"""
