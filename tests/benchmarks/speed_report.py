"""What `speed.py` prints: a table, the worst gaps, and what grows faster than the project."""

from typing import NamedTuple

from speed_ways import WAYS

LIMITS = {"command": 2.0, "first": 1.0, "warm": 0.25, "forwarded": 0.3}  # in units
SHOWN = 25
# A time may grow by this much more than the project, and by these seconds, for noise alone.
NOISE_FACTOR = 1.25
NOISE_SECONDS = 0.03


class Timings(NamedTuple):
    """`seconds` are by a case's title and a way, and `failures` by its title."""

    files: int
    seconds: dict[tuple[str, str], float]
    failures: dict[str, str]


def show_row(title, cells):
    print(f"{title:36}", *(f"{cells.get(way, ''):>9}" for way in WAYS), flush=True)


def show_gaps(timings, unit):
    gaps = [
        (seconds / (LIMITS[way] * unit), title, way, seconds)
        for (title, way), seconds in timings.seconds.items()
        if way in LIMITS and seconds > LIMITS[way] * unit
    ]
    print(f"\n{len(gaps)} over their limit at {timings.files:,} files, the worst first")
    for times, title, way, seconds in sorted(gaps, reverse=True)[:SHOWN]:
        print(f"{title:36} {way:9} {seconds:7.2f} s {times:6.1f} times its limit")


def show_growth(small, large):
    """Print the steepest growths, and return the cases and ways that outgrow the project."""
    factor = large.files / small.files
    pairs = {
        key: (small.seconds[key], seconds)
        for key, seconds in large.seconds.items()
        # What a cold run finds on disk depends on how far the cases before it came.
        if key in small.seconds and key[1] != "cold"
    }
    growth = {key: after / (before + NOISE_SECONDS) for key, (before, after) in pairs.items()}
    too_steep = [key for key in growth if growth[key] > factor * NOISE_FACTOR]
    print(f"\n{len(too_steep)} grow faster than the project's {factor:.1f} times, the worst first")
    for key in sorted(growth, key=growth.get, reverse=True)[: max(SHOWN, len(too_steep))]:
        (title, way), (before, after) = key, pairs[key]
        mark = "  TOO STEEP" if key in too_steep else ""
        print(f"{title:36} {way:9} {before:7.2f} s to {after:7.2f} s{mark}")
    return too_steep
