"""Arguments from requests, and replies as responses. Plugins that add routes may import this."""

import json
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import anyio.to_thread
from starlette.requests import Request
from starlette.responses import Response

from kundun.api import Caller, InvalidArgument, KundunError, NotFound, limits, to_json

T = TypeVar("T")
CALLER = Caller(transport="http", wait_limit=limits.FIRST_INDEX_WAIT_SECONDS)
CANNOT_BE_DONE = 409
STATUS_BY_CODE = {
    "unauthorized": 401,
    "forbidden": 403,
    "internal_error": 500,
    "damaged_store": 503,
    "disk_full": 503,
    "read_only": 503,
    "store_busy": 503,
}


def json_response(reply: Mapping[str, object], status: int = 200) -> Response:
    # An unpaired surrogate becomes `\udXXX`, which is how JSON writes it too.
    body = to_json(reply).encode(errors="backslashreplace")
    return Response(body, status, media_type="application/json")


def status_of(error: KundunError) -> int:
    if isinstance(error, NotFound):
        return 404
    if isinstance(error, InvalidArgument):
        return 400
    return STATUS_BY_CODE.get(error.code, CANNOT_BE_DONE)


def error_response(error: KundunError) -> Response:
    return json_response(error.reply(), status_of(error))


async def arguments_of(request: Request) -> dict[str, Any]:
    """Return the query's values, where a repeated key is a list, and over them the JSON body's."""
    query = request.query_params
    arguments: dict[str, Any] = {}
    for key, value in query.multi_items():
        arguments.setdefault(key, []).append(value)
    arguments = {key: each if len(each) > 1 else each[0] for key, each in arguments.items()}
    body = await request.body()
    try:
        given = json.loads(body) if body.strip() else {}
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise InvalidArgument(
            "The request's body is not a JSON object.",
            'Send the arguments as `{"name": value}`, or send no body.',
        )
    return arguments | given


async def in_thread(function: Callable[..., T], *arguments: object) -> T:
    """Run blocking work, such as an operation, without holding up a shutdown."""
    return await anyio.to_thread.run_sync(function, *arguments, abandon_on_cancel=True)
