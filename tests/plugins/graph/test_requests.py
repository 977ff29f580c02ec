"""Requests through clients and wrappers. A line's comment names the handler that it reaches."""

import re
from textwrap import dedent

import pytest

SERVER = """
    from flask import Flask
    app = Flask(__name__)
    @app.get("/api/songs/<id>")
    def show(id): ...
    @app.put("/api/songs/<id>")
    def save(id): ...
    @app.get("/songs/<id>")
    def page(id): ...
    @app.put("/api/songs/<id>/title")
    def rename(id): ...
"""
CLIENTS = {
    "a base URL": {
        "http.ts": """
            import axios from 'axios'
            export const client = axios.create({ baseURL: '/api' })
            export const songs = axios.create({ baseURL: 'http://localhost:80/api/songs' })
            export const http = { get: async (url: string) => (await client.get(url)).data }
        """,
        "a.ts": """
            import { client, http } from './http'
            new Map().get('songs/' + id)
            http.get('songs/' + id) // show
            client.put<Song>(`/songs/${id}`) // save
            client({ url: `/songs/${id}`, method: 'put' }) // save
            fetch('https://music.test/api/songs/1')
        """,
        "b.ts": "import { songs } from './http'\nsongs.put('/7') // save",
    },
    "a wrapper": {
        "api.js": """
            const ROOT = '/api'
            export function send(path, options = {}) { return fetch(`${ROOT}${path}`, options) }
            export function change(path) { return send(path, { method: 'PUT' }) }
        """,
        "a.js": """
            import { change, send } from './api.js'
            send(`/songs/${id}`) // show
            send(`/songs/${id}`, { method: 'PUT' }) // save
            change('/songs/1') // save
            console.log('/songs/1')
        """,
    },
    "a class": {
        "a.ts": """
            class Api {
              base = '/api'
              call(method: string, path: string) { return fetch(this.base + path, { method }) }
              load(id) { return this.call('GET', `/songs/${id}`) } // show
            }
        """
    },
    "a wrapper with a cache": {
        "a.ts": """
            function put(path) { return pending.get(`PUT:${path}`) ?? cache.get(path) }
            put('/songs/1') // save
        """
    },
    "another file's constant": {
        "paths.py": "SONGS = '/api/songs'",
        "tests/test_a.py": """
            import paths
            from paths import SONGS
            def test_it(client):
                client.put(f"{SONGS}/3")  # save
                client.get(paths.SONGS + "/3")  # show
        """,
    },
    "variables that are named for what they hold": {
        "tests/ATest.php": """
            <?php
            $song = $this->made();
            $this->put($song->getUrl('/title')); // rename
            $url = $song->getUrl() . '/title';
            $this->put($url); // rename
            $album = $this->made();
            $this->put($album->getUrl('/title'));
        """,
        "a.js": "const api = connect()\napi.put('songs/1/title') // rename",
    },
    "other languages": {
        "a.py": "import httpx\nc = httpx.Client(base_url='/api')\nc.put('/songs/1')  # save",
        "a.go": 'package a\nfunc f() { http.NewRequest(http.MethodPut, "/api/songs/1") } // save',
        "a.rb": 'put "/api/songs/#{id}" # save',
        "a.php": "<?php $this->json('PUT', '/api/songs/' . $id); // save",
        "A.java": 'class A { void f() { mvc.perform(get("/songs/" + id)); } } // page',
        "A.cs": 'class A { void F() { c.PutAsync($"/api/songs/{id}", b); } } // save',
        "a.kt": 'fun f() {\n  mvc.put("/api/songs/$id") // save\n}',
        "a.tsx": "const a = <a href={`/songs/${id}`} /> // page",
    },
}


@pytest.mark.parametrize("files", CLIENTS.values(), ids=CLIENTS)
def test_a_request_reaches_its_handler(project, files):
    sandbox = project({"server.py": SERVER, **files})

    found = {
        (one["relativePath"], one["line"], handler)
        for handler in ("show", "save", "page", "rename")
        for one in sandbox.call("find_references", target=f"server.py::{handler}")["results"]
    }

    assert found == {
        (path, number, marked[1])
        for path, text in files.items()
        for number, line in enumerate(dedent(text).lstrip("\n").split("\n"), 1)
        if (marked := re.search(r"(?://|#) (\w+)$", line))
    }


def test_markup_that_a_test_only_quotes_calls_no_route(project):
    feed = 'def test_feed():\n    parse(\'<a href="http://example.org/"><a href="/songs/1">\')\n'
    server = SERVER + '    @app.get("/")\n    def home(): ...\n'
    sandbox = project({"app.py": server, "tests/test_feed.py": feed})

    def in_tests(target):
        rows = sandbox.call("find_references", target=target)["results"]
        return [(row["kind"], row["certainty"]) for row in rows if row["relativePath"] != "app.py"]

    assert (in_tests("home"), in_tests("page")) == ([], [("use", "likely")])


def test_a_route_with_no_word_is_reached_through_a_tests_own_constant(project):
    server = SERVER + '    @app.get("/")\n    def home(): ...\n'
    test = 'class TestHome:\n    url = "/"\n    def test_it(self): client.get(self.url)\n'
    sandbox = project({"app.py": server, "tests/test_home.py": test})

    rows = sandbox.call("find_references", target="home", kind="call")["results"]

    assert [(row["relativePath"], row["line"]) for row in rows] == [("tests/test_home.py", 3)]
