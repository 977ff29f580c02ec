"""The interfaces through which plugins use each other.

A plugin offers one from its `kundun_service` hook, and another gets it from `Project.service`,
which returns None when no plugin offers it. Neither imports the other.
"""
