"""How much each signal counts."""

WEIGHTS = {
    "part": 0.5,
    "name": 0.5,
    "phrase": 0.3,
    "otherChunks": 0.5,
    "wholeFile": 0.5,
    "fileName": 0.8,
    "path": 0.4,
    "decay": 0.7,
    "floor": 0.5,
}
