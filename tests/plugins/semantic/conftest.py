import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

SUBJECTS = [
    {"automobile", "car"},
    {"pastry", "cake"},
    {"physician", "doctor"},
]


def vector_of(text):
    """One dimension for each subject, and a last one for being a question or not."""
    words = set(re.findall("[a-z]+", text.lower()))
    return [float(bool(words & subject)) for subject in SUBJECTS] + [0.1 if "?" in text else -0.1]


class FakeOllama(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.texts += asked["input"]
        vectors = {"embeddings": [vector_of(text) for text in asked["input"]]}
        status, body = self.server.fault or (200, json.dumps(vectors))
        if max(map(len, asked["input"])) > self.server.longest:
            status, body = 400, '{"error": "the input length exceeds the context length"}'
        self.send_response(status if self.path == "/api/embed" else 404)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def ollama():
    """A server with Ollama's API. `texts` is what it embedded, and `fault` replaces its answer."""
    with HTTPServer(("127.0.0.1", 0), FakeOllama) as server:
        server.texts, server.fault, server.longest = [], None, 10_000
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def shop(make_sandbox):
    return make_sandbox(
        {
            "src/a.py": "def wash_car():\n    pass\n\n\ndef bake_cake():\n    pass\n",
            "lib/b.py": 'def visit():\n    """Call the doctor."""\n',
        }
    )


@pytest.fixture
def enable(shop, ollama):
    """Turn the plugin on in `shop` with these further keys, and trust them."""

    def run(**keys):
        keys = {"ollamaUrl": ollama.url} | keys
        shop.configure(semantic={"enabled": True, **keys})
        for key in keys:
            shop.call("trust", key=f"semantic.{key}")

    return run


@pytest.fixture
def found(shop):
    """What a search of `shop` returns: the definitions, or else the files."""

    def run(query, **arguments):
        results = shop.call("search_code", query=query, **arguments)["results"]
        return [result.get("symbol", result["relativePath"]) for result in results]

    return run
