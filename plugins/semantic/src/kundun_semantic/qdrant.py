"""Keep vectors in Qdrant. It gets vectors and keys, never text or paths."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping, Set
from contextlib import closing, contextmanager

from qdrant_client import QdrantClient, models
from qdrant_client.http.exceptions import ApiException

from kundun.api import KundunError, Project, describe
from kundun_semantic.embedding import Vector

KEY_VARIABLE = "KUNDUN_QDRANT_API_KEY"
SECONDS = 10
PAGE = 1_000
WEB_SCHEMES = ("http://", "https://")


@contextmanager
def open_qdrant(project: Project, url: str, model: str) -> Iterator["QdrantVectors"]:
    """Connect to a server or, for what is no web address, open the client's local mode there."""
    try:
        with closing(_client(project, url)) as client:
            yield QdrantVectors(client, url, _collection(project.name, model))
    except (ApiException, RuntimeError) as error:
        raise KundunError(
            f"Qdrant at {url} is not available. {describe(error)}",
            f"Check that it runs, and `semantic.qdrantUrl` and {KEY_VARIABLE}.",
            code="store_unavailable",
        ) from error


def _client(project: Project, url: str) -> QdrantClient:
    if url.startswith(WEB_SCHEMES):
        key = os.environ.get(KEY_VARIABLE)
        return QdrantClient(url=url, api_key=key, timeout=SECONDS, check_compatibility=False)
    return QdrantClient(path=str(project.root / os.path.expanduser(url)))


def _collection(project_name: str, model: str) -> str:
    """Return the collection's name, which is shared by all who use one model on one project."""
    name = re.sub(r"[^a-z0-9]+", "-", project_name.lower())[:60]
    return f"kundun-{name}-{hashlib.sha256(model.encode()).hexdigest()[:12]}"


def _filter(corpus: str, among: Set[int] | None = None) -> models.Filter:
    must: list[models.Condition] = [
        models.FieldCondition(key="corpus", match=models.MatchValue(value=corpus))
    ]
    if among is not None:
        must.append(models.HasIdCondition(has_id=list(among)))
    return models.Filter(must=must)


class QdrantVectors:
    def __init__(self, client: QdrantClient, url: str, collection: str) -> None:
        self.place = f"Qdrant collection {collection} at {url}"
        self._client = client
        self._collection = collection
        self._is_server = url.startswith(WEB_SCHEMES)
        self._exists = client.collection_exists(collection)
        if self._exists:  # release 0.1 made collections without the index
            self._index_corpus()

    def _index_corpus(self) -> None:
        """Index the field that we filter by, as strict mode demands. Local mode has no indexes."""
        client, collection = self._client, self._collection
        if self._is_server and "corpus" not in client.get_collection(collection).payload_schema:
            client.create_payload_index(collection, "corpus", models.PayloadSchemaType.KEYWORD)

    def has(self, corpus: str, keys: Set[int]) -> set[int]:
        if not self._exists:
            return set()
        points = self._client.retrieve(self._collection, list(keys), with_payload=False)
        return {int(point.id) for point in points}

    def keys(self, corpus: str) -> set[int]:
        found: set[int] = set()
        offset, more = None, self._exists
        while more:
            points, offset = self._client.scroll(
                self._collection, _filter(corpus), limit=PAGE, offset=offset, with_payload=False
            )
            found.update(int(point.id) for point in points)
            more = offset is not None
        return found

    def put(self, corpus: str, vectors: Mapping[int, Vector]) -> None:
        if not self._exists:
            size = len(next(iter(vectors.values())))
            shape = models.VectorParams(size=size, distance=models.Distance.COSINE)
            self._exists = self._client.create_collection(self._collection, shape)
            self._index_corpus()
        points = [
            models.PointStruct(id=key, vector=list(vector), payload={"corpus": corpus})
            for key, vector in vectors.items()
        ]
        self._client.upsert(self._collection, points)

    def remove(self, corpus: str, keys: Set[int]) -> None:
        if keys:
            self._client.delete(self._collection, models.PointIdsList(points=list(keys)))

    def nearest(
        self, corpus: str, vector: Vector, most: int, among: Set[int] | None
    ) -> dict[int, float]:
        if not self._exists:
            return {}
        found = self._client.query_points(
            self._collection,
            list(vector),
            query_filter=_filter(corpus, among),
            limit=most,
            with_payload=False,
        )
        return {int(point.id): point.score for point in found.points}
