import pytest


@pytest.fixture
def search(sandbox):
    """`search(query, files, **arguments)`: write the files, and return the results."""

    def run(query, files=None, **arguments):
        for name, content in (files or {}).items():
            sandbox.write(name, content)
        return sandbox.call("search_code", query=query, **arguments)["results"]

    return run


@pytest.fixture
def paths(search):
    """The same, as the files found: in order, and each once."""

    def run(*given, **arguments):
        return list(dict.fromkeys(item["relativePath"] for item in search(*given, **arguments)))

    return run
