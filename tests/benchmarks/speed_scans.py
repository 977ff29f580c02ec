"""The scans that `speed.py` can time only once on a copy."""

import subprocess
import time
from contextlib import closing, suppress

import psutil
from speed_clients import run_command
from speed_project import Bench, CallFailed

BRANCH_FILES = 500
SAMPLE_SECONDS = 0.05


def show_first_scan(bench, stopwatch):
    samples = []

    def scan():
        with psutil.Popen(bench.command("scan"), stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                with suppress(psutil.Error):
                    samples.append([p.memory_info().rss for p in (process, *process.children())])
                time.sleep(SAMPLE_SECONDS)
        if process.returncode:
            raise CallFailed("The first scan failed.")

    seconds = stopwatch.seconds(scan)
    status = bench.call("index_status")
    disk = sum(file.stat().st_size for file in (bench.root / ".kundun").rglob("*"))
    print(
        f"  first scan: {seconds:.1f} s for {status['files']:,} text files and "
        f"{status['symbols']:,} symbols, which take {disk / 1e6:.0f} MB on disk\n"
        f"  its memory: {max(map(max, samples)) / 1e6:.0f} MB in the largest process, "
        f"{max(map(sum, samples)) / 1e6:.0f} MB in all"
    )
    return seconds


def show_scans_of_branches(bench, stopwatch):
    with bench.project.scope():
        sources = sorted(file.path for file in bench.project.index.files() if file.role == "source")
    for path in sources[:BRANCH_FILES]:
        bench.append_comment(path, "on a branch")
    bench.commit("Branch")
    bench.call("scan_project")
    bench.git("checkout", "-q", "HEAD~")
    switch = stopwatch.seconds(lambda: run_command(bench, ["scan"]))
    bench.git("worktree", "add", "-q", "--detach", str(bench.root.with_name("linked")))
    with closing(Bench(bench.root.with_name("linked"))) as linked:
        worktree = stopwatch.seconds(lambda: run_command(linked, ["scan"]))
    print(f"  scan after a switch of {len(sources[:BRANCH_FILES])} files: {switch:.1f} s")
    print(f"  first scan of a new worktree: {worktree:.1f} s")
    return {("scan after a switch", "once"): switch, ("scan of a new worktree", "once"): worktree}
