"""Score search and context on real queries, or fit their weights. See `docs/benchmarks.md`."""

import argparse
import random
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import mean, median

import ranking_cases
from ranking_cases import Place, context_score, search_scores

from kundun.api import Caller, Host, to_json
from kundun_contracts.code import LEADING_FILES
from kundun_history.log import update

BUDGETS = {"reports": 4_000, "commits": 4_000}
QUESTION_BUDGET = 2_000
FOREIGN_CASES = 12


def opened(groups):
    """Yield each group with its project, whose index and history are current and stand still."""
    for group in groups:
        with closing(Host()) as host, (project := host.project(group.root)).scope():
            update(project, project.index)
            project.role = "benchmark"  # as in a server, no query asks git for new commits
            yield group, project


def call(project, operation, **arguments):
    return project.dispatch(operation, arguments, Caller(transport="cli")).reply


def places_of(items):
    return [
        Place(item["relativePath"], item["startLine"], item["endLine"], item.get("symbol", ""))
        for item in items
    ]


def context_of(project, group, case):
    budget = BUDGETS.get(group.kind, QUESTION_BUDGET)
    return call(project, "context_for", task=case.text, budget=budget)


def measure(project, group, case):
    started = time.process_time()
    context = context_of(project, group, case)
    milliseconds = 1_000 * (time.process_time() - started)
    hits = call(project, "search_code", query=case.text, limit=30)["results"]
    shown = context_score(group.kind, case, places_of(context["code"]))
    files = list(dict.fromkeys(piece["relativePath"] for piece in context["code"]))
    return search_scores(group.kind, case, places_of(hits)) | {
        "in context": shown,
        "characters": len(to_json(context)),
        "ms": milliseconds,
        "high": context["confidence"] == "high",
        f"{context['confidence']} is right": not case.files.isdisjoint(files[:LEADING_FILES]),
    }


def print_table(title, scored):
    """Print means: over all bug reports, and for the other kinds over their projects' means."""
    rows = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for group, scores in scored:
        for name, value in scores.items():
            rows[group.kind][name][group.kind == "reports" or group.project].append(value)
    print(title)
    for kind, columns in rows.items():
        cells = (f"{name} {mean(map(mean, by.values())):.3f}" for name, by in columns.items())
        print(f"  {kind}: {', '.join(cells)}")


def foreign_cases(group, groups):
    """Return queries that were written for other projects, to which the answer is a miss."""
    others = [case for other in groups if other.project != group.project for case in other.cases]
    return random.Random(str(group.root.name)).sample(others, min(FOREIGN_CASES, len(others)))


def score(groups, semantic):
    scored, foreign = [], []
    for group, project in opened(groups):
        if semantic:
            project.update_config({"semantic.enabled": True})
            call(project, "embed")
        scored += [(group, measure(project, group, case)) for case in group.cases]
        foreign += [context_of(project, group, case) for case in foreign_cases(group, groups)]
        if semantic:
            project.update_config({"semantic": None})
    print_table("With the weights in the source", scored)
    if foreign:
        high = mean(reply["confidence"] == "high" for reply in foreign)
        size = median(len(to_json(reply)) for reply in foreign)
        print(f"  another project's query: high {high:.3f}, median characters {size:.0f}")


def fit_signals(groups, ablate):
    from ranking_fit import NAMES, current_weights, example_of, fit, left_out_scores, scores_with

    examples = [example_of(p, group, case) for group, p in opened(groups) for case in group.cases]
    examples = [example for example in examples if example.places]
    w, loss = fit(examples, current_weights())
    for name, question, report in zip(NAMES, w, w[len(NAMES) :], strict=False):
        worth = f"  # without it, loss +{fit(examples, w, name)[1] - loss:.3f}" if ablate else ""
        print(f'    "{name}": Weight({question:.1f}, {report:.1f}),{worth}', flush=True)
    print_table("Fitted to all", ((example, scores_with(example, w)) for example in examples))
    print_table("Leaving one project out", left_out_scores(examples, w))


def calibrate(groups):
    from ranking_confidence import fit, left_out_chances, outcome_of

    from kundun_briefing.context import CONFIDENT

    outcomes = [
        outcome_of(project, group, case)
        for group, project in opened(groups)
        for case in (*group.cases, *foreign_cases(group, groups))
    ]
    outcomes = list(filter(None, outcomes))
    print(f"CONFIDENCE = {fit(outcomes)}")
    scored = []
    for outcome, chance in left_out_chances(outcomes):
        level = "high" if chance >= CONFIDENT else "low"
        scored.append((outcome, {"high": level == "high", f"{level} is right": outcome.is_right}))
    print_table("Leaving one project out", scored)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="of questions; with no set, our own")
    parser.add_argument("--reports", type=Path, help="a JSON file of bug reports")
    parser.add_argument("--commits", type=Path, help="a JSON file of applications")
    parser.add_argument("--clones", type=Path, help="the folder of their clones, as OWNER+NAME")
    parser.add_argument("--work", type=Path, help="keep copies and indexes here between runs")
    parser.add_argument("--only", nargs="+", help="only these projects")
    parser.add_argument("--semantic", action="store_true", help="score with the default model on")
    parser.add_argument("--fit", action="store_true", help="print fitted weights of the signals")
    parser.add_argument("--ablate", action="store_true", help="and what each signal is worth")
    parser.add_argument("--calibrate", action="store_true", help="print the model of confidence")
    options = parser.parse_args()
    if not (options.folders or options.reports or options.commits):
        options.folders = [Path(__file__).with_name("questions")]
    with tempfile.TemporaryDirectory() as scratch:
        work = options.work or Path(scratch)
        work.mkdir(exist_ok=True)
        groups = [g for folder in options.folders for g in ranking_cases.questions(folder, work)]
        if options.reports:
            groups += ranking_cases.reports(options.reports, work)
        if options.commits:
            groups += ranking_cases.commits(options.commits, options.clones, work)
        groups = [group for group in groups if group.project in (options.only or [group.project])]
        if options.fit:
            fit_signals(groups, options.ablate)
        elif options.calibrate:
            calibrate(groups)
        else:
            score(groups, options.semantic)


if __name__ == "__main__":
    main()
