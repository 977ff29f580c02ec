"""This plugin's config keys."""

import attrs

from kundun.api import Project, limits, param


@attrs.frozen(kw_only=True)
class Semantic:
    enabled: bool = param(False, help="Also search code and memories by meaning.")
    model: str | None = param(
        None,
        help="An ONNX model's Hugging Face name or folder, or with `ollamaUrl` an Ollama model. "
        "The default is Xenova/all-MiniLM-L6-v2, or all-minilm.",
        max_length=limits.PATH_CHARACTERS,
    )
    ollama_url: str | None = param(
        None,
        help="Embed with this Ollama server. Needs `kundun trust`.",
        max_length=limits.PATH_CHARACTERS,
    )
    qdrant_url: str | None = param(
        None,
        help="Keep vectors in this Qdrant server or folder. Needs `kundun trust`.",
        max_length=limits.PATH_CHARACTERS,
    )


@attrs.frozen(kw_only=True)
class SemanticSettings:
    semantic: Semantic = Semantic()


def settings_of(project: Project) -> Semantic:
    return project.settings(SemanticSettings).semantic
