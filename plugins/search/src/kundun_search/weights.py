"""How much each signal counts. The terms of a question have weights that add up to 1.

Check any change with `tests/benchmarks/retrieval.py`.
"""

# A term, beside its rarity
RARITY_FLOOR = 1.2  # in a small project, even the subject of a question is in every file
PART = 0.5  # of an identifier that is also a term as a whole
VAGUE = 0.4
VARIANT = 0.7
ERROR_CLASS = 0.3

# A chunk
PRESENCE = 0.15
REPEATS_FOR_HALF = 0.7  # in a short chunk, and one more for every so many terms:
CHUNK_TERMS = 220
NAME = 0.6
NAME_COVERED = 0.55  # the part of that which depends on how much of the name was asked for
PAIR = 0.3
RUN = 0.6  # for a pair that continues another
DEFINITION = 0.5
LITERAL = 0.5
INNERMOST_FRAME = 4.0
OUTER_FRAME = 0.7  # for each step outwards

# A file
OTHER_CHUNKS = (0.25, 0.175, 0.12, 0.085)
NEXT_HIT = 0.85  # of the file's signals, for each further hit in it
WHOLE_FILE = 0.5
FILE_REPEATS_FOR_HALF = 1.5  # in a short file, and one more for every so many terms:
FILE_TERMS = 3_000
FILE_SIZE = 0.4  # in full from FILE_TERMS up, so that a stub yields to the real thing
FILE_NAME = 0.75
FILE_NAME_PREFIX = 0.8
FOLDER = 0.85
NAMED_FILE = 3.0

# A file that has not been read yet
PROMISE_BY_TABLE = {"search_names": 0.7, "search_paths": 1.5}
PROMISE_OF_POINTER = 2.0
PROMISE_OF_NAMED_FILE = 20.0
ESTIMATE_PER_TERM = 0.35
TAIL = 0.01
