"""The table of alerts."""

from kundun.api import Migration

ALERTS = """
CREATE TABLE alerts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at TEXT NOT NULL,
    occasion TEXT NOT NULL,
    alert TEXT NOT NULL
);
CREATE INDEX alerts_by_occasion ON alerts (occasion);
"""

MIGRATIONS = (Migration(name="alerts", store="activity", apply=ALERTS),)
