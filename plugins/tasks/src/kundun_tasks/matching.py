"""Find tasks by the words of their title, description, files and notes."""

import re
from collections import Counter

import apsw

from kundun.api import keywords_of, words_of

MAX_WORDS = 40
ENOUGH_WORDS = 3


def index_words(db: apsw.Connection, task_id: int) -> None:
    """Make a task findable by its present text."""
    text = db.execute(
        """
        SELECT concat_ws(' ', title, description,
               (SELECT group_concat(value, ' ') FROM json_each(related_files)),
               (SELECT group_concat(text, ' ') FROM task_notes WHERE task_id = tasks.id))
          FROM tasks WHERE id = ?
        """,
        (task_id,),
    ).get
    words = " ".join(words_of(text, single_characters=True))
    db.execute("REPLACE INTO task_words (rowid, text) VALUES (?, ?)", (task_id, words))


def matching_ids(db: apsw.Connection, query: str) -> list[int]:
    """Return the tasks that have the most of the query's words, if that is half of them or three.

    A word matches its other forms and whatever starts with it. `#7` is the task of that id.
    """
    if numbered := re.fullmatch(r"\s*#([0-9]{1,15})\s*", query):
        return [int(numbered[1])]
    words = keywords_of(query)[:MAX_WORDS]
    hits = Counter(
        task_id
        for word in words
        for (task_id,) in db.execute("SELECT rowid FROM task_words(?)", (f'"{word}"*',))
    )
    needed = max(min(len(words) / 2, ENOUGH_WORDS), max(hits.values(), default=0))
    return [task_id for task_id, count in hits.items() if count >= needed]
