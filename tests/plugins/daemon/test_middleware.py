import os
import shutil

import pytest

from kundun.api import KundunError


def test_only_three_routes_are_open(served):
    for path in ("/health", "/sessions", "/metrics"):
        assert served.stranger.get(path).status_code == 200
    for path in ("/logs", "/events", "/projects", "/openapi.json", "/api/get_health", "/nothing"):
        assert served.stranger.get(path).status_code == 401
    for path in (
        "/scan",
        "/health",
        "/mcp",
        "/mcp/restart",
        "/daemon/stop",
        "/daemon/sign-in-link",
    ):
        assert served.stranger.post(path).status_code == 401
    for wrong in (b"Bearer", b"Bearer wrong", b"Bearer \xff", b"Basic abc"):
        assert served.stranger.get("/logs", headers={"Authorization": wrong}).status_code == 401


def test_a_foreign_host_or_origin_is_refused_even_with_the_token(served):
    foreign = [
        {"Host": "shop.example"},
        {"Host": "localhost.shop.example"},
        {"Origin": "https://shop.example"},
        {"Origin": "null"},
        {"Origin": f"http://127.0.0.1:{served.daemon.record.port + 1}"},
    ]
    for headers in foreign:
        assert served.client.get("/health", headers=headers).status_code == 403, headers
    assert served.client.post("/scan", headers={"Origin": served.daemon.url}).status_code == 200


def test_a_link_signs_in_once_with_a_cookie_that_is_not_the_token(served):
    link = served.daemon.sign_in_link("/logs")
    token = served.bearer["Authorization"].split()[1]

    response = served.stranger.get(link)

    cookie = response.headers["set-cookie"]
    assert response.headers["location"] == "/logs"
    assert "HttpOnly" in cookie and "SameSite=strict" in cookie
    assert token not in link + cookie + served.client.get("/logs").text
    assert served.stranger.get("/logs").status_code == 200
    assert served.stranger.get(link).status_code == 401


def test_links_and_cookies_expire(served):
    served.stranger.get(served.daemon.sign_in_link())
    link = served.daemon.sign_in_link()
    served.sandbox.clock.advance(minutes=2)
    assert served.stranger.get(link).status_code == 401

    served.sandbox.clock.advance(days=31)
    assert served.stranger.get("/logs").status_code == 401


def test_an_altered_cookie_is_refused(served):
    name, value = served.stranger.get(served.daemon.sign_in_link()).cookies.popitem()
    served.stranger.cookies.clear()

    for altered in ("9" + value, value[:-1], "", "x.y"):
        response = served.stranger.get("/logs", headers={"Cookie": f"{name}={altered}"})
        assert response.status_code == 401


def test_a_link_leads_only_to_the_daemon(served):
    for path in ("//shop.example", "/\\shop.example", "https://shop.example", "/a\r\nb", "/\t/a"):
        with pytest.raises(KundunError, match="not a path"):
            served.daemon.sign_in_link(path)


def test_a_token_that_came_with_the_project_is_replaced(serve):
    served = serve(files={".kundun/runtime/token": "known\n"})

    response = served.stranger.get("/logs", headers={"Authorization": "Bearer known"})

    assert response.status_code == 401


@pytest.mark.skipif(os.name == "nt", reason="needs file modes, and removes open files")
def test_the_token_is_private_and_comes_back_after_the_data_folder_went(served, wait_until):
    token = served.sandbox.root / ".kundun/runtime/token"
    before = token.read_text()
    assert token.stat().st_mode & 0o077 == 0

    shutil.move(served.sandbox.root / ".kundun", served.sandbox.root.parent / "removed")

    wait_until(token.exists)
    assert token.read_text() == before
    assert served.client.post("/scan").json()["ok"]
