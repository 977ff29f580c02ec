import json
import os

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from kundun_daemon import stream


def open_stream(served, query="", **options):
    url = served.daemon.url.replace("http", "ws") + "/events" + query
    return connect(url, **{"additional_headers": served.bearer, "proxy": None, **options})


def next_of(socket, type):
    while (event := json.loads(socket.recv(60)))["type"] != type:
        pass
    return event


def test_events_of_another_process_arrive_and_can_be_resumed(served):
    with open_stream(served) as socket:
        served.sandbox.run("indexing", "pause")
        paused = next_of(socket, "index.paused")

    served.sandbox.call("resume_indexing")
    with open_stream(served, f"?after={paused['id']}") as socket:
        assert next_of(socket, "index.resumed")["id"] > paused["id"]


@pytest.mark.parametrize(
    ("options", "status"),
    [({"additional_headers": {}}, 401), ({"origin": "http://a.example"}, 403)],
)
def test_the_stream_is_guarded(served, options, status):
    with pytest.raises(InvalidStatus) as refusal, open_stream(served, **options):
        pass

    assert refusal.value.response.status_code == status


def test_a_reader_that_does_not_read_is_dropped(served, monkeypatch, wait_until):
    monkeypatch.setattr(stream, "SLOW_READER_SECONDS", 0.2)
    project, sent, received = served.sandbox.project, 300, 0
    with open_stream(served, max_queue=1, compression=None) as slow:
        for _ in range(sent):
            project.emit("test.noise", text=os.urandom(50_000).hex())
        wait_until(lambda: served.client.get("/logs?query=dropped").json()["logs"])
        with pytest.raises(ConnectionClosed):
            while next_of(slow, "test.noise"):
                received += 1

    assert received < sent
