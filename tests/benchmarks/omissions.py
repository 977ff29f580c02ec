"""Score the hints of `check` on real commits, or fit their weights. See `docs/benchmarks.md`."""

import argparse
import pickle
from collections import defaultdict
from pathlib import Path
from statistics import mean

from omissions_cases import cases_of


def scores(cases):
    """Return the share of left-out sources that are named, and the hints for a whole commit."""
    found, needless = defaultdict(list), []
    for case in cases:
        if case.is_small:
            continue
        if case.left_out is None:
            needless.append(len(case.hints))
        elif case.is_source:
            found[case.sha].append(case.left_out in case.hints)
    return mean(map(mean, found.values())), mean(needless)


def show(applications):
    rows = []
    for name, cases in applications:
        rows.append(scores(cases))
        print("{:40} found {:.2f}, needless hints {:.2f}".format(name, *rows[-1]), flush=True)
    print(
        "{:40} found {:.2f}, needless hints {:.2f}".format(
            "mean", *map(mean, zip(*rows, strict=True))
        )
    )


def replayed(clone, options):
    """Return a clone's cases. A replay takes minutes, so `--keep` saves them for the next fit."""
    name = "-".join((*clone.resolve().parts[-2:], str(options.skip), str(options.commits)))
    kept = options.keep and options.keep / f"{name}.pickle"
    if kept and kept.exists():
        return pickle.loads(kept.read_bytes())
    cases = list(cases_of(clone, options.skip, options.commits))
    if kept:
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(pickle.dumps(cases))
    return cases


def show_fit(applications):
    from omissions_fit import fit, left_out_hints, signal_names

    cases = [case for own in applications.values() for case in own]
    for model, with_history in (("WITH_HISTORY", True), ("WITHOUT_HISTORY", False)):
        names = signal_names(cases, with_history)
        print(f"{model} = {fit(cases, names)}")
        if len(applications) > 1:
            show(left_out_hints(applications, names))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path, help="git repositories, bare or not")
    parser.add_argument("--commits", type=int, default=50, help="how many to replay of each")
    parser.add_argument("--skip", type=int, default=0, help="how many of the latest to pass over")
    parser.add_argument("--keep", type=Path, help="a folder for the replayed cases")
    parser.add_argument("--fit", action="store_true", help="print new weights (needs scipy)")
    options = parser.parse_args()
    applications = ((str(clone), replayed(clone, options)) for clone in options.clones)
    if options.fit:
        show_fit(dict(applications))
    else:
        show(applications)


if __name__ == "__main__":
    main()
