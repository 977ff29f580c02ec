"""Embed through Ollama's HTTP API."""

import json
from collections.abc import Sequence
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from kundun.api import KundunError
from kundun_semantic.embedding import Vector

DEFAULT_MODEL = "all-minilm"
SECONDS = 10
SECONDS_PER_TEXT = 2
SHORTEST_CUT = 32


class TooLong(Exception):
    """Some text has more tokens than the model takes."""


class Ollama:
    def __init__(self, url: str, model: str | None) -> None:
        self._url = url.rstrip("/")
        self._model = model or DEFAULT_MODEL
        self.identity = f"ollama:{self._model}"
        if not url.startswith(("http://", "https://")):
            raise self._failure("that is no web address", "Start it with http:// or https://.")

    def embed(self, texts: Sequence[str]) -> list[Vector]:
        """Embed the texts. One that is too long is halved: Ollama does not always truncate it."""
        try:
            return self._post(texts)
        except TooLong as error:
            if len(texts) > 1:
                return [vector for text in texts for vector in self.embed([text])]
            if len(texts[0]) < SHORTEST_CUT:
                raise self._failure(str(error), "Choose an embedding model.") from None
            return self.embed([texts[0][: len(texts[0]) // 2]])

    def _post(self, texts: Sequence[str]) -> list[Vector]:
        request = Request(
            f"{self._url}/api/embed",
            json.dumps({"model": self._model, "input": texts}).encode(),
            {"Content-Type": "application/json"},
        )
        opener = build_opener(ProxyHandler({}))  # the user trusted this address, not a proxy
        try:
            with opener.open(request, timeout=SECONDS + SECONDS_PER_TEXT * len(texts)) as reply:
                rows = json.load(reply)["embeddings"]
            return [[float(x) for x in row] for row, _ in zip(rows, texts, strict=True)]
        except HTTPError as error:
            with error:
                said = error.read(300).decode(errors="replace")
            if "context length" in said:
                raise TooLong(f"it answered {error.code} {said}") from None
            fix = f"Is the model there? `ollama pull {self._model}` fetches it."
            raise self._failure(f"it answered {error.code} {said}", fix) from error
        except (OSError, HTTPException) as error:
            raise self._failure(str(error), "Start it with `ollama serve`.") from error
        except (ValueError, LookupError, TypeError) as error:
            fix = "Check `semantic.ollamaUrl` and `semantic.model`."
            raise self._failure("its answer holds no vector for each text", fix) from error

    def _failure(self, reason: str, fix: str) -> KundunError:
        cause = f"Ollama at {self._url} cannot embed: {reason}."
        return KundunError(cause, fix, code="embedder_unavailable")
