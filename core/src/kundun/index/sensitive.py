"""Files whose content is never stored, told by their path."""

import re

SENSITIVE_NAMES = r"""(?x)
    \.env(?:[.-].*|rc)? | id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][^.]*)?
    | \.(?:netrc|pgpass|htpasswd|pypirc|git-credentials|my\.cnf) | _netrc | kubeconfig
    | \.?(?:client_)?(?:secrets?|credentials?)(?:[._-][^/]*)?
      \.(?:json|ya?ml|toml|ini|xml|csv|txt|enc|properties|conf)
    | \.?(?:secrets?|credentials?) | service[_-]?account[^/]*\.json
    | (?:dump|backup)(?:[._-][^/]*)?\.sql
"""
SENSITIVE_ENDINGS = (
    *(".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".env"),
    *(".tfvars", ".tfstate", ".tfstate.backup", ".secret", ".secrets"),
    *(".dump", ".dmp", ".dump.sql", "_dump.sql", "-dump.sql", "_backup.sql", "-backup.sql"),
)
SECRET_FOLDERS = {"secrets", ".secrets", "credentials"}
KEY_FOLDERS = {".ssh", ".aws", ".gnupg"}
DATA_ENDINGS = (
    ".json",
    ".yaml",
    ".yml",
    ".toml",
    ".ini",
    ".xml",
    ".csv",
    ".txt",
    ".conf",
    ".properties",
)
DUMP_HEADERS = (
    "-- MySQL dump",
    "-- MariaDB dump",
    "-- PostgreSQL database dump",
    "-- phpMyAdmin SQL Dump",
)
_matches_name = re.compile(SENSITIVE_NAMES).fullmatch


def is_sensitive(path: str) -> bool:
    """Return whether a file may hold secrets. Code and docs never do by their name alone."""
    folder, _, name = path.lower().rpartition("/")
    if name.endswith(SENSITIVE_ENDINGS) or _matches_name(name):
        return True
    if "secrets" not in folder and "credentials" not in folder and "." not in folder:
        return False
    folders = folder.split("/")
    is_data = "." not in name or name.endswith(DATA_ENDINGS)
    return not KEY_FOLDERS.isdisjoint(folders) or (
        is_data and not SECRET_FOLDERS.isdisjoint(folders)
    )


def is_database_dump(text: str) -> bool:
    """Return whether a text is a dump with rows. A dump of the schema alone is source."""
    has_header = any(f"\n{header}" in f"\n{text[:200]}" for header in DUMP_HEADERS)
    if not has_header:
        return False
    return re.search(r"^(?:INSERT INTO|COPY) (?!\S*migrations)", text, re.MULTILINE) is not None
