"""Recall of the diagnostics rules on public commits that fixed a security fault.

Usage: security_fixes.py CLONES [FIXES.json]. CLONES holds a clone of each repository, as
`OWNER+NAME` or `OWNER+NAME/repo`. The variable KUNDUN names another program to measure.

Only the two versions of the changed files are read, and none of that code is run. A fault is
caught if a file has fewer findings of an injection rule after the fix than before it.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

FIXES = Path(__file__).with_suffix(".json")
SOURCE = re.compile(r"\.(?:py|php|[jt]sx?|go|rb|java|cs)$")
INJECTION_RULE = re.compile("concat|injection|traversal|unescaped|dangerous|unsafe-handler|eval")


def output_of(folder, *command):
    return subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout


def write_versions(clones, fix, folder):
    clone = clones / fix["repository"].replace("/", "+")
    clone = clone / "repo" if (clone / "repo").is_dir() else clone
    versions = {"before": f"{fix['commit']}^", "after": fix["commit"]}
    changed = output_of(clone, "git", "diff", "--name-only", "--diff-filter=M", *versions.values())
    for path in filter(SOURCE.search, changed.decode().splitlines()):
        for version, commit in versions.items():
            file = folder / fix["commit"] / version / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(output_of(clone, "git", "show", f"{commit}:{path}"))


def findings_in(folder):
    kundun = os.environ.get("KUNDUN", "kundun")
    output_of(folder, kundun, "init")
    rules = json.loads(output_of(folder, kundun, "diagnostics", "--rules", "--json"))["rules"]
    codes = ",".join(rule["code"] for rule in rules if INJECTION_RULE.search(rule["code"]))
    options = ("--code", codes, "--limit", "10000", "--json")
    return json.loads(output_of(folder, kundun, "diagnostics", *options))["results"]


def removed_by(fix, findings):
    """The findings that a fix took away, counted by file and code."""
    counts = {"before": Counter(), "after": Counter()}
    for finding in findings:
        commit, version, path = finding["relativePath"].split("/", 2)
        if commit == fix["commit"]:
            counts[version][path, finding["code"]] += 1
    return counts["before"] - counts["after"]


def main(clones, listing=FIXES):
    fixes = json.loads(listing.read_text("utf-8"))["fixes"]
    with tempfile.TemporaryDirectory() as scratch:
        for fix in fixes:
            write_versions(clones, fix, Path(scratch))
        findings = findings_in(scratch)
    warnings = [finding for finding in findings if finding["severity"] != "info"]
    outcomes = Counter()
    for fix in fixes:
        as_warning, at_all = removed_by(fix, warnings), removed_by(fix, findings)
        outcome = "warning" if as_warning else "info" if at_all else "missed"
        outcomes[outcome] += 1
        places = ", ".join(f"{path} {code}" for path, code in as_warning or at_all)
        print(f"{outcome:8}{fix['repository']} {fix['commit'][:10]} {fix['fault']}  {places}")
    print(
        f"Of {len(fixes)}: {outcomes['warning']} caught by a warning, {outcomes['info']} by info."
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
