"""The monitor's tables, all in the expendable activity store."""

from kundun.api import Migration

TABLES = """
CREATE TABLE sessions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id TEXT NOT NULL UNIQUE,
    client_name TEXT,
    client_version TEXT,
    transport TEXT,
    project_root TEXT,
    machine TEXT,
    process_id INTEGER,
    started_at TEXT NOT NULL,
    last_activity_at TEXT,
    heartbeat_at TEXT,
    ended_at TEXT,
    status TEXT NOT NULL,
    tools_called INTEGER NOT NULL DEFAULT 0,
    errors_count INTEGER NOT NULL DEFAULT 0,
    total_latency_ms REAL NOT NULL DEFAULT 0,
    current_operation TEXT
);
CREATE INDEX idx_sessions_status ON sessions(status);

CREATE TABLE tool_calls (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id TEXT NOT NULL,
    operation TEXT NOT NULL,
    created_at TEXT NOT NULL,
    duration_ms REAL NOT NULL,
    error TEXT
);

CREATE TABLE health_events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL,
    severity TEXT NOT NULL,
    message TEXT NOT NULL,
    details_json TEXT,
    created_at TEXT NOT NULL
);

CREATE TABLE metrics_snapshots (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    created_at TEXT NOT NULL,
    active_sessions INTEGER NOT NULL DEFAULT 0,
    indexed_files INTEGER NOT NULL DEFAULT 0,
    indexed_chunks INTEGER NOT NULL DEFAULT 0,
    memory_count INTEGER NOT NULL DEFAULT 0,
    task_count INTEGER NOT NULL DEFAULT 0,
    diagnostics_count INTEGER NOT NULL DEFAULT 0,
    db_size_bytes INTEGER NOT NULL DEFAULT 0,
    avg_tool_latency_ms REAL,
    scan_duration_ms INTEGER,
    cleanup_duration_ms INTEGER,
    errors_last_24h INTEGER NOT NULL DEFAULT 0
);
"""

MIGRATIONS = (
    Migration(name="monitor", store="activity", apply=TABLES),
    Migration(name="reasons", store="activity", apply="ALTER TABLE tool_calls ADD reason TEXT"),
)
