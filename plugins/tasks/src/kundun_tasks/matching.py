"""Find tasks by the words of their title, description, files and notes."""

import re
from collections import Counter

import apsw

MAX_WORDS = 40
ENOUGH_WORDS = 3
FILLER = """a an and are as at be by can do does for from how i in is it of on or should that the
this to we what when where which why with"""
UNSPACED_SCRIPTS = "[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"


def matching_ids(db: apsw.Connection, query: str) -> list[int]:
    """The tasks that have the most of the query's words, if that is half of them or three.

    A word matches its other forms and whatever starts with it, in any case and without accents.
    """
    words = list(dict.fromkeys(re.findall(r"[^\W_]+", query.lower())))
    words = ([word for word in words if word not in FILLER.split()] or words)[:MAX_WORDS]
    hits = Counter(task_id for word in words for task_id in _holding(db, word))
    needed = max(min(len(words) / 2, ENOUGH_WORDS), max(hits.values(), default=0))
    return [task_id for task_id, count in hits.items() if count >= needed]


def _holding(db: apsw.Connection, word: str) -> list[int]:
    if re.search(UNSPACED_SCRIPTS, word):
        rows = db.execute("SELECT rowid FROM task_words WHERE instr(lower(text), ?)", (word,))
    else:
        rows = db.execute("SELECT rowid FROM task_words(?)", (f'"{word}"*',))
    return [task_id for (task_id,) in rows]
