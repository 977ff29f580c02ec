"""Score search on folders of questions: `uv run python tests/benchmarks/retrieval.py [FOLDER...]`.

Each JSON file holds a `corpus` and `queries`: `{query, category, relevant, secondary}`. Where
the answers are paths, the score is NDCG@10 over the files returned. Where they are `path::name`,
it is NDCG@10 over the hits, and the first hit inside any of those definitions is the answer.
"""

import argparse
import json
import random
import shutil
import tempfile
from collections import defaultdict
from contextlib import closing
from math import log2
from pathlib import Path
from statistics import mean

from retrieval_corpora import fetch

from kundun.api import Host, to_json
from kundun_search import weights
from kundun_search.question import parse

OWN_QUESTIONS = Path(__file__).with_name("retrieval_questions")
BUDGET_TOKENS = 2_000
VARIED = (
    *("RARITY_FLOOR", "VARIANT", "PRESENCE", "REPEATS_FOR_HALF", "CHUNK_TERMS", "NAME", "PAIR"),
    *("RUN", "DEFINITION", "WHOLE_FILE", "FILE_TERMS", "FILE_SIZE", "FILE_NAME", "FOLDER"),
)


def gain(ranks):
    return sum(1 / log2(rank + 2) for rank in ranks if rank < 10)


def ndcg(results, answers):
    if any("::" in answer for answer in answers):
        ranks = [rank for rank, result in enumerate(results) if targets(result) & answers]
        return gain(ranks[:1])
    files = dict.fromkeys(result["relativePath"] for result in results)
    ranks = [rank for rank, path in enumerate(files) if path in answers]
    return gain(ranks) / gain(range(len(answers)))


def targets(result):
    """A hit in `Cart.total` is one in `Cart` and in `total`."""
    return {f"{result['relativePath']}::{name}" for name in result.get("symbol", "").split(".")}


def search(project, question):
    results = project.call("search_code", query=question["query"], limit=30)["results"]
    return ndcg(results, {*question["relevant"], *question.get("secondary", ())})


def context(project, question):
    """Whether `context_for` shows code of a file that answers, within its budget."""
    reply = project.call("context_for", task=question["query"], budget=BUDGET_TOKENS)
    shown = {piece["relativePath"] for piece in reply["code"]}
    answers = {answer.partition("::")[0] for answer in question["relevant"]}
    return bool(shown & answers) and len(to_json(reply)) <= 4 * BUDGET_TOKENS


def scores_of(score, project, questions):
    with project.scope():
        return [score(project, question) for question in questions]


def measure(project, questions, semantic):
    """Each column's score for each question."""
    columns = {
        "NDCG@10": scores_of(search, project, questions),
        "in context": scores_of(context, project, questions),
    }
    if semantic:
        project.update_config({"semantic.enabled": True})
        project.call("embed")
        columns["with model"] = scores_of(search, project, questions)
        project.update_config({"semantic": None})
    return columns


def load(host, folder, work):
    """For each file of questions: a project on a copy of its code base, and the questions."""
    loaded = {}
    for file in sorted(folder.glob("*.json")):
        given = json.loads(file.read_bytes())
        source = fetch(given["corpus"])
        root = work / given["corpus"].get("package", source.name)
        if not root.exists():
            shutil.copytree(source, root, symlinks=True)
        loaded[file.stem] = host.project(root), given["queries"]
    if not loaded:
        raise SystemExit(f"{folder} holds no JSON file of questions.")
    return loaded


def report(loaded, semantic):
    by_corpus, by_category = {}, defaultdict(lambda: defaultdict(list))
    for corpus, (project, questions) in loaded.items():
        by_corpus[corpus] = columns = measure(project, questions, semantic)
        for name, scores in columns.items():
            for question, score in zip(questions, scores, strict=True):
                by_category[question.get("category", "other")][name].append(score)
    means = {name: [mean(one[name]) for one in by_corpus.values()] for name in columns}
    print(f"{'':20}{'count':>6}" + "".join(f"{name:>12}" for name in columns))
    for label, row in (by_corpus | {"mean of code bases": means} | by_category).items():
        cells = "".join(f"{mean(scores):12.3f}" for scores in row.values())
        print(f"{label:20}{len(row['NDCG@10']):6}{cells}")


def leave_one_out(loaded, trials):
    """Score each code base with the random weights that did best on all the others."""
    chance = random.Random(0)
    tuned = {name: value for name, value in vars(weights).items() if name in VARIED}
    results = []
    for _ in range(trials):
        vars(weights).update(
            {name: one * 2 ** chance.uniform(-1, 1) for name, one in tuned.items()}
        )
        parse.cache_clear()
        results.append({name: mean(scores_of(search, *one)) for name, one in loaded.items()})
    vars(weights).update(tuned)
    held_out = [
        max(results, key=lambda result: sum(result.values()) - result[name])[name]
        for name in loaded
    ]
    print(f"{'leave one out':26}{mean(held_out):12.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=[OWN_QUESTIONS])
    parser.add_argument("--semantic", action="store_true", help="also score with the default model")
    parser.add_argument("--work", type=Path, help="keep indexes and vectors here between runs")
    parser.add_argument("--leave-one-out", type=int, metavar="TRIALS", help=leave_one_out.__doc__)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, closing(Host()) as host:
        for folder in options.folders:
            loaded = load(host, folder, options.work or Path(scratch))
            print(f"\n{folder}")
            report(loaded, options.semantic)
            if options.leave_one_out:
                leave_one_out(loaded, options.leave_one_out)


if __name__ == "__main__":
    main()
