"""Choose the embedder that the config names, and keep it loaded."""

import threading

from kundun.api import Project
from kundun_semantic.embedding import Embedder
from kundun_semantic.settings import settings_of


class Embedders:
    """A model takes a moment to load, so the last one stays in memory."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._lock = threading.Lock()
        self._loaded: tuple[object, Embedder] | None = None

    def current(self, *, download: bool) -> Embedder:
        settings = settings_of(self._project)
        if url := settings.ollama_url:
            from kundun_semantic.ollama import Ollama

            risk = "send summaries of your code, your memories and your questions there"
            self._project.consent.require("semantic.ollamaUrl", url, risk)
            return Ollama(url, settings.model)

        from kundun_semantic.models import find_model

        files = find_model(self._project, settings.model, download=download)
        version = files, files.weights.stat().st_mtime_ns
        with self._lock:
            if not self._loaded or self._loaded[0] != version:
                from kundun_semantic.onnx import OnnxModel

                self._loaded = version, OnnxModel(files)
            return self._loaded[1]
