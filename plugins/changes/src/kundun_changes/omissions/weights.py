"""The fitted models. `tests/benchmarks/omissions.py --fit` prints them."""

from typing import NamedTuple


class Model(NamedTuple):
    """What each signal adds to a file's log-odds, and the chance from which a file is named.

    A signal with no weight still draws up the shortlist, and may give the reason.
    """

    weights: dict[str, float]
    least_chance: float


WITH_HISTORY = Model(
    weights={
        "around": 0.46,
        "base": -6.72,
        "breadth": 1.35,
        "calls": 0.51,
        "calls_rewritten": 0.37,
        "changed_signatures": 1.02,
        "closeness": 5.74,
        "commits": 0.01,
        "defines_rewritten": 0.5,
        "dropped": 0.54,
        "edit_count": -0.34,
        "has_unused": 0.42,
        "introduced": 0.91,
        "is_doc": -2.04,
        "is_source": 0.99,
        "is_test": -0.93,
        "loose_closeness": 1.34,
        "named_in_edit": 1.27,
        "named_in_file": 0.02,
        "namesake": 0.59,
        "orphan": 1.94,
        "own_name": 1.1,
        "recency": 0.86,
        "removed_count": -0.32,
        "removed_definitions": 0.87,
        "removed_lines": 0.25,
        "removed_phrases": 0.66,
        "repeated_drop": 0.76,
        "repeated_site": 0.74,
        "rewritten": 0.76,
        "same_folder": 0.21,
        "sibling_definitions": 0.7,
        "siblings": 0.61,
        "similar_name": 0.85,
        "undefined": 3.47,
        "unmatched": 0.85,
        "unresolved": 0.14,
        "unused": 2.52,
    },
    least_chance=0.054,
)
WITHOUT_HISTORY = Model(
    weights={
        "around": 1.08,
        "base": -6.48,
        "breadth": 2.63,
        "calls": 0.7,
        "calls_rewritten": 0.36,
        "changed_definitions": 0.57,
        "changed_signatures": 0.45,
        "defines_rewritten": 0.45,
        "dropped": 0.7,
        "edit_count": 0.11,
        "has_unused": 0.33,
        "introduced": 1.02,
        "is_doc": -2.04,
        "is_source": 0.34,
        "is_test": -1.88,
        "named_in_edit": 1.09,
        "namesake": 0.88,
        "orphan": 1.95,
        "own_name": 1.37,
        "removed_count": -0.4,
        "removed_definitions": 1.03,
        "removed_lines": 0.06,
        "removed_phrases": 0.42,
        "repeated_drop": 0.76,
        "repeated_site": 0.82,
        "rewritten": 0.87,
        "same_folder": 0.32,
        "sibling_definitions": 0.89,
        "siblings": 0.63,
        "similar_name": 1.2,
        "undefined": 3.59,
        "unmatched": 1.01,
        "unresolved": 0.15,
        "unused": 2.38,
    },
    least_chance=0.059,
)
