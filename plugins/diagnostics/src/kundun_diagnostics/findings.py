"""The stored findings. Only those of a file's present content are ever read."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from kundun.api import File, Index, Severity
from kundun_diagnostics.rulebook import SEVERITIES, RuleFailure

if TYPE_CHECKING:
    import apsw

# At `:path` or in that folder. `0` is the character after `/`.
BELOW = "(relative_path = :path OR relative_path >= :path || '/' AND relative_path < :path || '0')"
WORST_FIRST = " ".join(f"WHEN '{name}' THEN {-rank}" for rank, name in enumerate(SEVERITIES))


class Finding(NamedTuple):
    """`source` is the line itself, and `symbol` the definition that holds it."""

    relative_path: str
    line: int
    column: int
    severity: Severity
    code: str
    message: str
    source: str
    symbol: str | None = None
    id: int | None = None
    resolved_at: str | None = None


class Verdict(NamedTuple):
    """Findings by fingerprint, and by code the reason why a rule gave no answer."""

    findings: dict[str, Finding]
    failures: dict[str, str]


class Scope(NamedTuple):
    """Some files: those in the languages of `recipes`, at or below `path` if there is one."""

    recipes: Mapping[str, int]
    skipped_roles: Sequence[str]
    path: str | None = None

    def select(self, index: Index, query: str, **values: object) -> list[Any]:
        """The rows of a query that reads these files from the table `scope`."""
        return index.db.execute(
            f"""
            WITH scope AS (
                SELECT f.id, f.relative_path, f.importance_score, c.failures,
                       c.hash IS f.hash AND c.recipe IS recipe.value AS is_checked
                  FROM files AS f
                 CROSS JOIN json_each(:recipes) AS recipe ON recipe.key = f.language
                  LEFT JOIN diagnostics_checks AS c USING (relative_path)
                 WHERE f.role NOT IN (SELECT value FROM json_each(:roles))
                   AND {BELOW if self.path else "1"}
            )
            {query}
            """,
            {
                "recipes": json.dumps(self.recipes),
                "roles": json.dumps(self.skipped_roles),
                "path": self.path,
                **values,
            },
        ).fetchall()

    def unchecked(self, index: Index, *, or_failed: bool = False) -> list[int]:
        """The ids of the files that need checking, the most important first."""
        query = """SELECT id FROM scope WHERE NOT is_checked OR (:failed AND failures NOT NULL)
                    ORDER BY importance_score DESC"""
        return [one for (one,) in self.select(index, query, failed=or_failed)]

    def count_files(self, index: Index, *, checked_only: bool) -> int:
        query = "SELECT count(*) FROM scope WHERE is_checked OR NOT :checked_only"
        return int(self.select(index, query, checked_only=checked_only)[0][0])

    def failures(self, index: Index) -> list[RuleFailure]:
        query = """SELECT key, value, count(*), min(relative_path) FROM scope, json_each(failures)
                    WHERE is_checked GROUP BY key"""
        return list(map(RuleFailure._make, self.select(index, query)))


class Selection(NamedTuple):
    """Some findings. Empty `severities` or `codes` mean all. `spare_words` need not match."""

    scope: Scope
    severities: Sequence[str] = ()
    codes: Sequence[str] = ()
    words: Sequence[str] = ()
    spare_words: int = 0
    resolved: bool = False

    def _select(self, index: Index, columns: str, ending: str, **values: object) -> list[Any]:
        # A resolved finding may be in a file that is gone, which no scope holds.
        state = (
            f"""resolved_at NOT NULL AND language IN (SELECT key FROM json_each(:recipes))
               AND (:path ISNULL OR {BELOW})"""
            if self.resolved
            else """resolved_at ISNULL
                    AND relative_path IN (SELECT relative_path FROM scope WHERE is_checked)"""
        )
        return self.scope.select(
            index,
            f"""
            SELECT {columns} FROM diagnostics
             WHERE {state}
               AND (:severities = '[]' OR severity IN (SELECT value FROM json_each(:severities)))
               AND (:codes = '[]' OR code IN (SELECT value FROM json_each(:codes)))
               AND :spare_words >= (
                   SELECT count(*) FROM json_each(:words)
                    WHERE NOT instr(
                        lower(concat_ws(' ', code, message, source, symbol, relative_path)),
                        lower(value)
                    )
               )
            {ending}
            """,
            severities=json.dumps(self.severities),
            codes=json.dumps(self.codes),
            words=json.dumps(self.words),
            spare_words=self.spare_words,
            **values,
        )

    def read(self, index: Index, limit: int | None = None, offset: int = 0) -> list[Finding]:
        """The worst first, then in the order of the files."""
        rows = self._select(
            index,
            ", ".join(f'"{name}"' for name in Finding._fields),
            f"""ORDER BY CASE severity {WORST_FIRST} END, relative_path, line, code
                LIMIT :limit OFFSET :offset""",
            limit=limit or -1,
            offset=offset,
        )
        return list(map(Finding._make, rows))

    def total(self, index: Index) -> int:
        return int(self._select(index, "count(*)", "")[0][0])

    def count_by(self, index: Index, column: str) -> dict[str, int]:
        return dict(self._select(index, f"{column}, count(*)", f"GROUP BY {column}"))

    def fingerprints(self, index: Index) -> dict[int, str]:
        return dict(self._select(index, "id, fingerprint", ""))


def save(
    db: apsw.Connection, file: File, verdict: Verdict, codes: Iterable[str], recipe: int, now: str
) -> None:
    """Replace a file's findings with a verdict of the rules in `codes`."""
    if not db.execute("SELECT 1 FROM files WHERE id = ?", (file.id,)).get:
        return  # it changed meanwhile
    answered = json.dumps([code for code in codes if code not in verdict.failures])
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
            finding._asdict() | {"fingerprint": fingerprint, "language": file.language, "now": now}
            for fingerprint, finding in verdict.findings.items()
        ],
    )
    failures = json.dumps(verdict.failures) if verdict.failures else None
    db.execute(
        "REPLACE INTO diagnostics_checks VALUES (?, ?, ?, ?)",
        (file.path, file.hash, recipe, failures),
    )


def resolve_removed_files(index: Index, now: str) -> None:
    gone = "relative_path NOT IN (SELECT relative_path FROM files)"
    if index.db.execute(f"SELECT EXISTS (SELECT 1 FROM diagnostics_checks WHERE {gone})").get:
        with index.writing() as db:
            db.execute(
                f"""
                UPDATE diagnostics SET resolved_at = ? WHERE resolved_at ISNULL AND {gone};
                DELETE FROM diagnostics_checks WHERE {gone}
                """,
                (now,),
            )


def purge_resolved(index: Index, before: str, *, dry_run: bool) -> int:
    rows = "diagnostics WHERE resolved_at <= ?"
    count = int(index.db.execute(f"SELECT count(*) FROM {rows}", (before,)).get)
    if count and not dry_run:
        with index.writing() as db:
            db.execute(f"DELETE FROM {rows}", (before,))
    return count
