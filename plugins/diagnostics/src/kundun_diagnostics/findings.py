"""The stored findings. Only those of a file's present content are ever read."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import apsw
import msgspec

from kundun.api import File, Finding, Index
from kundun_diagnostics.habits import folded
from kundun_diagnostics.rulebook import SEVERITIES, RuleFailure

AMONG = "relative_path IN (SELECT value FROM json_each(:paths))"
COLUMNS = Finding.__struct_fields__
QUOTED_COLUMNS = ", ".join(f'"{name}"' for name in COLUMNS)
WORST_FIRST = " ".join(f"WHEN '{name}' THEN {-rank}" for rank, name in enumerate(SEVERITIES))


class FileResult(NamedTuple):
    """The result of checking a file: findings by fingerprint, and each failed rule's reason."""

    findings: dict[str, Finding]
    failures: dict[str, str]


class Scope(NamedTuple):
    """A set of files: those in the languages of `recipes`, among `paths` if they are given."""

    recipes: Mapping[str, int]
    skipped_roles: Sequence[str]
    paths: Collection[str] | None = None

    def files(self, index: Index) -> list[File]:
        if self.paths is not None:
            return self._own(filter(None, map(index.file, sorted(self.paths))))

        def read() -> list[File]:
            languages = index.language_names() & self.recipes.keys()
            found = (file for name in languages for file in self._own(index.files(language=name)))
            return sorted(found, key=lambda file: file.path)

        # A call asks several times. Only these are kept, since most files are of no rule's concern.
        return index.derived((__name__, *self.recipes, *self.skipped_roles), read)

    def _own(self, files: Iterable[File]) -> list[File]:
        return [
            file
            for file in files
            if file.language in self.recipes and file.role not in self.skipped_roles
        ]

    def checked(self, index: Index) -> dict[str, str | None]:
        """Return the paths whose findings are current, each with its failed rules as JSON."""
        condition = ":paths ISNULL" if self.paths is None else AMONG
        query = f"SELECT * FROM diagnostics_checks WHERE {condition}"
        rows: Any = index.db.execute(query, {"paths": self.paths_as_json()})
        stored = {(path, digest, recipe): failures for path, digest, recipe, failures in rows}
        keys = ((f.path, f.hash, self.recipes[f.language or ""]) for f in self.files(index))
        return {key[0]: stored[key] for key in keys if key in stored}

    def paths_as_json(self) -> str | None:
        return None if self.paths is None else json.dumps(list(self.paths))

    def unchecked(self, index: Index, *, or_failed: bool = False) -> list[int]:
        """Return the ids of the files that need checking, the most important first."""
        checked = self.checked(index)
        due = [
            file
            for file in self.files(index)
            if file.path not in checked or (or_failed and checked[file.path])
        ]
        return [file.id for file in sorted(due, key=lambda file: -file.importance)]


def failures_in(checked: Mapping[str, str | None]) -> list[RuleFailure]:
    """Return the rules that failed on any of the files of `Scope.checked`."""
    by_code: dict[str, RuleFailure] = {}
    for path, failures in checked.items():
        for code, reason in json.loads(failures).items() if failures else ():
            first = by_code.get(code) or RuleFailure(code, reason, 0, path)
            by_code[code] = first._replace(files=first.files + 1)
    return sorted(by_code.values())


class Selection(NamedTuple):
    """A filter on findings. Empty `severities` or `codes` mean all.

    `codes` may also name faults. `optional_words` is how many of the `words` may be absent.
    Unless `folds` is off, a habit is one finding.
    """

    scope: Scope
    severities: Sequence[str] = ()
    codes: Sequence[str] = ()
    words: Sequence[str] = ()
    optional_words: int = 0
    resolved: bool = False
    folds: bool = True

    def read(self, index: Index) -> list[Finding]:
        """Return the findings, the worst first and then in the order of the files."""
        # A resolved finding may be in a file that is gone, which no scope holds.
        state = (
            f"""resolved_at NOT NULL AND language IN (SELECT key FROM json_each(:recipes))
               AND (:paths ISNULL OR {AMONG})"""
            if self.resolved
            else """resolved_at ISNULL
                    AND relative_path IN (SELECT value FROM json_each(:checked))"""
        )
        rows: Any = index.db.execute(
            f"""
            SELECT {QUOTED_COLUMNS} FROM diagnostics
             WHERE {state}
               AND (:severities = '[]' OR severity IN (SELECT value FROM json_each(:severities)))
               AND (:codes = '[]' OR EXISTS (
                   SELECT 1 FROM json_each(:codes)
                    WHERE value = code OR instr(message, 'Possible ' || value || '.')
               ))
               AND :optional_words >= (
                   SELECT count(*) FROM json_each(:words)
                    WHERE NOT instr(
                        lower(concat_ws(' ', code, message, source, symbol, relative_path)),
                        lower(value)
                    )
               )
             ORDER BY CASE severity {WORST_FIRST} END, relative_path, line, code
            """,
            {
                "recipes": json.dumps(self.scope.recipes),
                "paths": self.scope.paths_as_json(),
                "checked": json.dumps([] if self.resolved else list(self.scope.checked(index))),
                "severities": json.dumps(self.severities),
                "codes": json.dumps(self.codes),
                "words": json.dumps(self.words),
                "optional_words": self.optional_words,
            },
        )
        findings = [Finding(**dict(zip(COLUMNS, row, strict=True))) for row in rows]
        return folded(findings) if self.folds else findings


