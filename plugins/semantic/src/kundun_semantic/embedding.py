"""What every embedder offers."""

from collections.abc import Sequence
from typing import Protocol

Vector = Sequence[float]


class Embedder(Protocol):
    """Turns texts into vectors. `identity` changes whenever the vectors would."""

    identity: str

    def embed(self, texts: Sequence[str]) -> list[Vector]: ...
