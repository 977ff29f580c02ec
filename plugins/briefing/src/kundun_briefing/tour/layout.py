"""A project's main folders, entry points and routes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from kundun.api import File, Index, count_of
from kundun_briefing.results import Folder

ENTRY_NAME = re.compile(
    r"(?:^|/)(?:(?:__main__|manage|wsgi|asgi|main|app|server|cli)\.py|Program\.cs|config\.ru|artisan"
    r"|main\.(?:go|rs|swift|c|cc|cpp)|src/lib\.rs|(?:main|server|app|cli)\.[cm]?[jt]sx?)$"
    r"|^(?:[^/]+/)?index\.(?:php|[cm]?[jt]sx?)$|^(?:src/)?app/layout\.[jt]sx$"
)
FOLDERS, ROUTE_FILES, NAMED_PARTS = 14, 5, 8
BULK = re.compile(r"(?i)migrat(?:e|ions)/|\.(?:css|scss|sass|less|txt)$")
LINES_PER_FILE = 10  # what any file adds to its folder's rank, so that tests and docs are listed
# A folder with more than the first share of the source is shown by its subfolders, if they hold
# more than the second share of its own.
DOMINANT, IN_SUBFOLDERS = 0.4, 0.6


def main_folders(files: Sequence[File]) -> list[Folder]:
    """Return the folders with the most code. One that has most of it gives way to its parts."""
    own = [file for file in files if file.role in ("source", "test", "doc", "example")]
    own = [file for file in own if "/." not in f"/{file.path}"]
    most = max(DOMINANT * _weight(own), 1)
    groups = _grouped(own, "")
    for _ in range(FOLDERS):
        largest = max(groups, key=lambda path: _weight(groups[path]), default="")
        inner = _grouped(groups.get(largest, ()), largest)
        is_split = sum(map(_weight, inner.values())) > IN_SUBFOLDERS * _weight(
            groups.get(largest, ())
        )
        if not is_split or _weight(groups[largest]) <= most:
            break
        del groups[largest]
        groups |= inner
    ranked = sorted(
        groups, key=lambda path: -_weight(groups[path]) - len(groups[path]) * LINES_PER_FILE
    )
    return [_folder(path, groups[path]) for path in sorted(ranked[:FOLDERS])]


def _weight(files: Sequence[File]) -> int:
    """Return the lines of source, without those that say little of how a project works."""
    return sum(
        file.line_count for file in files if file.role == "source" and not BULK.search(file.path)
    )


def _grouped(files: Sequence[File], folder: str) -> dict[str, list[File]]:
    """Return files by their subfolder of a folder, which is empty or ends in a slash."""
    groups: dict[str, list[File]] = {}
    for file in files:
        name, slash, _ = file.path.removeprefix(folder).partition("/")
        if slash:
            groups.setdefault(f"{folder}{name}/", []).append(file)
    return groups


def _folder(path: str, files: list[File]) -> Folder:
    roles = Counter(file.role for file in files)
    role = "source" if roles["source"] * 5 >= len(files) else roles.most_common(1)[0][0]
    languages = Counter(file.language for file in files if file.language).most_common(2)
    common = [name for name, count in languages if count * 5 >= len(files)]
    kind = ", ".join(common) if role == "source" and common else role
    inner = _grouped(files, path)
    while len(inner) == 1 and len(next(iter(inner.values()))) == len(files):  # `main/java/com/`
        inner = _grouped(files, path := next(iter(inner)))
    largest = sorted(inner, key=lambda name: -len(inner[name]))[:NAMED_PARTS]
    holds = [name.removeprefix(path).rstrip("/") for name in largest if role == "source"]
    return Folder(path, len(files), kind, holds)


def entry_points(index: Index, files: Sequence[File]) -> Iterator[str]:
    """Yield the `main` functions, and the files that tools start by custom, the outermost first."""
    found = {
        file.path: file.path
        for file in files
        if file.role == "source" and file.path.count("/") <= 3 and ENTRY_NAME.search(file.path)
    }
    for entry in index.symbol_entries("main"):
        if entry.role == "source" and entry.kind in ("function", "method"):
            found[entry.path] = f"{entry.path}:{entry.start_line}"
    tooling = re.compile(r"(?:^|/)(?:\.\w+|scripts?|tools?|testing|dev|contrib|hack|build|docker)/")
    for path in sorted(found, key=lambda path: (path.count("/"), path)):
        if not tooling.search(path):
            yield found[path]


def route_summaries(by_file: dict[str, list[str]]) -> Iterator[str]:
    """Yield the files with the most routes, each with the starts that its paths share most."""
    ranked = sorted(by_file, key=lambda path: -len(by_file[path]))
    for path in ranked[:ROUTE_FILES]:
        starts = Counter(re.findall(r"(?m)^(?:/api)?(?:/v\d+)?/[^/\n]*", "\n".join(by_file[path])))
        del starts["/…"]
        common = " ".join(start for start, _ in starts.most_common(NAMED_PARTS)) or "/…"
        yield f"{path}: {count_of(len(by_file[path]), 'route')}, under {common}"
    if rest := ranked[ROUTE_FILES:]:
        more = count_of(sum(len(by_file[path]) for path in rest), "more route")
        yield f"{more} in {count_of(len(rest), 'file')}"