def stored_values(
    index: Index, column: Literal["language", "fingerprint"], findings: Sequence[Finding]
) -> list[str]:
    """Return for each of some findings a value that is stored with it and is not in replies."""
    query = f"""
        SELECT {column} FROM json_each(?) AS given JOIN diagnostics ON diagnostics.id = given.value
         ORDER BY given.key
    """
    ids = json.dumps([finding.id for finding in findings])
    return [str(value) for (value,) in index.db.execute(query, (ids,))]


def save(
    db: apsw.Connection, file: File, result: FileResult, codes: Iterable[str], recipe: int, now: str
) -> None:
    """Replace a file's findings with the result of the rules in `codes`."""
    answered = json.dumps([code for code in codes if code not in result.failures])
    # What a rule that failed or is switched off once found has not been fixed: it is unknown.
    db.execute(
        """
        DELETE FROM diagnostics WHERE relative_path = :path AND resolved_at ISNULL
           AND code NOT IN (SELECT value FROM json_each(:answered));
        UPDATE diagnostics SET resolved_at = :now WHERE relative_path = :path AND resolved_at ISNULL
        """,
        {"path": file.path, "answered": answered, "now": now},
    )
    db.executemany(
        """
        INSERT INTO diagnostics (relative_path, fingerprint, language, severity, code, message,
                                 line, "column", symbol, source, created_at)
        VALUES (:relative_path, :fingerprint, :language, :severity, :code, :message,
                :line, :column, :symbol, :source, :now)
            ON CONFLICT DO UPDATE SET severity = :severity, message = :message, line = :line,
                                      "column" = :column, source = :source, resolved_at = NULL
        """,
        [
            msgspec.structs.asdict(finding)
            | {"fingerprint": fingerprint, "language": file.language, "now": now}
            for fingerprint, finding in result.findings.items()
        ],
    )
    failures = json.dumps(result.failures) if result.failures else None
    db.execute(
        "REPLACE INTO diagnostics_checks VALUES (?, ?, ?, ?)",
        (file.path, file.hash, recipe, failures),
    )


def resolve_removed_files(index: Index, now: str) -> None:
    checked = {path for (path,) in index.db.execute("SELECT relative_path FROM diagnostics_checks")}
    if gone := checked.difference(index.paths().values()):
        with index.writing() as db:
            db.executemany(
                """
                UPDATE diagnostics SET resolved_at = :now
                 WHERE resolved_at ISNULL AND relative_path = :path;
                DELETE FROM diagnostics_checks WHERE relative_path = :path
                """,
                [{"now": now, "path": path} for path in gone],
            )


def purge_resolved(index: Index, before: str, *, dry_run: bool) -> int:
    rows = "diagnostics WHERE resolved_at <= ?"
    count = int(index.db.execute(f"SELECT count(*) FROM {rows}", (before,)).get)
    if count and not dry_run:
        with index.writing() as db:
            db.execute(f"DELETE FROM {rows}", (before,))
    return count


def forget(db: apsw.Connection, paths: Sequence[str]) -> None:
    """Delete the findings of these files with their source lines, the resolved ones too."""
    for table in ("diagnostics", "diagnostics_checks"):
        db.executemany(f"DELETE FROM {table} WHERE relative_path = ?", [(path,) for path in paths])


def paths_with_findings(index: Index) -> set[str]:
    """Return the paths of all findings. That of a resolved one may be gone."""
    return {path for (path,) in index.db.execute("SELECT DISTINCT relative_path FROM diagnostics")}
