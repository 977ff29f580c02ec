"""What the uncommitted change, or a branch, broke or left out."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from kundun.api import Reply
from kundun_control_center import verdicts
from kundun_control_center.hookspecs import Page
from kundun_control_center.slow_calls import Answer
from kundun_control_center.visit import Visit

FILES_A_PAGE = 50
OFFERED_BASES = 100
USUAL_BASES = ("main", "master", "trunk", "develop", "origin/main", "origin/master", "origin/HEAD")
OWN_CARDS = ("omission", "overlap")  # kinds of hint


class FileRow(NamedTuple):
    file: Reply
    definitions: list[Reply]


def load(visit: Visit) -> dict[str, Any]:
    answer = verdicts.verdict_of(visit)
    # The tests come second, since the graph serves one call at a time.
    impact = Answer()
    if answer.reply and answer.reply["changedFiles"]:
        impact = verdicts.impact_of(visit, answer.reply)
    return {
        "answer": answer,
        "impact": impact,
        "unfinished": answer.is_pending or impact.is_pending,
        "base": verdicts.base_of(visit),
        **_bases(visit),
        **(_parts(visit, answer.reply) if answer.reply else {}),
    }


def _bases(visit: Visit) -> dict[str, Any]:
    git = visit.project.git
    listing = ("for-each-ref", "--sort=-creatordate", "--format=%(refname:lstrip=2)")
    names = (git.run(*listing, "refs/heads", "refs/remotes", "refs/tags") or "").split()
    branch = git.branch()
    usual = next((name for name in USUAL_BASES if name in names and name != branch), None)
    return {"branch": branch, "bases": names[:OFFERED_BASES], "usual_base": usual}


def _parts(visit: Visit, verdict: Reply) -> dict[str, Any]:
    def faults(tier: str) -> list[verdicts.Fault]:
        remarks = [
            r for r in verdict["remarks"] if r["tier"] == tier and r["kind"] not in OWN_CARDS
        ]
        return verdicts.faults(verdict, remarks)

    if verdict["changedFiles"]:  # or else its one note says that there are none
        visit.notes |= dict.fromkeys(verdict.get("notes", ()))
    return {
        "verdict": verdict,
        "conclusion": verdicts.conclusion(verdict),
        "broken": faults("broken"),
        "findings": faults("warning"),
        "hints": faults("hint"),
        "departures": verdicts.departures(verdict),
        "files": _page_of_files(visit, _rows(verdict)),
        "page_size": FILES_A_PAGE,
    }


def _rows(verdict: Reply) -> list[FileRow]:
    """Return each file with its definitions. One that was renamed is listed once."""
    rows = [FileRow(file, []) for file in verdict["changedFiles"]]
    by_path = {row.file["relativePath"]: row for row in rows}
    by_old_path = {row.file.get("was", row.file["relativePath"]): row for row in rows}
    successors = {definition.get("now") for definition in verdict["changedDefinitions"]}
    for definition in verdict["changedDefinitions"]:
        if definition["status"] == "removed":
            by_old_path[definition["relativePath"]].definitions.append(definition)
        elif verdicts.target_of(definition) not in successors:
            by_path[definition["relativePath"]].definitions.append(definition)
    return sorted(rows, key=lambda row: row.file["relativePath"])


def _page_of_files(visit: Visit, rows: Sequence[FileRow]) -> Reply:
    if visit.offset() >= len(rows):  # the change has shrunk under an open page
        visit.query.pop("offset", None)
    start = visit.offset()
    end = start + FILES_A_PAGE
    next_offset = end if end < len(rows) else None
    return {"rows": rows[start:end], "total": len(rows), "nextOffset": next_offset}


def at_a_glance(visit: Visit, *, is_indexed: bool) -> dict[str, Any]:
    """Return the verdict's conclusion for the dashboard. No check competes with a scan."""
    if not visit.project.offers("check_changes"):
        return {}
    answer = Answer(is_pending=True)
    if is_indexed:
        answer = verdicts.verdict_of(visit, verdicts.GLANCE_SECONDS)
    conclusion = answer.reply and verdicts.conclusion(answer.reply)
    return {"answer": answer, "conclusion": conclusion}


PAGES = [
    Page(
        name="changes",
        title="Changes",
        template="changes.html",
        load=load,
        needs=("check_changes",),
        icon="M12 4v10M7 9h10M7 19h10",
        order=15,
        poll_seconds=5,
    )
]
