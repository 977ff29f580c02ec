import json

import anyio
import httpx2
import jsonschema
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from kundun.api import NoParameters, Operation, hookimpl
from kundun_daemon.hookspecs import Routes


class Extra:
    @hookimpl(optionalhook=True)
    def kundun_routes(self):
        hello = Route("/hello", lambda _: PlainTextResponse("hello"))
        return [Routes("hello", lambda _: [hello]), Routes("broken", lambda _: 1 / 0)]

    @hookimpl
    def kundun_operations(self):
        shared = {"summary": "-", "parameters": NoParameters}
        return [
            Operation(name="crash", run=lambda *_: 1 / 0, **shared),
            Operation(name="private", run=lambda *_: {}, local=True, **shared),
        ]


def test_the_short_routes_answer(served):
    for path in ("/health", "/sessions", "/metrics", "/projects", "/logs", "/events"):
        assert served.client.get(path).json()["ok"], path
    for path in ("/scan", "/cleanup"):
        assert served.client.post(path).json()["ok"], path


def test_arguments_come_from_the_query_or_a_json_body(served):
    assert served.client.post("/cleanup", json={"dryRun": True}).json()["dryRun"]
    assert served.client.post("/api/cleanup?dryRun=true").json()["dryRun"]
    assert len(served.client.get("/api/get_recent_events?limit=1").json()["events"]) == 1


def test_bad_requests_get_a_status_and_a_message_in_json(serve):
    client = serve(plugins={"extra": Extra()}).client
    cases = [
        (client.post("/cleanup", json={"dryrum": True}), 400, "dryRun"),
        (client.post("/cleanup", content=b"[1]"), 400, "JSON object"),
        (client.post("/cleanup", content=b"\xff{"), 400, "JSON object"),
        (client.post("/cleanup", content=b"[" * 100_000), 400, "JSON object"),
        (client.post("/cleanup", content=b'{"\\ud800": 1}'), 400, "no argument"),
        (client.get("/api/get_session?sessionId=x"), 404, "no session"),
        (client.get("/api/get_helth"), 404, "/api/get_health"),
        (client.post("/api/private"), 404, "Not Found"),
        (client.get("/api/cleanup"), 405, "Not Allowed"),
        (client.post("/api/crash"), 500, "kundun doctor"),
    ]
    for response, status, words in cases:
        assert response.status_code == status, response.request
        assert words in response.json()["error"]["message"]


def test_a_body_over_a_megabyte_is_refused_before_anything_happens(served):
    body = b" " * 1_000_001
    for path in ("/cleanup", "/daemon/stop", "/mcp"):
        assert served.client.post(path, content=body).status_code == 413
    assert served.client.post("/cleanup", content=iter([body])).status_code == 413
    assert served.client.get("/events?type=cleanup").json()["events"] == []


def test_openapi_describes_every_operation_that_is_not_local(served):
    paths = served.client.get("/openapi.json").json()["paths"]

    offered = {
        f"/api/{operation.name}"
        for operation in served.sandbox.host.operations()
        if not operation.local
    }
    assert {path for path in paths if path.startswith("/api/")} == offered
    assert paths["/health"]["get"]["security"] == []
    for path in offered:
        schema = paths[path]["post"]["requestBody"]["content"]["application/json"]["schema"]
        jsonschema.Draft202012Validator.check_schema(schema)


def test_a_plugin_adds_guarded_routes_and_a_broken_one_is_named(serve):
    served = serve(plugins={"extra": Extra()})

    assert served.client.get("/hello").text == "hello"
    assert served.stranger.get("/hello").status_code == 401
    assert "extra" in served.client.get("/health").json()["components"]["plugins"]["detail"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_mcp_is_served_over_http_and_cannot_restart_the_daemon(served, mode):
    async def talk():
        async with httpx2.AsyncClient(headers=served.bearer, trust_env=False) as http:
            transport = streamable_http_client(f"{served.daemon.url}/mcp", http_client=http)
            async with Client(transport, mode=mode) as client:
                names = ("restart_daemon", "get_sessions")
                return [
                    json.loads((await client.call_tool(name)).content[0].text) for name in names
                ]

    restart, sessions = anyio.run(talk)

    assert restart["restarted"] is False and "allowRestartFromMcp" in restart["reason"]
    assert sessions["sessions"][0]["transport"] == "mcp-http"


def test_mcp_over_http_can_be_left_out(serve):
    assert serve({"launchMcpAutomatically": False}).client.post("/mcp").status_code == 404
