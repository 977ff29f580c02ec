from kundun.api import limits, to_json

FILES = {
    "core/store.py": "class Store:\n    def save(self, key: str) -> None: ...",
    **{
        f"app/page{n}.py": f"from core.store import Store\ndef show{n}(): Store().save('a')"
        for n in range(30)
    },
}


def test_the_most_used_definitions_come_first_within_the_budget(project):
    reply = project(FILES).call("get_repository_map", budget=100)
    first = reply["files"][0]
    assert first["definitions"][:2] == ["1: class Store", " 2: def save(self, key: str) -> None"]
    assert reply["shown"] < reply["total"]
    assert len(to_json(reply)) <= 100 * limits.CHARACTERS_PER_TOKEN


def test_a_path_narrows_the_map(project):
    reply = project(FILES).call("get_repository_map", path="app")
    assert {file["relativePath"].partition("/")[0] for file in reply["files"]} == {"app"}
