"""The OpenAPI document, derived from the operations' declarations."""

from collections.abc import Iterable
from typing import Any

from kundun.api import __version__, json_schema
from kundun_daemon.middleware import OPEN_PATHS
from kundun_daemon.routes import Endpoint

Json = dict[str, Any]
FAILURES = {
    400: "An argument is unknown, missing or wrong.",
    401: "The token is missing or wrong.",
    403: "The Host or Origin is foreign.",
    404: "What was named does not exist.",
    409: "It cannot be done as things stand. The message says why.",
    413: "The body is too large.",
    500: "Kundun failed unexpectedly.",
    503: "A store is busy, damaged, full or read-only.",
}
TEXT = {"type": "string"}
SCHEMAS = {
    "Reply": {
        "type": "object",
        "description": "`ok`, and the keys that the command prints with `--json`.",
        "required": ["ok"],
        "properties": {"ok": {"const": True}, "notes": {"type": "array", "items": TEXT}},
    },
    "Failure": {
        "type": "object",
        "required": ["ok", "error"],
        "properties": {
            "ok": {"const": False},
            "error": {
                "type": "object",
                "required": ["code", "message"],
                "properties": {"code": TEXT, "message": TEXT},
            },
        },
    },
}


def openapi_document(endpoints: Iterable[Endpoint]) -> Json:
    failures = {str(status): _response(text, "Failure") for status, text in FAILURES.items()}
    failures["413"]["content"]["text/plain"] = {"schema": TEXT}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Kundun local API", "version": __version__},
        "security": [{"token": []}],
        "paths": {
            endpoint.path: {
                method.lower(): _described(endpoint, method) for method in endpoint.methods
            }
            for endpoint in endpoints
        },
        "components": {
            "schemas": SCHEMAS,
            "responses": {"200": _response("The answer.", "Reply"), **failures},
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _response(description: str, schema: str) -> Json:
    content = {"application/json": {"schema": {"$ref": f"#/components/schemas/{schema}"}}}
    return {"description": description, "content": content}


def _described(endpoint: Endpoint, method: str) -> Json:
    operation = endpoint.operation
    schema = json_schema(operation.parameters)
    required = schema.get("required", ())
    described: Json = {
        "operationId": method.lower() + endpoint.path.replace("/", "_"),
        "summary": operation.summary,
        "description": operation.details,
        "responses": {
            str(status): {"$ref": f"#/components/responses/{status}"} for status in (200, *FAILURES)
        },
    }
    if endpoint.path in OPEN_PATHS:
        described["security"] = []
    if method == "GET":
        described["parameters"] = [
            {"name": name, "in": "query", "required": name in required, "schema": shape}
            for name, shape in schema["properties"].items()
        ]
    else:
        content = {"application/json": {"schema": schema | {"additionalProperties": False}}}
        described["requestBody"] = {"required": bool(required), "content": content}
    return described
