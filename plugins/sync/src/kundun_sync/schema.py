"""The table of team sync: for each memory, the revision that this clone last agreed on."""

from kundun.api import Migration

BASES = """
CREATE TABLE sync_bases (
    place TEXT NOT NULL,
    uid TEXT NOT NULL,
    text TEXT,
    lineage TEXT NOT NULL,
    PRIMARY KEY (place, uid)
);
"""

MIGRATIONS = (Migration(name="bases", store="knowledge", apply=BASES),)
