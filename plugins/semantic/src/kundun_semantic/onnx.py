"""Embed with a local ONNX model."""

import hashlib
import os
from collections.abc import Sequence

from kundun.api import KundunError, describe
from kundun_semantic.embedding import Vector
from kundun_semantic.models import ModelFiles

MOST_TOKENS = 256


class OnnxModel:
    def __init__(self, files: ModelFiles) -> None:
        # Unless this is set first, the import writes a device id and reports to Microsoft.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime  # type: ignore[import-untyped]
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = max(1, (os.cpu_count() or 1) // 2)  # it runs beside the user
        options.log_severity_level = 4
        try:
            self._tokenizer = Tokenizer.from_file(str(files.tokenizer))
            self._session = onnxruntime.InferenceSession(
                files.weights, options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # neither library has a narrower common kind
            raise KundunError(
                f"The model in {files.tokenizer.parent} cannot be loaded. {describe(error)}",
                "Fetch it again, or set another `semantic.model`.",
                code="model_unavailable",
            ) from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MOST_TOKENS)
        with files.weights.open("rb") as weights:
            self.identity = "onnx:" + hashlib.file_digest(weights, "sha256").hexdigest()[:16]

    def embed(self, texts: Sequence[str]) -> list[Vector]:
        """Embed one text at a time: in a quantized model, a vector depends on its batch."""
        return [self._embed(text) for text in texts]

    def _embed(self, text: str) -> Vector:
        tokens = self._tokenizer.encode(text)
        known = {
            "input_ids": [tokens.ids],
            "attention_mask": [tokens.attention_mask],
            "token_type_ids": [tokens.type_ids],
        }
        inputs = {node.name: known[node.name] for node in self._session.get_inputs()}
        (output,) = self._session.run(None, inputs)[0]
        vector: Vector = (output.mean(axis=0) if output.ndim == 2 else output).tolist()
        return vector
