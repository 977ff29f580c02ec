"""Time all that a user or a hook calls: `uv run python tests/benchmarks/speed.py FOLDER`.

It works on a copy of the folder, with its history, some memories and tasks, and an uncommitted
change. Needs Linux and git. The exit code is 1 if a call failed, or grew faster than the project.
"""

import argparse
import os
import re
import sys
import tempfile
from pathlib import Path

from speed_cases import CASES
from speed_project import Bench, CallFailed
from speed_report import Timings, show_gaps, show_growth, show_row
from speed_scans import show_first_scan, show_scans_of_branches
from speed_ways import WAYS, Stopwatch, measure


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path)
    add(
        "--files",
        type=int,
        nargs="+",
        default=[0],
        help="repeat the folder to about this many files; several sizes show the growth",
    )
    add("--only", default="", metavar="REGEX", help="run the cases whose names match")
    add("--ways", nargs="+", choices=WAYS, default=WAYS)
    add("--runs", type=int, default=3, help="how many runs give a median")
    add("--memories", type=int, default=50, help="for each thousand files")
    add("--think", type=float, default=3, help="seconds from a server's start to its first call")
    add("--unit", type=float, default=0.35, help="the seconds in which the limits are counted")
    add("--cpu", action="store_true", help="count processor time, for a machine that is busy")
    add("--work", type=Path, help="keep the copies in this folder")
    return parser.parse_args()


def isolate(scratch):
    """Keep the run away from the user's own knowledge, clients and git settings."""
    os.environ |= {"HOME": str(scratch), "KUNDUN_HOME": str(scratch / "kundun"), "EDITOR": "true"}
    for name in ("VISUAL", "KUNDUN_PROJECT_ROOT", "XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR"):
        os.environ.pop(name, None)
    for role in ("AUTHOR", "COMMITTER"):
        os.environ |= {f"GIT_{role}_NAME": "bench", f"GIT_{role}_EMAIL": "bench@example.invalid"}


def time_project(bench, given):
    stopwatch = Stopwatch(given.cpu)
    timings = Timings(files=bench.file_count, seconds={}, failures={})
    print(f"\n{bench.file_count:,} files")
    timings.seconds["first scan", "once"] = show_first_scan(bench, stopwatch)
    bench.furnish(given.memories)
    print(f"  {bench.memory_count:,} memories; the target is {bench.values['target']}")
    show_row("milliseconds", {way: way for way in WAYS})
    for case in CASES:
        if re.search(given.only, case.title):
            try:
                row = measure(bench, case, stopwatch, given)
            except CallFailed as error:
                timings.failures[case.title] = str(error)
                print(f"{case.title}: FAILED", flush=True)
                continue
            timings.seconds.update({(case.title, way): seconds for way, seconds in row.items()})
            if row:
                show_row(
                    case.title, {way: f"{seconds * 1000:,.0f}" for way, seconds in row.items()}
                )
    if bench.server_bytes:
        print(f"  memory of the largest server: {bench.server_bytes / 1e6:.0f} MB")
    if re.search(given.only, "branches"):
        timings.seconds.update(show_scans_of_branches(bench, stopwatch))
    return timings


def main():
    given = parse_arguments()
    sizes = []
    with tempfile.TemporaryDirectory() as scratch:
        isolate(Path(scratch))
        for files in sorted(given.files):
            root = (given.work or Path(scratch)).resolve() / f"size-{files}" / "project"
            bench = Bench.copy_of(given.folder.resolve(), root, files)
            try:
                sizes.append(time_project(bench, given))
            finally:
                bench.close()
    show_gaps(sizes[-1], given.unit)
    too_steep = show_growth(sizes[0], sizes[-1]) if sizes[0].files < sizes[-1].files else []
    for timings in sizes:
        for title, reason in timings.failures.items():
            print(f"\n{title} failed at {timings.files:,} files: {reason}")
    return int(bool(too_steep) or any(timings.failures for timings in sizes))


if __name__ == "__main__":
    sys.exit(main())
