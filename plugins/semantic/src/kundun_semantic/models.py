"""Find an ONNX model's files, in a folder or by name on Hugging Face."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from kundun.api import KundunError, Project, describe

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
# The quantized weights are a quarter of the size and twice as fast.
WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
TOKENIZER = "tokenizer.json"


class ModelFiles(NamedTuple):
    weights: Path
    tokenizer: Path


def find_model(project: Project, model: str | None, *, download: bool) -> ModelFiles:
    model = model or DEFAULT_MODEL
    locate = _locator(project, model, download)
    weights = next(filter(None, map(locate, WEIGHTS)), None)
    if weights and (tokenizer := locate(TOKENIZER)):
        return ModelFiles(weights, tokenizer)
    if download or _is_folder(project, model):
        raise KundunError(
            f"The model {model} has no {TOKENIZER}, or no model.onnx.",
            "Set `semantic.model` to a sentence embedding model in ONNX form.",
            code="model_unavailable",
        )
    raise KundunError(
        f"The model {model} is not downloaded yet.", "Run `kundun embed`.", code="model_unavailable"
    )


def _is_folder(project: Project, model: str) -> bool:
    is_path = model.startswith((".", "~")) or os.path.isabs(model)
    return is_path or (project.root / model).is_dir()


def _locator(project: Project, model: str, download: bool) -> Callable[[str], Path | None]:
    """Return a function from a file's name in the model to its path, or None if it is absent."""
    is_folder = _is_folder(project, model)
    if is_folder or model != DEFAULT_MODEL:
        project.consent.require("semantic.model", model, "load and run that model")
    if not is_folder:
        return lambda name: _from_hub(model, name, download)
    folder = Path(os.path.abspath(project.root / os.path.expanduser(model)))
    return lambda name: _existing(folder / name)


def _existing(file: Path) -> Path | None:
    return file if file.is_file() else None


def _from_hub(model: str, name: str, download: bool) -> Path | None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(model, name)
    if cached is not None or not download:  # the cache also remembers that a file does not exist
        return Path(cached) if isinstance(cached, str) else None
    try:
        return Path(hf_hub_download(model, name))
    except errors.RemoteEntryNotFoundError:
        return None
    except Exception as error:  # of the hub, of its HTTP client or of the disk
        raise KundunError(
            f"The model {model} could not be downloaded. {describe(error).splitlines()[0]}",
            "Check its name and the network, or set `semantic.model` to a folder.",
            code="model_unavailable",
        ) from error
